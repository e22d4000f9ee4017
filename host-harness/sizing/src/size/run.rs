//! What is declared, and what came of playing a log through it.

use std::fmt::{self, Display};

use serde::Serialize;

use super::shape::Shape;

/// One of the cache's own policies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Policy {
    /// [`Lru`](cellcity_arena::Lru).
    Lru,
    /// [`Fifo`](cellcity_arena::Fifo).
    Fifo,
    /// [`Sieve`](cellcity_arena::Sieve).
    Sieve,
    /// [`Adaptive`](cellcity_arena::Adaptive).
    Adaptive,
    /// [`AdaptiveBytes`](cellcity_arena::AdaptiveBytes), which aims at fewer missed bytes.
    AdaptiveBytes,
}

impl Policy {
    /// Every policy that aims at fewer misses.
    pub const ALL: &[Self] = &[Self::Lru, Self::Fifo, Self::Sieve, Self::Adaptive];

    pub(super) fn is_adaptive(self) -> bool {
        matches!(self, Self::Adaptive | Self::AdaptiveBytes)
    }
}

impl Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lru => "LRU",
            Self::Fifo => "FIFO",
            Self::Sieve => "SIEVE",
            Self::Adaptive => "Adaptive",
            Self::AdaptiveBytes => "AdaptiveBytes",
        })
    }
}

/// How a cache's memory is split, and how it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Split {
    pub bytes: u32,
    pub entries: u16,
    pub slack: u32,
    pub max_move: Option<u32>,
}

/// A cache, and its counters after the whole log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Run {
    /// What chose the victims.
    pub policy: Policy,
    /// All the memory that its declaration takes.
    pub ram_bytes: u32,
    /// The room for values.
    pub bytes: u32,
    /// The most entries.
    pub entries: u16,
    /// The size of a key, or for text of its length.
    pub key_bytes: u32,
    /// What each value is aligned to.
    pub align: u32,
    /// The bytes that eviction keeps free.
    pub slack: u32,
    /// The most bytes that one call may copy, or `None` for an exact cache.
    pub max_move: Option<u32>,
    /// The look-ups.
    pub requests: u64,
    /// Those that did not find their value.
    pub misses: u64,
    /// The sum of the sizes of the values that were loaded for them.
    pub missed_bytes: u64,
    /// The calls that were refused room, for any reason.
    pub refusals: u64,
    /// Those of them whose value is larger than `bytes`.
    pub never_fit_requests: u64,
    /// Entries dropped to make room.
    pub evictions: u64,
    /// Those of them that were in the way, and that the policy did not choose.
    pub out_of_turn_evictions: u64,
    /// Bytes copied to close holes.
    pub moved_bytes: u64,
    /// The most of those that one call copied.
    pub worst_move_bytes: u32,
    /// The entries that a `retain` met here and not in the recording, so that its verdict was inferred.
    pub inferred_verdicts: u64,
    #[serde(skip)]
    pub(super) shape: Shape,
    /// The mean size of the entries that it held.
    #[serde(skip)]
    pub(super) mean_len: f64,
    /// The most entries that it held.
    #[serde(skip)]
    pub(super) peak_entries: u16,
}

impl Run {
    pub(super) fn blank(shape: Shape, Split { bytes, entries, slack, max_move }: Split) -> Self {
        Self {
            policy: shape.policy,
            ram_bytes: shape.ram_bytes(bytes, entries),
            bytes,
            entries,
            key_bytes: shape.key.layout().size() as u32,
            align: shape.align,
            slack,
            max_move,
            requests: 0,
            misses: 0,
            missed_bytes: 0,
            refusals: 0,
            never_fit_requests: 0,
            evictions: 0,
            out_of_turn_evictions: 0,
            moved_bytes: 0,
            worst_move_bytes: 0,
            inferred_verdicts: 0,
            shape,
            mean_len: 0.0,
            peak_entries: 0,
        }
    }

    /// Less is better.
    pub(super) fn rank(&self) -> (u64, u64, u32, u64) {
        let blocked = self.refusals - self.never_fit_requests;
        (self.misses, blocked, self.ram_bytes, self.moved_bytes)
    }
}
