//! Changing an entry's length, or the capacity. Both need room at one place: above the entry, or at
//! the end of the buffer.

use super::Store;
use super::search::{Evictable, Window};
use crate::DebugExpect;
use crate::cache::slot::Packed;
use crate::cache::{AdmitError, Config, Key, Observer};
use crate::link::Link;

/// Where an entry can have its new length.
enum Growth {
    InPlace(Window),
    Elsewhere(Window),
}

impl<K: Key + ?Sized, C: Config, O: Observer<K>> Store<'_, K, C, O> {
    /// Gives an entry's value `len` bytes, of which the new ones are zeroes, or changes nothing.
    pub fn resize(&mut self, entry: Link, len: usize) -> Result<(), AdmitError> {
        let old_len = self.table().span(entry).len();
        let block_len = self.block_len(entry.get(self.keys).map_or(0, K::inline_len), len)?;
        let size = self.blocks.end(entry) - self.blocks.start(entry);
        let needed = self.blocks.alignment.round_up(block_len);
        if needed > size {
            self.spare(entry);
            self.grow(entry, size, needed)?;
        }
        self.blocks.update(entry, |slot| {
            slot.write(C::Slot::LEN, block_len as u32);
            slot.write(C::Slot::RESIZED, 1);
        });
        self.value_mut(entry).get_mut(old_len..).unwrap_or_default().fill(0);
        Ok(())
    }

    /// Empties the last `needed` bytes of the buffer, or changes nothing.
    pub fn vacate_end(&mut self, needed: usize) -> Result<(), AdmitError> {
        let (budget, end) = (self.entries.limits().max_move(), self.blocks.bytes.len() - needed);
        let window = |store: &Self, evictable| {
            let (last, budget) = (store.blocks.layout.list.last(), budget - store.blocks.moved);
            store.blocks.window_around(last, needed, budget, evictable)
        };
        let unavoidable = window(self, Evictable::Evict).map_err(|available| {
            self.blame(AdmitError::PinsInTheWay { needed, available }, Link::NONE)
        })?;
        // Unless all that stays can be moved, those at the end must go anyway, and the policy's victims
        // would only add to them.
        if end <= budget && self.blocks.free_bytes() < needed {
            self.evict_by_policy(needed, 0);
        }
        let found = window(self, Evictable::Slide).or_else(|_| {
            self.rescue_above(end - unavoidable.slid_bytes, budget - unavoidable.slid_bytes);
            window(self, Evictable::Evict)
        });
        if let Some(window) = found.debug_expect("a window was found") {
            self.widen(self.blocks.layout.list.last(), window);
        }
        Ok(())
    }

    /// Moves evictable blocks that end above `limit` into holes below it, in one pass over both.
    fn rescue_above(&mut self, limit: usize, budget: usize) {
        let (mut hole, mut block) = (Link::NONE, self.blocks.layout.list.last());
        while let Some(slot) = self.blocks.slot(block).filter(|_| self.blocks.end(block) > limit) {
            let (size, next) = (self.blocks.size(slot), self.blocks.below(block));
            if !slot.is_kept() && self.blocks.moved + size <= budget {
                while self.blocks.end(hole) + size <= limit && self.blocks.hole_size(hole) < size {
                    hole = self.blocks.above(hole);
                }
                if self.blocks.end(hole) + size <= limit {
                    self.blocks.relocate(block, hole);
                    hole = block;
                }
            }
            block = next;
        }
    }

    fn grow(&mut self, entry: Link, size: usize, needed: usize) -> Result<(), AdmitError> {
        let max_move = self.entries.limits().max_move();
        if let Err(available) = self.find_growth(entry, needed, max_move, Evictable::Evict) {
            let is_too_large = size > max_move
                && self.find_growth(entry, needed, usize::MAX, Evictable::Evict).is_ok();
            return Err(match is_too_large {
                true => AdmitError::OverMaxMove { size, max_move },
                false => self.blame(AdmitError::PinsInTheWay { needed, available }, entry),
            });
        }
        self.evict_by_policy(needed - size, 0);
        let growth = (self.find_growth(entry, needed, max_move, Evictable::Slide))
            .or_else(|_| self.find_growth(entry, needed, max_move, Evictable::Evict));
        match growth.debug_expect("a window was found") {
            Some(Growth::InPlace(window)) => self.widen(entry, window),
            Some(Growth::Elsewhere(window)) => {
                let hole = self.clear_upwards(window);
                self.blocks.relocate(entry, hole);
            }
            None => {}
        }
        Ok(())
    }

    /// # Errors
    /// The most bytes that the entry could have.
    fn find_growth(
        &self,
        entry: Link,
        needed: usize,
        budget: usize,
        evictable: Evictable,
    ) -> Result<Growth, usize> {
        let size = self.blocks.end(entry) - self.blocks.start(entry);
        let in_place = match self.blocks.window_around(entry, needed - size, budget, evictable) {
            Ok(window) => return Ok(Growth::InPlace(window)),
            Err(spare) => size + spare,
        };
        let can_move = self.blocks.slot(entry).is_some_and(|slot| !slot.is_fixed());
        let budget = budget.checked_sub(size).filter(|_| can_move).ok_or(in_place)?;
        let window = self.blocks.find_window(needed, budget, evictable);
        window.map(Growth::Elsewhere).map_err(|elsewhere| elsewhere.max(in_place))
    }

    /// Gathers a window's room in `hole`, by sliding or evicting the blocks on each side of it.
    fn widen(&mut self, hole: Link, mut window: Window) {
        loop {
            let next = self.blocks.below(window.ceiling);
            match self.blocks.slot(next).filter(|_| next != hole) {
                None => break,
                Some(slot) if window.evictable.slides(slot) => {
                    let offset = self.blocks.start(window.ceiling) - self.blocks.size(slot);
                    self.blocks.shift(next, offset);
                    window.ceiling = next;
                }
                Some(_) => self.evict_out_of_turn(next),
            }
        }
        self.clear_upwards(window);
    }
}
