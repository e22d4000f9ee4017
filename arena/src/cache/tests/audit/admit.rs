//! The calls that make room for a new value.

use super::super::model::{Entry, Kind, Life};
use super::super::std::vec;
use super::super::std::vec::Vec;
use super::{Audited, Way};
use crate::cache::slot::{State, States};
use crate::cache::{
    AdmitError, Cause, EntryError, EntryId, Evictor, FillError, Filled, Reservation, Storage,
    Ticket, Width,
};

impl<S: Storage<Key = u32>, P: Evictor, W: Width> Audited<S, P, W> {
    pub(super) fn store(&mut self, key: u32, len: usize, way: Way) {
        let value = self.new_value(len);
        let (answer, was_filled) = self.call_store(key, &value, way);
        self.expire();
        let old = self.model.entry(key).cloned();
        let is_hit = old.as_ref().is_some_and(|old| match way {
            Way::Fill { .. } => old.value.len() == len || old.is_resized,
            _ => matches!(way, Way::Decode { .. }),
        });
        if is_hit {
            assert!(
                answer == Ok(old.unwrap().value) && !was_filled,
                "a hit was filled, or differs"
            );
            return self.hit(key);
        }
        self.tally.misses += u64::from(matches!(way, Way::Fill { .. } | Way::Decode { .. }));
        if !matches!(way, Way::Reserve | Way::Decode { .. }) {
            self.requests.push((key, len));
        }
        if let Some(refusal) = self.refusal(key, len, way) {
            let Err(FillError::Refused(given)) = answer else { panic!("expected {refusal:?}") };
            return self.compare_refusals(given, refusal, Some(key));
        }

        let keeps_old = self.make_room(key, len, way);
        let (mut new, kept_len) = (Entry { key, value, ..Entry::default() }, len);
        match way {
            Way::Reserve => {
                assert!(answer.is_ok());
                return self.push(Entry { life: Life::Filling, ..new }, States::of(State::FILLING));
            }
            Way::Fill { fails: true } => {
                self.tally.old_values_kept += u64::from(keeps_old);
                return assert_eq!(answer, Err(FillError::Fill(())));
            }
            Way::Decode { len } if len > kept_len => {
                return assert_eq!(answer, Err(FillError::Refused(EntryError::TooLong.into())));
            }
            Way::Decode { len } => {
                new.value.truncate(len);
                (new.meta, new.deadline) = (self.stamp, Some(self.model.now + 3));
                self.requests.push((key, len));
            }
            Way::InsertDirty => new.life = Life::Dirty,
            _ => {}
        }
        assert!(answer.as_ref() == Ok(&new.value), "{:?}", answer.err());
        if keeps_old {
            assert_eq!(self.departure(Cause::Replaced).key, key);
        }
        self.push(new, States::VISIBLE);
    }

    /// Returns the value that the call gave, and whether it filled one.
    fn call_store(
        &mut self,
        key: u32,
        value: &[u8],
        way: Way,
    ) -> (Result<Vec<u8>, FillError<()>>, bool) {
        let mut was_filled = false;
        let mut fill = |bytes: &mut [u8]| {
            assert!(bytes.iter().all(|&byte| byte == 0), "a fill saw old bytes");
            bytes.copy_from_slice(value);
            was_filled = true;
        };
        let stored = |answer: Result<(), AdmitError>| {
            answer.map(|()| value.to_vec()).map_err(FillError::Refused)
        };
        let (cache, max_len) = (&mut self.cache, value.len());
        let answer = match way {
            Way::Insert => stored(cache.insert(key, value)),
            Way::InsertDirty => stored(cache.insert_dirty(key, value)),
            Way::Fill { fails } => {
                let fill = |bytes: &mut [u8]| {
                    fill(bytes);
                    if fails { Err(()) } else { Ok(()) }
                };
                cache.get_or_insert_with(key, max_len, fill).map(|bytes| bytes.to_vec())
            }
            Way::Decode { len } => {
                let filled = Filled::new(len).meta(self.stamp).deadline(self.model.now + 3);
                let fill = |bytes: &mut [u8]| {
                    fill(bytes);
                    Ok(filled)
                };
                cache.get_or_fill_entry(key, max_len, fill).map(|(bytes, _)| bytes.to_vec())
            }
            Way::Reserve => stored(cache.reserve(key, max_len).map(|mut reservation| {
                reservation.write(fill);
                let _known_by_its_slot = reservation.detach();
            })),
        };
        (answer, was_filled)
    }

    fn refusal(&mut self, key: u32, len: usize, way: Way) -> Option<AdmitError> {
        let is_fill = !matches!(way, Way::Insert | Way::InsertDirty);
        let (capacity, is_on_its_way) = (self.model.capacity, self.model.is_on_its_way(key));
        match self.model.entry(key) {
            _ if len > capacity => Some(AdmitError::NeverFits { needed: len, capacity }),
            _ if is_fill && is_on_its_way => Some(EntryError::OnItsWay.into()),
            Some(old) if old.pins > 0 => Some(EntryError::Pinned.into()),
            Some(old) if old.life == Life::Dirty && way != Way::InsertDirty => {
                Some(AdmitError::Dirty(EntryId(old.slot)))
            }
            Some(old) if old.life == Life::Dirty => {
                old.life = Life::Clean;
                let refusal = self.lack_of_room(len);
                self.model.entry(key).unwrap().life = Life::Dirty;
                refusal
            }
            _ => self.lack_of_room(len),
        }
    }

