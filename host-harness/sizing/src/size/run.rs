//! What is declared, and what came of playing a log through it.

use std::alloc::Layout;
use std::fmt::{self, Display};

use cellcity_arena::cache::fixed_cache_bytes;
use cellcity_arena::{Fifo, Lru, Sieve};
use serde::Serialize;

/// One of the cache's own policies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Policy {
    /// [`Lru`].
    Lru,
    /// [`Fifo`].
    Fifo,
    /// [`Sieve`].
    Sieve,
}

impl Policy {
    /// Every policy.
    pub const ALL: &[Self] = &[Self::Lru, Self::Fifo, Self::Sieve];

    /// The `size_of` of a `FixedCache`. A key is an integer where one has that size, or else an array.
    pub(super) fn ram_bytes(self, key_bytes: u8, bytes: u32, entries: u16) -> u32 {
        let key = match key_bytes {
            2 => Layout::new::<u16>(),
            4 => Layout::new::<u32>(),
            8 => Layout::new::<u64>(),
            _ => Layout::array::<u8>(key_bytes.into()).expect("a key is small"),
        };
        let size_of = match self {
            Self::Lru => fixed_cache_bytes::<Lru>,
            Self::Fifo => fixed_cache_bytes::<Fifo>,
            Self::Sieve => fixed_cache_bytes::<Sieve>,
        };
        size_of(key, bytes as usize, entries.into()).try_into().unwrap_or(u32::MAX)
    }
}

impl Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lru => "LRU",
            Self::Fifo => "FIFO",
            Self::Sieve => "SIEVE",
        })
    }
}

/// How a cache's memory is split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Split {
    pub bytes: u32,
    pub entries: u16,
    pub slack: u32,
}

/// A cache, and its counters after the whole log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Run {
    /// What chose the victims.
    pub policy: Policy,
    /// The `size_of` of its [declaration](Self::rust_declaration).
    pub ram_bytes: u32,
    /// The room for values.
    pub bytes: u32,
    /// The most entries.
    pub entries: u16,
    /// The size of a key.
    pub key_bytes: u8,
    /// The bytes that eviction keeps free.
    pub slack: u32,
    /// The most bytes that one call may copy, or `None` for an exact cache.
    pub max_move: Option<u32>,
    /// The log's requests.
    pub requests: u64,
    /// Those that did not find their value.
    pub misses: u64,
    /// The sum of their sizes.
    pub missed_bytes: u64,
    /// The misses for values that are longer than `bytes`.
    pub never_fit_requests: u64,
    /// Entries dropped to make room.
    pub evictions: u64,
    /// Bytes copied to close holes.
    pub moved_bytes: u64,
    /// The most of those that one call copied.
    pub worst_move_bytes: u32,
    /// The mean length of the values that it held.
    #[serde(skip)]
    pub(super) mean_len: f64,
    /// The most entries that it held.
    #[serde(skip)]
    pub(super) peak_entries: u16,
}

impl Run {
    /// Less is better.
    pub(super) fn rank(&self) -> (u64, u32, u64) {
        (self.misses, self.ram_bytes, self.moved_bytes)
    }
}
