//! The arrays that replies point to. Each but the event log is as long as its worst case, so no push fails.

use cellcity_core::price::{BAND_BYTES, TABLE_BYTES};
use cellcity_core::{Entry, Event, JobResult, Outcome, Part, Placement, Refusal, Sink, blocks_for};
use heapless::Vec;

use crate::{CHUNK_SLOTS, MEMORY_BYTES};

/// A batch admits no table, so it lights only buildings that were in the arena when it began.
const MAX_BAND_BYTES: usize = MEMORY_BYTES / TABLE_BYTES as usize * BAND_BYTES as usize;
const MAX_EVENTS: usize = 4096;

/// The output of one batch of jobs.
pub struct Batch {
    pub results: Vec<[i32; 4], CHUNK_SLOTS>,
    pub bands: Vec<u8, MAX_BAND_BYTES>,
    pub misses: Vec<u32, CHUNK_SLOTS>,
}

impl Batch {
    pub const fn new() -> Self {
        Self { results: Vec::new(), bands: Vec::new(), misses: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.results.clear();
        self.bands.clear();
        self.misses.clear();
    }
}

impl Sink for Batch {
    fn bands(&mut self, bands: &[u8]) {
        let _ = self.bands.extend_from_slice(bands);
    }

    fn result(&mut self, result: JobResult) {
        let _ = self.results.push(result.words());
        if result.outcome == Outcome::Missed {
            let _ = self.misses.push(result.id);
        }
    }
}

/// Entries or blocks, four numbers each.
pub struct Rows(Vec<[f64; 4], { blocks_for(CHUNK_SLOTS) }>);

impl Rows {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn values(&self) -> &[f64] {
        self.0.as_flattened()
    }

    pub fn push_entry(&mut self, Entry { id, bytes, detailed, serial, .. }: Entry) {
        let _ = self.0.push([id.into(), bytes.into(), detailed.into(), serial as f64]);
    }

    pub fn push_block(&mut self, Placement { part, offset, bytes, .. }: Placement) {
        let [kind, id] = part_words(Some(part));
        let _ = self.0.push([kind, id, offset, bytes].map(f64::from));
    }
}

/// The first events of one command, four words each: the kind, and what it tells.
pub struct EventLog {
    pub events: Vec<[u32; 4], MAX_EVENTS>,
    pub dropped: u32,
}

impl EventLog {
    pub const fn new() -> Self {
        Self { events: Vec::new(), dropped: 0 }
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.dropped = 0;
    }

    pub fn push(&mut self, event: Event) {
        let about = |kind: u32, part: Option<Part>, last: u32| {
            let [part, id] = part_words(part);
            [kind, part, id, last]
        };
        let words = match event {
            Event::Admitted { part, bytes } => about(0, Some(part), bytes),
            Event::Declined { part, bytes } => about(1, Some(part), bytes),
            Event::Refused { part, refusal } => {
                about(2, part, matches!(refusal, Refusal::Full { .. }).into())
            }
            Event::Evicted { id, bytes } => about(3, Some(Part::Table(id)), bytes),
            Event::Replaced { id, bytes } => about(4, Some(Part::Table(id)), bytes),
            Event::Released { id, bytes } => about(5, Some(Part::Detail(id)), bytes),
            Event::Moved { from, to, bytes } => [6, from, to, bytes],
            _ => return,
        };
        self.dropped += u32::from(self.events.push(words).is_err());
    }
}

/// The kind of part, and its chunk's id. The last kind is the arena as a whole.
fn part_words(part: Option<Part>) -> [u32; 2] {
    match part {
        Some(Part::Metadata) => [0, 0],
        Some(Part::Table(id)) => [1, id],
        Some(Part::Detail(id)) => [2, id],
        _ => [3, 0],
    }
}
