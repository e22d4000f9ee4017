//! What keeps a block's bytes for a reader: locks, scopes, and the call under way.

use super::Store;
use crate::cache::slot::{Packed, State, States};
use crate::cache::{Config, EntryError, Key, Observer};
use crate::link::Link;

impl<K: Key + ?Sized, C: Config, O: Observer<K>> Store<'_, K, C, O> {
    /// Keeps `entry` from eviction until the call ends.
    pub fn spare(&mut self, entry: Link) {
        if self.blocks.slot(entry).is_some_and(|slot| !slot.is_kept()) {
            self.blocks.update(entry, |slot| slot.write(C::Slot::HELD, 1));
            self.spared = entry;
        }
    }

    pub fn stop_sparing(&mut self) {
        if let Some(entry) = core::mem::take(&mut self.spared).some() {
            self.blocks.update(entry, |slot| slot.write(C::Slot::HELD, 0));
        }
    }

    pub fn end_scope(&mut self) {
        self.entries.is_in_scope = false;
        self.for_each_block(|store, block| {
            if store.blocks.slot(block).is_some_and(|slot| slot.has(C::Slot::HELD)) {
                store.blocks.update(block, |slot| slot.write(C::Slot::HELD, 0));
                store.free_if_unread(block);
            }
        });
    }

    /// Undoes one lock on `key`: that on `named`, if it has one.
    ///
    /// Otherwise, if several values of the key are locked, nothing tells which is meant. A hidden one
    /// loses a lock, and is pooled: it stays until the key has no lock at all.
    pub fn unlock(&mut self, key: &K, hash: u32, named: Link) -> Result<(), EntryError> {
        let is_locked = |slot: &C::Slot| slot.has(C::Slot::LOCKS);
        let (mut locks, mut has_entry) = (0u32, false);
        let (mut hidden, mut visible) = (Link::NONE, Link::NONE);
        self.table().find_where(key, hash, |link, slot| {
            has_entry |= slot.is(States::VISIBLE);
            locks += slot.read(C::Slot::LOCKS);
            if is_locked(slot) {
                *(if slot.is(States::VISIBLE) { &mut visible } else { &mut hidden }) = link;
            }
            false
        });
        let is_named = self.blocks.slot(named).is_some_and(is_locked);
        let block = if is_named { named } else { hidden.some().unwrap_or(visible) };
        if block == Link::NONE {
            return Err(if has_entry { EntryError::NotHeld } else { EntryError::Absent });
        }
        self.blocks.update(block, |slot| {
            let own = slot.read(C::Slot::LOCKS);
            slot.write(C::Slot::LOCKS, own - 1);
            if !is_named && own < locks {
                slot.set_state(State::POOLED);
            }
        });
        self.free_if_unread(block);
        while locks == 1
            && let Some(pooled) = self.table().find(key, hash, States::of(State::POOLED)).some()
        {
            self.blocks.update(pooled, |slot| slot.set_state(State::HIDDEN));
            self.free_if_unread(pooled);
        }
        Ok(())
    }

    fn free_if_unread(&mut self, block: Link) {
        let slot = self.blocks.slot(block);
        if slot.is_some_and(|slot| slot.state() == State::HIDDEN && !slot.has_readers()) {
            self.free(block);
        }
    }
}
