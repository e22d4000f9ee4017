//! Everything that a worker keeps outside its arena.

use cellcity_arena::{Directory, MAX_BLOCKS, directory_bytes};
use heapless::Vec;

use crate::init::Partition;
use crate::lru::{Lru, Slot};

/// The most chunk slots that a [`State`] can have.
pub const MAX_CHUNK_SLOTS: usize = (MAX_BLOCKS - 1) / 2;

/// The arena blocks that `chunks` owned chunks can need: the metadata, and a table and detail each.
pub const fn blocks_for(chunks: usize) -> usize {
    1 + 2 * chunks
}

/// The size in bytes of a [`State`] with `chunks` slots: 48 a slot, and under 256 more.
pub const fn off_arena_bytes(chunks: usize) -> usize {
    let parts = size_of::<Option<Ledger>>()
        + size_of::<Lru<Vec<Slot, 0>>>()
        + chunks * size_of::<Slot>()
        + directory_bytes(blocks_for(chunks));
    parts.next_multiple_of(align_of::<State<0, 1>>())
}

const _: () = {
    assert!(off_arena_bytes(39) == size_of::<State<39, { blocks_for(39) }>>());
    assert!(off_arena_bytes(0) <= 256 && off_arena_bytes(1000) - off_arena_bytes(0) <= 48 * 1000);
};

/// The counters, the order of use and the arena's directory, for a worker that owns up to `CHUNKS`
/// chunks. `BLOCKS` must be [`blocks_for(CHUNKS)`](blocks_for), which Rust cannot yet work out in a type.
///
/// A new state is all zeroes, so a static one takes no flash.
#[derive(Clone, Debug)]
pub struct State<const CHUNKS: usize, const BLOCKS: usize> {
    /// `None` until the first successful `init`.
    pub(crate) ledger: Option<Ledger>,
    pub(crate) lru: Lru<Vec<Slot, CHUNKS>>,
    pub(crate) directory: Directory<BLOCKS>,
}

impl<const CHUNKS: usize, const BLOCKS: usize> State<CHUNKS, BLOCKS> {
    /// The state of a worker that waits for `init`.
    pub const fn new() -> Self {
        const { assert!(BLOCKS == blocks_for(CHUNKS), "BLOCKS must be blocks_for(CHUNKS)") };
        Self { ledger: None, lru: Lru::new(Vec::new()), directory: Directory::new() }
    }
}

impl<const CHUNKS: usize, const BLOCKS: usize> Default for State<CHUNKS, BLOCKS> {
    fn default() -> Self {
        Self::new()
    }
}

/// The worker's own account, kept from the price list and never read from the arena.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ledger {
    pub partition: Partition,
    pub capacity: u32,
    pub metadata_bytes: u32,
    pub cache_bytes: u32,
    pub peak: u32,
    pub unavailable: u32,
    pub evict: u64,
    pub dma_in: u64,
    pub fallbacks: u64,
}

impl Ledger {
    pub fn new(partition: Partition, capacity: u32, metadata_bytes: u32) -> Self {
        Self {
            partition,
            capacity,
            metadata_bytes,
            cache_bytes: 0,
            peak: metadata_bytes,
            unavailable: 0,
            evict: 0,
            dma_in: 0,
            fallbacks: 0,
        }
    }

    pub fn ls(&self) -> u32 {
        self.metadata_bytes + self.cache_bytes
    }

    pub fn charge(&mut self, bytes: u32) {
        self.cache_bytes += bytes;
        self.peak = self.peak.max(self.ls());
    }

    pub fn refund(&mut self, bytes: u32) {
        self.cache_bytes -= bytes;
    }
}
