//! The peers, each holding boxed values up to a budget of counted bytes.

use std::alloc::Layout;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use crate::log::{Contender, Request, read_value};

/// What a peer is told: the bytes that it may count, and how many to add for each entry.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: usize,
    pub per_entry: usize,
    /// quick_cache's `hot_allocation` and `ghost_allocation`.
    pub hot: f64,
    pub ghosts: f64,
    /// The largest value to offer it, as a share of the budget. It takes a value before it evicts, so a
    /// large one would raise its peak heap by as much.
    pub largest: f64,
}

impl Budget {
    /// With quick_cache's own defaults.
    pub const PLAIN: Self = Self { bytes: 0, per_entry: 0, hot: 0.97, ghosts: 0.5, largest: 1.0 };

    fn weigh(self, len: usize) -> usize {
        len + self.per_entry
    }
}

/// A peer that keeps its values on the heap.
pub trait Peer: Contender {
    /// Whether `hot`, `ghosts` and `largest` mean anything to it.
    const HAS_ALLOCATIONS: bool = false;

    fn new(budget: Budget) -> Self;
}

/// Allocates and fills in one pass, as a careful user would.
fn filled(request: Request) -> Box<[u8]> {
    let value = vec![request.key as u8; request.len as usize].into_boxed_slice();
    read_value(&value);
    value
}

pub struct LruCrate {
    cache: lru::LruCache<u32, Box<[u8]>>,
    budget: Budget,
    used: usize,
}

impl Peer for LruCrate {
    fn new(budget: Budget) -> Self {
        Self { cache: lru::LruCache::unbounded(), budget, used: 0 }
    }
}

impl Contender for LruCrate {
    fn misses(&mut self, request: Request) -> bool {
        let is_miss = self.cache.get(&request.key).map(|value| read_value(value)).is_none();
        let weight = self.budget.weigh(request.len as usize);
        if is_miss && weight <= self.budget.bytes {
            self.used += weight;
            while self.used > self.budget.bytes
                && let Some((_, victim)) = self.cache.pop_lru()
            {
                self.used -= self.budget.weigh(victim.len());
            }
            self.cache.put(request.key, filled(request));
        }
        is_miss
    }
}

pub struct Schnellru {
    cache: schnellru::LruMap<u32, Box<[u8]>, schnellru::UnlimitedCompact>,
    budget: Budget,
    used: usize,
}

impl Peer for Schnellru {
    fn new(budget: Budget) -> Self {
        Self { cache: schnellru::LruMap::new(schnellru::UnlimitedCompact), budget, used: 0 }
    }
}

impl Contender for Schnellru {
    fn misses(&mut self, request: Request) -> bool {
        let is_miss = self.cache.get(&request.key).map(|value| read_value(value)).is_none();
        let weight = self.budget.weigh(request.len as usize);
        if is_miss && weight <= self.budget.bytes {
            self.used += weight;
            while self.used > self.budget.bytes
                && let Some((_, victim)) = self.cache.pop_oldest()
            {
                self.used -= self.budget.weigh(victim.len());
            }
            self.cache.insert(request.key, filled(request));
        }
        is_miss
    }
}

pub struct QuickCache {
    cache: quick_cache::unsync::Cache<u32, Box<[u8]>, Budget>,
    largest_bytes: u32,
}

impl quick_cache::Weighter<u32, Box<[u8]>> for Budget {
    fn weight(&self, _: &u32, value: &Box<[u8]>) -> u64 {
        self.weigh(value.len()) as u64
    }
}

impl Peer for QuickCache {
    const HAS_ALLOCATIONS: bool = true;

    fn new(budget: Budget) -> Self {
        let mut options = quick_cache::OptionsBuilder::new();
        options.weight_capacity(budget.bytes as u64).estimated_items_capacity(1);
        let options = options.hot_allocation(budget.hot).ghost_allocation(budget.ghosts).build();
        let (options, hasher) = (options.expect("it has a capacity"), Default::default());
        Self {
            cache: quick_cache::unsync::Cache::with_options(
                options,
                budget,
                hasher,
                Default::default(),
            ),
            largest_bytes: (budget.bytes as f64 * budget.largest) as u32,
        }
    }
}

impl Contender for QuickCache {
    fn misses(&mut self, request: Request) -> bool {
        let is_miss = self.cache.get(&request.key).map(|value| read_value(value)).is_none();
        if is_miss && request.len <= self.largest_bytes {
            self.cache.insert(request.key, filled(request));
        }
        is_miss
    }
}

/// Size classes up to 8 MiB, each cut into 8.
type Tlsf<'a> = rlsf::Tlsf<'a, u32, u8, 18, 8>;

/// An LRU that evicts until an rlsf pool grants the value. Its index is a stand-in on the heap, and
/// is charged as the tightest array that would do, so it has misses but no time.
pub struct RlsfLru<'a> {
    pool: Tlsf<'a>,
    index: lru::LruCache<u32, NonNull<u8>>,
    entries: usize,
    pool_bytes: usize,
}

impl<'a> RlsfLru<'a> {
    /// A key, an offset, a length, two links for the order and two for the hash table.
    pub const ENTRY_BYTES: usize = 4 + 4 + 4 + 4 + 4;
    pub const FIXED_BYTES: usize = size_of::<Tlsf<'_>>();

    pub fn new(memory: &'a mut [MaybeUninit<u8>], entries: usize) -> Self {
        let (mut pool, pool_bytes) = (Tlsf::new(), memory.len());
        pool.insert_free_block(memory);
        Self { pool, index: lru::LruCache::unbounded(), entries, pool_bytes }
    }
}

impl Contender for RlsfLru<'_> {
    fn misses(&mut self, request: Request) -> bool {
        if self.index.get(&request.key).is_some() {
            return false;
        }
        let layout = Layout::array::<u8>(request.len as usize).expect("a length has 32 bits");
        // Like the others, it does not empty itself for a value that can never fit.
        while layout.size() < self.pool_bytes {
            if self.index.len() < self.entries
                && let Some(block) = self.pool.allocate(layout)
            {
                self.index.put(request.key, block);
                return true;
            }
            let Some((_, victim)) = self.index.pop_lru() else { return true };
            // SAFETY: the pool granted it with this alignment, and it has just left the index.
            unsafe { self.pool.deallocate(victim, 1) };
        }
        true
    }
}
