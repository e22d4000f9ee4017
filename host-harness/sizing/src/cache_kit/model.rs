//! What should be resident, and in which order it should go. It shares no code with any cache.

use super::rule::Order;

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: u32,
    pub len: usize,
    pub charge: usize,
    /// Tells this value from every other that was stored.
    pub serial: usize,
    pub is_pinned: bool,
    pub is_marked: bool,
}

impl Entry {
    pub fn value(&self) -> Vec<u8> {
        let byte = |at: usize| (self.serial >> (at % 2 * 8)) ^ (at % 251);
        (0..self.len).map(|at| byte(at) as u8).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// `None` if there is none, or it can no longer be known.
    pub order: Option<Order>,
    hand: usize,
}

impl Model {
    pub fn new(order: Option<Order>) -> Self {
        Self { entries: Vec::new(), order, hand: 0 }
    }

    pub fn get(&self, key: u32) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn used(&self) -> usize {
        self.entries.iter().map(|entry| entry.charge).sum()
    }

    pub fn pinned(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_pinned)
    }

    pub fn touch(&mut self, key: u32) {
        let Some(at) = self.position(key) else { return };
        self.entries[at].is_marked = true;
        if self.order == Some(Order::Lru) {
            self.entries[at..].rotate_left(1);
        }
    }

    pub fn set_pinned(&mut self, key: u32, is_pinned: bool) {
        if let Some(at) = self.position(key) {
            self.entries[at].is_pinned = is_pinned;
        }
        self.order.take_if(|order| *order == Order::Sieve);
    }

    pub fn remove(&mut self, key: u32) -> Option<Entry> {
        let at = self.position(key)?;
        let entry = self.entries.remove(at);
        self.hand -= usize::from(at < self.hand);
        if self.hand == self.entries.len() {
            self.hand = 0;
        }
        Some(entry)
    }

    pub fn remove_all(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.remove(entry.key);
        }
    }

    /// Takes out the entry that the order would evict next.
    pub fn evict(&mut self) -> Option<Entry> {
        let mut victim = self.entries.iter().position(|entry| !entry.is_pinned)?;
        if self.order? == Order::Sieve {
            while std::mem::take(&mut self.entries[self.hand].is_marked) {
                self.hand = (self.hand + 1) % self.entries.len();
            }
            victim = self.hand;
        }
        self.remove(self.entries[victim].key)
    }

    fn position(&self, key: u32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.key == key)
    }
}
