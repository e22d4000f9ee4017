//! An ideal cache, as plainly as it can be written: a vector of entries, oldest first. It shares no code
//! with the real one, and knows where a value lies only by being shown.

use super::std::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Lru,
    Fifo,
    Sieve,
    /// Any entry that can be evicted may be the victim.
    Adaptive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Life {
    #[default]
    Clean,
    Dirty,
    Filling,
    Cancelled,
    Hidden,
    Pooled,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub key: u32,
    pub value: Vec<u8>,
    pub life: Life,
    pub meta: u8,
    pub deadline: Option<u64>,
    pub pins: u32,
    pub locks: u32,
    pub is_held: bool,
    pub is_resized: bool,
    pub visited: bool,
    /// These two are the cache's choice.
    pub slot: u16,
    pub offset: usize,
}

impl Entry {
    pub fn is_visible(&self) -> bool {
        matches!(self.life, Life::Clean | Life::Dirty)
    }

    pub fn is_reserved(&self) -> bool {
        matches!(self.life, Life::Filling | Life::Cancelled)
    }

    pub fn is_in_use(&self) -> bool {
        self.pins + self.locks > 0 || self.is_held
    }

    pub fn is_kept(&self) -> bool {
        self.is_in_use() || self.life != Life::Clean
    }

    pub fn is_fixed(&self) -> bool {
        self.locks > 0 || self.is_reserved() || self.life == Life::Pooled
    }

    pub fn has_expired(&self, now: u64) -> bool {
        self.life == Life::Clean && self.deadline.is_some_and(|deadline| deadline <= now)
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    pub kind: Kind,
    pub entries: Vec<Entry>,
    /// The key that SIEVE's hand points at.
    pub hand: Option<u32>,
    pub capacity: usize,
    pub slots: usize,
    pub align: usize,
    pub slack: usize,
    pub max_move: Option<usize>,
    pub now: u64,
}

impl Model {
    pub fn position(&self, key: u32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.key == key && entry.is_visible())
    }

    pub fn entry(&mut self, key: u32) -> Option<&mut Entry> {
        self.position(key).map(|position| &mut self.entries[position])
    }

    pub fn in_slot(&self, slot: u16) -> Option<usize> {
        self.entries.iter().position(|entry| entry.slot == slot)
    }

    pub fn is_on_its_way(&self, key: u32) -> bool {
        self.entries.iter().any(|entry| entry.key == key && entry.life == Life::Filling)
    }

    pub fn size(&self, len: usize) -> usize {
        len.div_ceil(self.align) * self.align
    }

    pub fn bytes_of(&self, counts: impl Fn(&Entry) -> bool) -> usize {
        let counted = self.entries.iter().filter(|entry| counts(entry));
        counted.map(|entry| self.size(entry.value.len())).sum()
    }

    pub fn free(&self) -> usize {
        self.capacity - self.bytes_of(|_| true)
    }

    pub fn hit(&mut self, position: usize) {
        match self.kind {
            Kind::Lru => self.entries[position..].rotate_left(1),
            Kind::Fifo | Kind::Adaptive => {}
            Kind::Sieve => self.entries[position].visited = true,
        }
    }

    /// Makes an entry absent. It stays, hidden, if it is locked or held.
    pub fn discard(&mut self, position: usize) {
        if self.hand == Some(self.entries[position].key) {
            let mut newer = self.entries[position + 1..].iter().filter(|entry| entry.is_visible());
            self.hand = newer.next().map(|newer| newer.key);
        }
        (self.entries[position].life, self.entries[position].pins) = (Life::Hidden, 0);
        self.free_unread();
    }

    pub fn free_unread(&mut self) {
        self.entries.retain(|entry| entry.life != Life::Hidden || entry.is_in_use());
    }

    pub fn cancel(&mut self, key: u32) {
        let of_key = self.entries.iter_mut().filter(|entry| entry.key == key);
        of_key
            .filter(|entry| entry.life == Life::Filling)
            .for_each(|entry| entry.life = Life::Cancelled);
    }

    /// The free bytes at which eviction stops, when `needed` are asked for.
    pub fn wanted(&self, needed: usize) -> usize {
        let room = self.capacity - self.bytes_of(Entry::is_kept);
        needed + self.slack.min((room - needed) / 4)
    }

    /// `None` if any will do, or none can go.
    pub fn victim(&mut self) -> Option<usize> {
        let oldest = self.entries.iter().position(|entry| !entry.is_kept())?;
        let mut position = match self.kind {
            Kind::Lru | Kind::Fifo => return Some(oldest),
            Kind::Adaptive => return None,
            Kind::Sieve => self.hand.map_or(0, |key| self.position(key).unwrap()),
        };
        loop {
            let entry = &mut self.entries[position];
            if !entry.is_kept() && !core::mem::take(&mut entry.visited) {
                self.hand = Some(entry.key);
                return Some(position);
            }
            position = (position + 1) % self.entries.len();
        }
    }

    /// The largest value that the kept entries leave room for.
    pub fn largest_insert(&self) -> usize {
        self.largest_beside(Entry::is_kept)
    }

    /// The largest hole that can be made while some entries stay, by trying every stretch between two.
    pub fn largest_beside(&self, stays: impl Fn(&Entry) -> bool) -> usize {
        let mut staying: Vec<&Entry> = self.entries.iter().filter(|entry| stays(entry)).collect();
        staying.sort_by_key(|entry| (entry.offset, entry.value.len()));
        let size = |entry: &Entry| self.size(entry.value.len());
        let mut largest = 0;
        for first in 0..=staying.len() {
            let start = staying[..first].last().map_or(0, |below| below.offset + size(below));
            let mut moved = 0;
            for above in staying[first..].iter().map(Some).chain([None]) {
                let end = above.map_or(self.capacity, |above| above.offset);
                largest = largest.max(end - start - moved);
                let Some(above) = above.filter(|above| !above.is_fixed()) else { break };
                moved += size(above);
                if self.max_move.is_some_and(|max_move| moved > max_move) {
                    break;
                }
            }
        }
        largest
    }

    /// The bytes from `offset` up to the next fixed entry and down to the last that no kept entry has.
    pub fn room_between_locks(&self, offset: usize) -> usize {
        let fixed = || self.entries.iter().filter(|entry| entry.is_fixed());
        let ends = fixed().map(|entry| entry.offset + self.size(entry.value.len()));
        let low = ends.filter(|&end| end <= offset).max().unwrap_or(0);
        let high = fixed().map(|entry| entry.offset).filter(|&start| start >= offset).min();
        let span = low..high.unwrap_or(self.capacity);
        span.len() - self.bytes_of(|entry| entry.is_kept() && span.contains(&entry.offset))
    }
}
