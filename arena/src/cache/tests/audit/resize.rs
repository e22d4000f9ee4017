//! The calls that need room at one place.

use super::super::model::Entry;
use super::Audited;
use crate::cache::{AdmitError, EntryError, Evictor, Storage, Width};

impl<S: Storage<Key = u32>, P: Evictor, W: Width> Audited<S, P, W> {
    pub(super) fn resize(&mut self, key: u32, len: usize) {
        let answer = self.cache.resize(&key, len).map(|bytes| bytes.to_vec());
        self.expire();
        let capacity = self.model.capacity;
        let Some(entry) = self.model.entry(key) else {
            return assert_eq!(answer, Err(AdmitError::Entry(EntryError::Absent)));
        };
        if len > capacity {
            return assert_eq!(answer, Err(AdmitError::NeverFits { needed: len, capacity }));
        }
        entry.pins += 1;
        let Entry { offset, locks, .. } = *entry;
        let old_len = entry.value.len();
        let (size, needed) = (self.model.size(old_len), self.model.size(len));
        match answer {
            Ok(bytes) => {
                if needed > size {
                    self.evict_in_turn(needed - size, 0);
                    self.evict_out_of_turn();
                }
                let entry = self.model.entry(key).unwrap();
                entry.value.resize(len, 0);
                entry.is_resized = true;
                assert!(bytes == entry.value);
                // What it gained was not moved.
                entry.offset = match locks {
                    0 => self.cache.table().span(crate::link::Link::to(entry.slot)).start,
                    _ => offset,
                };
            }
            Err(refusal @ AdmitError::OverMaxMove { .. }) => {
                let max_move = self.model.max_move.unwrap();
                assert!(size > max_move && refusal == AdmitError::OverMaxMove { size, max_move });
                self.tally.refused_for_max_move += 1;
            }
            Err(refusal) => {
                let others = self.model.entries.iter().filter(|entry| entry.is_kept()).count() - 1;
                assert!(others > 0 || locks > 0, "pins were blamed, and there are none");
                let elsewhere = if locks == 0 { self.model.largest_insert() } else { 0 };
                let room = (size + self.model.room_between_locks(offset + size)).max(elsewhere);
                self.compare_refusal_for(room, refusal, needed, Some(key));
            }
        }
        self.model.entry(key).unwrap().pins -= 1;
    }

    pub(super) fn set_capacity(&mut self, capacity: usize) {
        let answer = self.cache.set_capacity(capacity);
        self.expire();
        let (capacity, most) =
            (capacity / self.model.align * self.model.align, self.cache.max_capacity());
        let cut = self.model.capacity.saturating_sub(capacity);
        match answer {
            _ if capacity > most => {
                assert_eq!(answer, Err(AdmitError::NeverFits { needed: capacity, capacity: most }))
            }
            Err(refusal) => {
                let room = self.model.room_between_locks(self.model.capacity);
                self.compare_refusal_for(room, refusal, cut, None);
            }
            Ok(()) => {
                let can_move_all = self.model.max_move.is_none_or(|most| capacity <= most);
                if can_move_all && self.model.free() < cut {
                    self.evict_in_turn(cut, 0);
                }
                self.evict_out_of_turn();
                self.model.capacity = capacity;
                self.paint_above_the_capacity();
            }
        }
        assert_eq!(self.cache.capacity(), self.model.capacity);
    }

    /// Room at one place is refused only for a lock, or for more kept bytes than may be moved.
    fn compare_refusal_for(
        &mut self,
        room: usize,
        refusal: AdmitError,
        needed: usize,
        own: Option<u32>,
    ) {
        let kept = self.model.bytes_of(Entry::is_kept);
        let can_move_all = self.model.max_move.is_none_or(|max_move| 2 * kept <= max_move);
        // An empty locked value at this very place may lie on either side of it.
        let is_plain =
            !self.model.entries.iter().any(|entry| entry.is_fixed() && entry.value.is_empty());
        let available = match refusal {
            AdmitError::PinsInTheWay { available, .. } if !(is_plain && can_move_all) => available,
            _ if is_plain && can_move_all => room,
            _ => 0,
        };
        assert!(available < needed && (!is_plain || available <= room), "{refusal:?} with {room}");
        self.compare_refusals(refusal, AdmitError::PinsInTheWay { needed, available }, own);
    }
}
