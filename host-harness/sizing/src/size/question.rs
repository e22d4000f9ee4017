//! What is asked of a log.

use super::units::memory;
use super::{Log, Policy};
use crate::input::words::{count, plural};

/// The most memory that a cache may be given, since each run takes that much.
pub const MAX_RAM_BYTES: u32 = 1 << 30;

/// What is fixed about a cache, and what is wanted of it. The rest is searched for.
///
/// With none of `ram_bytes`, `max_miss_percent` and `bytes`, the answer is the curves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question {
    /// The policies to try: by default all.
    pub policies: Vec<Policy>,
    /// The most memory in all. The answer has the fewest misses within it.
    pub ram_bytes: Option<u32>,
    /// The most misses. With `ram_bytes` or `bytes` this is checked; without, the answer is the least
    /// memory that meets it.
    pub max_miss_percent: Option<f64>,
    /// Fixes the room for values.
    pub bytes: Option<u32>,
    /// Fixes the entries.
    pub entries: Option<u16>,
    /// Fixes the slack of a bounded cache.
    pub slack: Option<u32>,
    /// The most bytes that one call may copy: by default 4,096. `None` makes the cache exact.
    pub max_move: Option<u32>,
    /// The size of a key: by default 4.
    pub key_bytes: u8,
    /// Draws the curves even if they are not the answer.
    pub wants_curves: bool,
}

impl Default for Question {
    fn default() -> Self {
        Self {
            policies: Policy::ALL.to_vec(),
            ram_bytes: None,
            max_miss_percent: None,
            bytes: None,
            entries: None,
            slack: None,
            max_move: Some(4096),
            key_bytes: 4,
            wants_curves: false,
        }
    }
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No cache can be what the question asks.
    #[error("{0}")]
    Question(String),
    /// The cache and the audit disagree, which is a fault in one of them.
    #[error("the audit failed: {0}")]
    Audit(String),
}

/// What a question is after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Goal {
    Curves,
    /// Within this much memory.
    FewestMisses(u32),
    /// With at most this many misses.
    LeastMemory(u64),
}

impl Question {
    /// Checks what can be checked without a log.
    ///
    /// # Errors
    /// If it passes a limit, or contradicts itself.
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |cause: String| Err(Error::Question(cause));
        if self.policies.is_empty() || self.key_bytes == 0 || self.entries == Some(0) {
            return refuse("a cache needs a policy, an entry and a byte for its key".into());
        }
        if self.max_miss_percent.is_some_and(|percent| !(0.0..=100.0).contains(&percent)) {
            return refuse("--max-miss must be from 0% to 100%".into());
        }
        if self.bytes == Some(0) {
            return refuse("--bytes must be at least 1".into());
        }
        if self.slack.is_some() && self.max_move.is_none() {
            return refuse("an exact cache has no slack".into());
        }
        if self.slack.zip(self.bytes).is_some_and(|(slack, bytes)| slack >= bytes) {
            return refuse("--slack must be less than --bytes".into());
        }
        let least = self.least_ram_bytes();
        if self.ram_bytes.unwrap_or(least) > MAX_RAM_BYTES {
            return refuse(format!("a cache's memory is limited to {}", memory(MAX_RAM_BYTES)));
        }
        match self.ram_bytes {
            Some(ram) if ram < least => refuse(format!(
                "--ram {} is too little: with its bookkeeping, such a cache takes at least {}",
                memory(ram),
                memory(least)
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn check_keys(&self, log: &Log) -> Result<(), Error> {
        if self.key_bytes < 4 && log.key_count() > 1 << (8 * self.key_bytes) {
            return Err(Error::Question(format!(
                "the log's {} keys cannot be told apart in {}; raise --key-bytes",
                count(log.key_count()),
                plural(self.key_bytes, "byte")
            )));
        }
        Ok(())
    }

    pub(super) fn goal(&self, log: &Log) -> Goal {
        match (self.ram_bytes, self.bytes, self.allowed_misses(log)) {
            (Some(ram), _, _) => Goal::FewestMisses(ram),
            (None, Some(_), _) => Goal::FewestMisses(MAX_RAM_BYTES),
            (None, None, Some(misses)) => Goal::LeastMemory(misses),
            (None, None, None) => Goal::Curves,
        }
    }

    pub(super) fn allowed_misses(&self, log: &Log) -> Option<u64> {
        // A decimal fraction may be stored as a little less than it is.
        let allowed = |percent: f64| (percent * log.request_count() as f64 / 100.0 + 1e-6) as u64;
        self.max_miss_percent.map(allowed)
    }

    pub(super) fn least_bytes(&self) -> u32 {
        self.bytes.unwrap_or(self.slack.unwrap_or(0).saturating_add(1))
    }

    /// What the smallest cache that answers takes, under any of the policies.
    pub(super) fn least_ram_bytes(&self) -> u32 {
        let (bytes, entries) = (self.least_bytes(), self.entries.unwrap_or(1));
        let each =
            self.policies.iter().map(|policy| policy.ram_bytes(self.key_bytes, bytes, entries));
        each.max().unwrap_or(0)
    }
}
