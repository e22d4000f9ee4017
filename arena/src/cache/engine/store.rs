//! An entry's life: how it comes to be seen, and how it goes.

use super::books::Entries;
use super::{Blocks, Table};
use crate::DebugExpect;
use crate::cache::clock::Due;
use crate::cache::config::{DeadlineOf, GhostOf};
use crate::cache::slot::{Packed, State, States};
use crate::cache::{Call, Cause, Config, Evictor, Filled, Key, Observer, Roster};
use crate::link::Link;
use crate::order::{Links, Member};

/// A cache for the length of one call. Dropping it ends the call, also when a callback has panicked.
pub(crate) struct Store<'a, K: Key + ?Sized, C: Config, O: Observer<K>> {
    pub blocks: Blocks<'a, C::Slot>,
    pub keys: &'a mut [K::Stored],
    pub metas: &'a mut [C::Meta],
    pub deadlines: &'a mut [DeadlineOf<C>],
    pub ghosts: &'a mut [GhostOf<C>],
    pub entries: &'a mut Entries<C>,
    pub observer: &'a mut O,
    /// The hole that the last block to go left.
    pub last_hole: Link,
    /// How far the search for victims has come.
    pub passed: Link,
    /// An entry that this call must not evict.
    pub spared: Link,
    /// A reservation that ends with this call, unless it is committed.
    pub unfinished: Link,
}

impl<K: Key + ?Sized, C: Config, O: Observer<K>> Drop for Store<'_, K, C, O> {
    fn drop(&mut self) {
        self.stop_sparing();
        if self.unfinished != Link::NONE {
            self.free(self.unfinished);
        }
        let (stats, moved) = (&mut self.entries.stats, self.blocks.moved);
        stats.moved_bytes += moved as u64;
        stats.worst_move_bytes = stats.worst_move_bytes.max(moved.try_into().unwrap_or(u32::MAX));
    }
}

