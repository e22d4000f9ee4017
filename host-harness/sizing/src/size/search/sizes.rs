//! What the sizes in a log tell before any run.

use cellcity_arena::cache::MAX_ENTRIES;

use crate::size::{Log, MAX_RAM_BYTES, Question};

pub struct Sizes {
    /// Each key's longest value, shortest first.
    longest: Vec<u32>,
    have_changed: bool,
}

impl Sizes {
    pub fn new(log: &Log) -> Self {
        let mut longest = log.longest.clone();
        longest.sort_unstable();
        Self { longest, have_changed: log.size_changes() > 0 }
    }

    pub fn key_count(&self) -> usize {
        self.longest.len()
    }

    pub fn median(&self) -> u32 {
        self.longest[self.longest.len() / 2]
    }

    pub fn mean_up_to(&self, bytes: u32) -> f64 {
        let lens = self.up_to(bytes);
        lens.iter().copied().map(f64::from).sum::<f64>() / lens.len().max(1) as f64
    }

    pub fn shortest_above(&self, bytes: u32) -> Option<u32> {
        self.longest.get(self.up_to(bytes).len()).copied()
    }

    /// The bytes and entries beyond which nothing is gained.
    pub fn room_for_all(&self, question: &Question) -> (u32, u16) {
        let lens = self.up_to(MAX_RAM_BYTES);
        let entries = question.entries.unwrap_or(lens.len().clamp(1, MAX_ENTRIES) as u16);
        let bytes: u64 = lens.iter().rev().take(entries.into()).copied().map(u64::from).sum();
        // Entries that come and go leave holes, which a bounded cache cannot always close.
        let has_holes = self.have_changed || usize::from(entries) < lens.len();
        let bytes = if has_holes && question.max_move.is_some() { 2 * bytes } else { bytes };
        let bytes = bytes + u64::from(question.slack.unwrap_or(0));
        (bytes.clamp(1, MAX_RAM_BYTES.into()) as u32, entries)
    }

    fn up_to(&self, bytes: u32) -> &[u32] {
        &self.longest[..self.longest.partition_point(|&len| len <= bytes)]
    }
}
