//! What the sizes in a log tell before any run.

use cellcity_arena::cache::MAX_ENTRIES;

use crate::size::log::KeyInfo;
use crate::size::question::MAX_VALUE_BYTES;
use crate::size::shape::Shape;
use crate::size::{Log, MAX_RAM_BYTES, Question};

pub struct Sizes {
    /// The most room that each key takes, least first.
    longest: Vec<u32>,
    have_changed: bool,
}

impl Sizes {
    pub fn new(log: &Log, shape: Shape) -> Self {
        let room = |key: &KeyInfo| shape.room(key, key.longest).try_into().unwrap_or(u32::MAX);
        let mut longest: Vec<u32> = log.keys.iter().map(room).collect();
        longest.sort_unstable();
        Self { longest, have_changed: log.size_changes() > 0 || log.is_recorded }
    }

    pub fn median(&self) -> u32 {
        self.longest[self.longest.len() / 2]
    }

    pub fn mean_up_to(&self, bytes: u32) -> f64 {
        let lens = self.up_to(bytes);
        lens.iter().copied().map(f64::from).sum::<f64>() / lens.len().max(1) as f64
    }

    pub fn longest_up_to(&self, bytes: u32) -> u32 {
        self.up_to(bytes).last().copied().unwrap_or(0)
    }

    pub fn shortest_above(&self, bytes: u32) -> Option<u32> {
        self.longest.get(self.up_to(bytes).len()).copied()
    }

    /// A new value may need a slot beside the old one.
    pub fn room_for_all_entries(&self) -> u16 {
        (self.longest.len() + usize::from(self.have_changed)).clamp(1, MAX_ENTRIES) as u16
    }

    /// The bytes and entries beyond which nothing is gained.
    pub fn room_for_all(&self, question: &Question) -> (u32, u16) {
        let lens = self.up_to(MAX_VALUE_BYTES);
        let entries = question.entries.unwrap_or(self.room_for_all_entries());
        let bytes: u64 = lens.iter().rev().take(entries.into()).copied().map(u64::from).sum();
        // Entries that come and go leave holes, which a bounded cache cannot always close.
        let has_holes = self.have_changed || usize::from(entries) < lens.len();
        let bytes = if has_holes && !question.exact { 2 * bytes } else { bytes };
        let bytes = bytes + u64::from(question.slack.unwrap_or(0));
        (
            bytes.clamp(1, MAX_RAM_BYTES.into()).next_multiple_of(question.align.into()) as u32,
            entries,
        )
    }

    fn up_to(&self, bytes: u32) -> &[u32] {
        &self.longest[..self.longest.partition_point(|&len| len <= bytes)]
    }
}