impl<K: Key + ?Sized, C: Config, O: Observer<K>> Store<'_, K, C, O> {
    pub fn table(&self) -> Table<'_, K, C::Slot> {
        self.blocks.table(self.keys)
    }

    pub fn state(&self, entry: Link) -> State {
        self.blocks.slot(entry).map_or(State::VACANT, Packed::state)
    }

    pub fn value_mut(&mut self, entry: Link) -> &mut [u8] {
        let span = self.table().span(entry);
        self.blocks
            .bytes
            .get_mut(span)
            .debug_expect("a value lies in the buffer")
            .unwrap_or_default()
    }

    /// Makes an entry of the unfinished reservation, in place of `old` if that is one.
    pub fn commit(
        &mut self,
        hash: u32,
        old: Link,
        filled: Filled<C::Meta, DeadlineOf<C>>,
        state: State,
    ) -> Link {
        self.stop_sparing();
        if old != Link::NONE {
            self.discard(old, Cause::Replaced);
        }
        let entry = core::mem::take(&mut self.unfinished);
        let unused = self.table().span(entry).len() - filled.len;
        self.blocks.update(entry, |slot| {
            slot.write(C::Slot::LEN, (slot.block_len() - unused) as u32);
            slot.set_state(state);
            slot.set_mark(0);
        });
        if let Some(meta) = self.metas.get_mut(entry.position()) {
            *meta = filled.meta;
        }
        self.set_deadline(entry, filled.deadline);
        self.entries.len += 1;
        if self.entries.policy.keeps_queue() {
            self.entries.queue.insert_after(self.blocks.slots, self.entries.queue.last(), entry);
        }
        let (policy, mut roster) = self.consult();
        policy.admit(&mut roster, entry.position() as u16, hash);
        entry
    }

    /// Makes an entry absent, whatever its pins. Its bytes stay while someone may be reading them.
    pub fn discard(&mut self, entry: Link, cause: Cause) {
        let Some((key, value)) = self.blocks.table::<K>(self.keys).entry(entry) else { return };
        let hash = key.digest();
        if cause == Cause::Evicted {
            self.observer.on_evict(key, value);
        }
        self.observer.on_leave(key, value, cause);
        let (policy, mut roster) = self.consult();
        policy.release(&mut roster, entry.position() as u16, hash);

        self.entries.stats.evictions += u64::from(cause == Cause::Evicted);
        self.entries.len -= 1;
        if self.entries.policy.keeps_queue() {
            self.entries.queue.remove(self.blocks.slots, entry);
        } else if let Some(slot) = entry.get_mut(self.blocks.slots) {
            *slot.links_mut() = Links::NONE;
        }
        if self.blocks.slot(entry).is_some_and(Packed::has_readers) {
            self.blocks.update(entry, |slot| {
                slot.set_state(State::HIDDEN);
                slot.write(C::Slot::PINS, 0);
            });
        } else {
            self.free_hashed(entry, hash);
        }
    }

    /// Gives up the block and the slot of what is no entry.
    pub fn free(&mut self, block: Link) {
        if let Some(hash) = self.table().key(block).map(K::digest).debug_expect("it has a key") {
            self.free_hashed(block, hash);
        }
    }

    /// Makes any value that is on its way for `key` stale.
    pub fn cancel(&mut self, key: &K, hash: u32) {
        if self.blocks.layout.kept_blocks != 0 {
            let reserved = self.table().find(key, hash, States::of(State::FILLING));
            self.cancel_reserved(reserved);
        }
    }

    pub fn cancel_reserved(&mut self, reserved: Link) {
        // Both states are kept, so no total changes.
        if let Some(slot) = reserved.get_mut(self.blocks.slots) {
            slot.set_state(State::CANCELLED);
        }
    }

    /// Shows `visit` each block from the bottom up. It may free the one that it is shown.
    pub fn for_each_block(&mut self, mut visit: impl FnMut(&mut Self, Link)) {
        let mut block = self.blocks.above(Link::NONE);
        while block != Link::NONE {
            let next = self.blocks.above(block);
            visit(self, block);
            block = next;
        }
    }

    /// Tells the observer of a call on an entry that was not named by its key.
    pub fn report(&mut self, entry: Link, call: Call) {
        self.observer.on_call(self.blocks.table(self.keys).key(entry), call);
    }

    pub fn set_deadline(&mut self, entry: Link, deadline: DeadlineOf<C>) {
        if let Some(stored) = self.deadlines.get_mut(entry.position()) {
            *stored = deadline;
            self.entries.earliest = self.entries.earliest.earlier(deadline);
        }
    }

    pub fn deadline(&self, entry: Link) -> DeadlineOf<C> {
        self.deadlines.get(entry.position()).copied().unwrap_or_default()
    }

    /// Discards every clean entry whose deadline has passed.
    pub fn expire(&mut self, now: u64) {
        let mut earliest = DeadlineOf::<C>::default();
        self.for_each_block(|store, entry| match store.deadline(entry) {
            _ if store.state(entry) != State::CLEAN => {}
            deadline if deadline.has_passed(|| now) => store.discard(entry, Cause::Expired),
            deadline => earliest = earliest.earlier(deadline),
        });
        self.entries.earliest = earliest;
    }

    /// The entry to evict next. Whatever the policy says, this is none only if none can be evicted.
    pub fn victim(&mut self) -> Link {
        if self.blocks.layout.kept_blocks == self.entries.index.taken {
            return Link::NONE;
        }
        let (policy, mut roster) = self.consult();
        let chosen = policy.choose(&mut roster).filter(|&slot| roster.is_evictable(slot));
        chosen.or_else(|| roster.any_evictable()).map_or(Link::NONE, Link::to)
    }

    fn consult(&mut self) -> (&mut C::Policy, Roster<'_, C::Slot, GhostOf<C>>) {
        self.entries.consult(self.blocks.slots, self.ghosts, &mut self.passed)
    }

    fn free_hashed(&mut self, block: Link, hash: u32) {
        self.blocks.update(block, |slot| {
            slot.set_state(State::VACANT);
            slot.write(C::Slot::LEN, 0);
            slot.write(C::Slot::RESIZED, 0);
            slot.write(C::Slot::PINS, 0);
        });
        self.last_hole = self.blocks.remove(block);
        let removed = self.entries.index.remove(self.blocks.slots, hash, block);
        removed.debug_expect("a block is in the index");
    }
}
