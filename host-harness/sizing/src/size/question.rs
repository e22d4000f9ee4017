//! What is asked of a log.

use cellcity_arena::cache::{Slot, Width};

use super::shape::Shape;
use super::units::memory;
use super::{Log, Policy};
use crate::input::Setting;
use crate::input::words::{count, plural};

/// The most memory that a cache may be given.
pub const MAX_RAM_BYTES: u32 = 1 << 30;
/// The largest value that a cache takes.
pub(super) const MAX_VALUE_BYTES: u32 = Slot::MAX_LEN as u32;
const MAX_ALIGN: u32 = 1 << 16;

/// What is fixed about a cache, and what is wanted of it. The rest is searched for.
///
/// With none of `ram_bytes`, `max_miss_percent` and `bytes`, the answer is the curves, and the cache
/// at which they flatten.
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
    /// Fixes the slack of a bounded cache. By default it is as
    /// [`Mode::bounded_for`](cellcity_arena::Mode::bounded_for) advises.
    pub slack: Option<u32>,
    /// Fixes the most bytes that one call may copy. By default it is as advised, too.
    pub max_move: Option<u32>,
    /// Makes the cache exact.
    pub exact: bool,
    /// What each value is aligned to: by default 1.
    pub align: u32,
    /// Fixes the size of a key. By default keys are as wide as the log's.
    pub key_bytes: Option<u8>,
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
            max_move: None,
            exact: false,
            align: 1,
            key_bytes: None,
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
        let [bytes, slack, align, max_miss] =
            ["bytes", "slack", "align", "max_miss_percent"].map(Setting::named);
        let refuse = |cause: String| Err(Error::Question(cause));
        if self.policies.is_empty() || self.key_bytes == Some(0) || self.entries == Some(0) {
            return refuse("a cache needs a policy, an entry and a byte for its key".into());
        }
        if self.max_miss_percent.is_some_and(|percent| !(0.0..=100.0).contains(&percent)) {
            return refuse(format!("{max_miss} must be from 0% to 100%"));
        }
        if !self.align.is_power_of_two() || self.align > MAX_ALIGN {
            return refuse(format!("{align} must be a power of two, up to {}", count(MAX_ALIGN)));
        }
        if self.bytes.is_some_and(|bytes| bytes == 0 || !bytes.is_multiple_of(self.align)) {
            return refuse(format!("{bytes} must be at least 1, and a multiple of {align}"));
        }
        if self.exact && (self.slack.is_some() || self.max_move.is_some()) {
            return refuse("an exact cache has no slack, and no limit on what it moves".into());
        }
        if self.slack.zip(self.bytes).is_some_and(|(slack, bytes)| slack >= bytes) {
            return refuse(format!("{slack} must be less than {bytes}"));
        }
        self.policies_that_fit(None).map(drop)
    }

    /// The policies whose smallest useful cache fits the memory.
    pub(super) fn policies_that_fit(&self, log: Option<&Log>) -> Result<Vec<Policy>, Error> {
        let least_ram = |&policy: &Policy| self.least_ram_bytes(Shape::new(policy, self, log), log);
        let ram = self.ram_bytes.unwrap_or(MAX_RAM_BYTES);
        let mut policies: Vec<_> =
            self.policies.iter().filter(|policy| least_ram(policy) <= ram).copied().collect();
        policies.sort_unstable();
        policies.dedup();
        let least = self.policies.iter().map(least_ram).min().unwrap_or(0);
        let cause = match self.ram_bytes {
            _ if ram.max(least) > MAX_RAM_BYTES => {
                format!("a cache's memory is limited to {}", memory(MAX_RAM_BYTES))
            }
            _ if !policies.is_empty() => return Ok(policies),
            _ => format!(
                "{} is too little: with its bookkeeping, such a cache takes at least {} to hold one value",
                Setting::named("ram_bytes").to(ram),
                memory(least)
            ),
        };
        Err(Error::Question(cause))
    }

    pub(super) fn check_against(&self, log: &Log) -> Result<(), Error> {
        let smallest = smallest_room(Shape::new(Policy::Lru, self, Some(log)), log);
        let cause = match (self.key_bytes, self.bytes) {
            (Some(bytes @ ..4), _) if log.key_count() > 1 << (8 * bytes) => format!(
                "the log's {} keys cannot be told apart in {}; raise {}",
                count(log.key_count()),
                plural(bytes, "byte"),
                Setting::named("key_bytes")
            ),
            (_, bytes) if smallest > bytes.unwrap_or(u32::MAX).min(MAX_VALUE_BYTES) => format!(
                "no value fits: the smallest takes {}, and the room for one is {}",
                memory(smallest),
                memory(bytes.unwrap_or(u32::MAX).min(MAX_VALUE_BYTES))
            ),
            _ => return Ok(()),
        };
        Err(Error::Question(cause))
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

    /// The least room for values: that of the smallest, and more than the slack.
    pub(super) fn least_bytes(&self, shape: Shape, log: Option<&Log>) -> u32 {
        let smallest = log.map_or(0, |log| smallest_room(shape, log));
        let least = smallest.max(self.slack.unwrap_or(0).saturating_add(1));
        self.bytes.unwrap_or(least.checked_next_multiple_of(self.align).unwrap_or(u32::MAX))
    }

    pub(super) fn least_ram_bytes(&self, shape: Shape, log: Option<&Log>) -> u32 {
        shape.ram_bytes(self.least_bytes(shape, log), self.entries.unwrap_or(1))
    }
}

/// A key that is only looked up, and never stored, asks for no room.
fn smallest_room(shape: Shape, log: &Log) -> u32 {
    let stored = log.keys.iter().filter(|key| key.longest > 0);
    let smallest = stored.map(|key| shape.room(key, key.longest)).min().unwrap_or(0);
    smallest.try_into().unwrap_or(u32::MAX)
}