    fn lack_of_room(&self, len: usize) -> Option<AdmitError> {
        let model = &self.model;
        let (needed, available) = (model.size(len), model.largest_insert());
        if model.entries.len() == model.slots && model.entries.iter().all(Entry::is_kept) {
            Some(AdmitError::AllSlotsPinned { slots: model.slots })
        } else {
            (needed > available).then_some(AdmitError::PinsInTheWay { needed, available })
        }
    }

    /// A lack of room is blamed on the oldest entry that is only dirty, if there is one.
    pub(super) fn compare_refusals(
        &mut self,
        given: AdmitError,
        expected: AdmitError,
        own: Option<u32>,
    ) {
        let is_for_room =
            matches!(expected, AdmitError::AllSlotsPinned { .. } | AdmitError::PinsInTheWay { .. });
        let flushable = self.model.entries.iter().filter(|entry| {
            is_for_room && entry.life == Life::Dirty && !entry.is_in_use() && Some(entry.key) != own
        });
        let blamed: Vec<_> =
            flushable.map(|entry| AdmitError::Dirty(EntryId(entry.slot))).collect();
        if !(self.model.kind == Kind::Adaptive && blamed.contains(&given)) {
            assert_eq!(given, *blamed.first().unwrap_or(&expected));
        }
        match given {
            AdmitError::Dirty(_) => self.tally.refused_for_dirt += 1,
            AdmitError::AllSlotsPinned { .. } => self.tally.refused_for_slots += 1,
            AdmitError::PinsInTheWay { .. } => self.tally.refused_for_pins += 1,
            _ => {}
        }
    }

    /// Follows the cache's departures, and returns whether the key's old value is still there.
    fn make_room(&mut self, key: u32, len: usize, way: Way) -> bool {
        let is_fill = !matches!(way, Way::Insert | Way::InsertDirty);
        let mut keeps_old = false;
        if !is_fill {
            self.model.cancel(key);
        }
        if let Some(old) = self.model.entry(key) {
            old.pins = 1;
            keeps_old = is_fill && self.lack_of_room(len).is_none();
            if !keeps_old {
                let cause = if is_fill { Cause::Evicted } else { Cause::Replaced };
                assert_eq!(self.departure(cause).key, key);
            }
        }
        let size = self.model.size(len);
        self.tally.exact_fits += u64::from(size == self.model.free());
        self.tally.one_byte_misses += u64::from(len == self.model.free() + 1);
        self.evict_in_turn(size, 1);
        if self.hears_an_eviction() {
            let largest = self.model.largest_beside(|_| true);
            assert!(largest < size, "an entry went out of turn, though sliding would have done");
        }
        self.evict_out_of_turn();
        self.note_peak(size);
        if keeps_old {
            self.model.entry(key).unwrap().pins = 0;
        }
        keeps_old
    }

    pub(super) fn evict_in_turn(&mut self, needed: usize, slots: usize) {
        let (wanted, mut free) = (self.model.wanted(needed), self.model.free());
        while free < wanted || self.model.entries.len() + slots > self.model.slots {
            let expected = self.model.victim().map(|position| self.model.entries[position].key);
            let victim = self.departure(Cause::Evicted);
            assert!(
                !victim.is_kept() && expected.is_none_or(|key| key == victim.key),
                "{victim:?}"
            );
            free += self.model.size(victim.value.len());
        }
    }

    /// Others may follow the policy's victims only in a bounded cache, or beside what cannot move.
    pub(super) fn evict_out_of_turn(&mut self) {
        let can_move_all = self.model.max_move.is_none_or(|most| most >= 2 * self.model.capacity)
            && !self.model.entries.iter().any(Entry::is_fixed);
        while self.hears_an_eviction() {
            let victim = self.departure(Cause::Evicted);
            assert!(!can_move_all && !victim.is_kept(), "{} went out of turn", victim.key);
            self.tally.out_of_turn += 1;
        }
    }

    fn hears_an_eviction(&self) -> bool {
        matches!(self.cache.observer().departures.front(), Some((_, _, Cause::Evicted)))
    }

    pub(super) fn commit(&mut self, slot: u16, len: usize) {
        let reservation = Reservation::resume(&mut self.cache, Ticket::from_bits(slot + 1));
        let answer = reservation.commit_entry(Filled::new(len).meta(7).deadline(u64::MAX));
        self.expire();
        let mut new = self.model.entries.remove(self.model.in_slot(slot).unwrap());
        let old_pins = self.model.entry(new.key).map(|old| old.pins);
        let expected = match old_pins {
            _ if new.life == Life::Cancelled => Err(EntryError::Cancelled),
            _ if len > new.value.len() => Err(EntryError::TooLong),
            Some(1..) => Err(EntryError::Pinned),
            _ => Ok(()),
        };
        assert_eq!(answer, expected);
        self.tally.cancelled_commits += u64::from(new.life == Life::Cancelled);
        if answer.is_ok() {
            if old_pins.is_some() {
                let old = self.departure(Cause::Replaced);
                assert_eq!((old.key, old.life), (new.key, Life::Clean));
            }
            new.value.truncate(len);
            self.requests.push((new.key, len));
            self.model.entries.push(Entry { life: Life::Clean, meta: 7, ..new });
        }
    }

    pub(super) fn abort(&mut self, slot: u16) {
        Reservation::resume(&mut self.cache, Ticket::from_bits(slot + 1)).abort();
        self.model.entries.remove(self.model.in_slot(slot).unwrap());
    }

    fn new_value(&mut self, len: usize) -> Vec<u8> {
        self.stamp = self.stamp.wrapping_add(37);
        let mut value = vec![self.stamp; len];
        (0..)
            .zip(&mut value)
            .for_each(|(index, byte): (u32, _)| *byte ^= (index ^ index >> 8) as u8);
        value
    }
}
