//! Making room for a new value. Whether it can be made is found out first, so a refusal changes nothing.

use super::Store;
use super::search::{Evictable, Window};
use crate::DebugExpect;
use crate::cache::slot::{Packed, State, States};
use crate::cache::{AdmitError, Cause, Config, EntryError, EntryId, Evictor, Key, Observer, Width};
use crate::link::Link;

/// What room is made for, which decides the fate of the value that the key has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A fill, which may fail. The old value stays if both fit.
    Fill,
    /// A value that is at hand. The old one goes first.
    Insert,
    /// Likewise, and it supersedes a dirty one.
    InsertDirty,
}

impl<K: Key + ?Sized, C: Config, O: Observer<K>> Store<'_, K, C, O> {
    /// Reserves a block for a value of `len` bytes, as the unfinished one. Returns the key's `old`
    /// entry, if that is still there.
    pub fn reserve(
        &mut self,
        key: &K,
        hash: u32,
        len: usize,
        mut old: Link,
        purpose: Purpose,
    ) -> Result<Link, AdmitError> {
        let stored = key.stored().ok_or(EntryError::TooLong)?;
        let key_bytes = key.inline().unwrap_or_default();
        let block_len = self.block_len(key_bytes.len(), len)?;
        let needed = self.blocks.alignment.round_up(block_len);
        if self.blocks.layout.kept_blocks != 0 {
            self.check_key(key, hash, old, purpose)?;
            self.check_room_without(old, needed)?;
        }
        if purpose != Purpose::Fill {
            self.cancel(key, hash);
        }
        if old != Link::NONE && !(purpose == Purpose::Fill && self.spare_if_both_fit(old, needed)) {
            let cause = if purpose == Purpose::Fill { Cause::Evicted } else { Cause::Replaced };
            self.discard(core::mem::take(&mut old), cause);
        }
        let hole = self.make_hole(needed);

        let block = self.entries.index.insert(self.blocks.slots, hash);
        let block = block.debug_expect("a slot was made vacant").unwrap_or_default();
        if let Some(place) = block.get_mut(self.keys) {
            *place = stored;
        }
        self.blocks.insert(hole, block);
        self.blocks.update(block, |slot| {
            slot.write(C::Slot::LEN, block_len as u32);
            slot.set_state(State::FILLING);
        });
        let start = self.blocks.start(block);
        let head =
            self.blocks.bytes.get_mut(start..).and_then(|all| all.get_mut(..key_bytes.len()));
        head.into_iter().for_each(|head| head.copy_from_slice(key_bytes));
        self.unfinished = block;
        if purpose == Purpose::Fill && C::ZERO_BEFORE_FILL {
            self.value_mut(block).fill(0);
        }
        Ok(old)
    }

    /// The length of a block for a key and a value of these lengths, if one could ever fit.
    pub(super) fn block_len(&self, key_len: usize, len: usize) -> Result<usize, AdmitError> {
        let has_slots = !self.blocks.slots.is_empty();
        let capacity = if has_slots { self.blocks.bytes.len().min(C::Slot::MAX_LEN) } else { 0 };
        let head =
            if key_len > capacity { key_len } else { self.blocks.alignment.round_up(key_len) };
        match head.saturating_add(len) {
            needed if needed > capacity || !has_slots => {
                Err(AdmitError::NeverFits { needed, capacity })
            }
            block_len => Ok(block_len),
        }
    }

    /// Evicts in the policy's order until `needed` bytes, the slack and `slots` slots are free.
    pub(super) fn evict_by_policy(&mut self, needed: usize, slots: usize) {
        let room = self.blocks.bytes.len() - self.blocks.layout.kept_bytes as usize;
        let wanted = needed + self.entries.limits().slack().min(room.saturating_sub(needed) / 4);
        while self.blocks.free_bytes() < wanted
            || usize::from(self.entries.index.taken) + slots > self.blocks.slots.len()
        {
            let victim = self.victim().some().debug_expect("what is kept was found to leave room");
            let Some(victim) = victim else { break };
            self.discard(victim, Cause::Evicted);
        }
    }

    /// Empties a window from its floor up, and returns the hole below its ceiling.
    pub(super) fn clear_upwards(
        &mut self,
        Window { floor, ceiling, evictable, .. }: Window,
    ) -> Link {
        let mut hole = floor;
        loop {
            let next = self.blocks.above(hole);
            match self.blocks.slot(next).filter(|_| next != ceiling) {
                None => return hole,
                Some(slot) if evictable.slides(slot) => {
                    self.blocks.shift(next, self.blocks.end(hole));
                    hole = next;
                }
                Some(_) => self.evict_out_of_turn(next),
            }
        }
    }

    pub(super) fn evict_out_of_turn(&mut self, entry: Link) {
        self.discard(entry, Cause::Evicted);
        self.entries.stats.out_of_turn_evictions += 1;
    }

    /// Names the dirty entry that the caller can write back to gain room, if there is one.
    pub(super) fn blame(&self, refusal: AdmitError, except: Link) -> AdmitError {
        let is_queued = self.entries.policy.keeps_queue();
        let mut entry = Link::NONE;
        loop {
            entry = match is_queued {
                true => self.entries.queue.next(self.blocks.slots, entry),
                false => self.blocks.above(entry),
            };
            let Some(slot) = self.blocks.slot(entry) else { return refusal };
            let is_held = slot.has(C::Slot::PINS) || slot.has_readers();
            if slot.state() == State::DIRTY && !is_held && entry != except {
                return AdmitError::Dirty(EntryId(entry.position() as u16));
            }
        }
    }

    fn check_key(&self, key: &K, hash: u32, old: Link, purpose: Purpose) -> Result<(), AdmitError> {
        let reserved = self.table().find(key, hash, States::of(State::FILLING));
        match self.blocks.slot(old) {
            _ if purpose == Purpose::Fill && reserved != Link::NONE => {
                Err(EntryError::OnItsWay.into())
            }
            Some(slot) if slot.has(C::Slot::PINS) => Err(EntryError::Pinned.into()),
            Some(slot) if slot.state() == State::DIRTY && purpose != Purpose::InsertDirty => {
                Err(AdmitError::Dirty(EntryId(old.position() as u16)))
            }
            _ => Ok(()),
        }
    }

    /// A dirty entry that is superseded gives up its room, as a clean one would.
    fn check_room_without(&mut self, old: Link, needed: usize) -> Result<(), AdmitError> {
        if self.state(old) != State::DIRTY {
            return self.check_room(needed);
        }
        self.blocks.update(old, |slot| slot.set_state(State::CLEAN));
        let verdict = self.check_room(needed);
        self.blocks.update(old, |slot| slot.set_state(State::DIRTY));
        verdict
    }

    fn check_room(&self, needed: usize) -> Result<(), AdmitError> {
        let slots = self.blocks.slots.len();
        let refusal = if usize::from(self.blocks.layout.kept_blocks) == slots {
            AdmitError::AllSlotsPinned { slots }
        } else {
            let budget = self.entries.limits().max_move();
            let Err(available) = self.blocks.find_window(needed, budget, Evictable::Evict) else {
                return Ok(());
            };
            AdmitError::PinsInTheWay { needed, available }
        };
        Err(self.blame(refusal, Link::NONE))
    }

    fn spare_if_both_fit(&mut self, old: Link, needed: usize) -> bool {
        self.spare(old);
        let both_fit = self.check_room(needed).is_ok();
        if !both_fit {
            self.stop_sparing();
        }
        both_fit
    }

    /// The victims' holes lie anywhere. Sliding the blocks after the gap down joins the holes between
    /// them to it. If that would copy too much, the blocks in the way are evicted instead.
    fn make_hole(&mut self, needed: usize) -> Link {
        self.evict_by_policy(needed, 1);
        if self.blocks.hole_size(self.last_hole) >= needed {
            return self.last_hole;
        }
        let budget = self.entries.limits().max_move();
        let window = (self.blocks.find_window(needed, budget, Evictable::Slide))
            .or_else(|_| self.blocks.find_window(needed, budget, Evictable::Evict));
        if let Some(window) = window.debug_expect("what is kept was found to leave a window") {
            self.blocks.layout.gap = self.clear_upwards(window);
        }
        self.blocks.layout.gap
    }
}
