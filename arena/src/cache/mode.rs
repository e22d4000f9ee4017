//! The two ways to run.

use crate::width::addressable;

/// What a cache gives up when its free bytes lie in pieces: time, or a little room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Mode {
    /// Nothing is evicted while the bytes fit, so the misses are an ideal cache's. One call may copy
    /// the whole capacity, and `resize` twice that.
    #[default]
    Exact,
    /// No call copies more than `max_move` bytes. Where that is not enough to make room, the entries
    /// in the way are evicted out of turn. [`bounded_for`](Self::bounded_for) gives good figures.
    Bounded {
        /// The bytes that eviction keeps free, so that holes are never far apart. When pins or a
        /// smaller capacity leave little room, it shrinks to a quarter of that room.
        slack: usize,
        /// The most bytes that one call may copy.
        max_move: usize,
    },
}

impl Mode {
    /// The bounded mode that we advise for a cache of `capacity` bytes, whose largest value has
    /// `largest` bytes. It misses little more than an exact cache.
    ///
    /// ```
    /// # use cellcity_arena::Mode;
    /// assert_eq!(Mode::bounded_for(60_000, 512), Mode::Bounded { slack: 3000, max_move: 4096 });
    /// ```
    pub const fn bounded_for(capacity: usize, largest: usize) -> Self {
        Self::Bounded { slack: capacity / 20, max_move: largest.saturating_mul(8) }
    }
}

/// A [`Mode`] that has one size on every target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Limits {
    slack: u32,
    max_move: u32,
}

impl Limits {
    pub const ZERO: Self = Self { slack: 0, max_move: 0 };
    const EXACT: Self = Self { slack: 0, max_move: u32::MAX };

    pub const fn new(mode: Mode) -> Self {
        match mode {
            Mode::Exact => Self::EXACT,
            Mode::Bounded { slack, max_move } => {
                Self { slack: addressable(slack) as u32, max_move: addressable(max_move) as u32 }
            }
        }
    }

    /// A cache stores how its mode differs from the declared one, so that a new cache is all zeroes.
    #[inline]
    pub const fn xor(self, other: Self) -> Self {
        Self { slack: self.slack ^ other.slack, max_move: self.max_move ^ other.max_move }
    }

    pub fn mode(self) -> Mode {
        match self {
            Self::EXACT => Mode::Exact,
            _ => Mode::Bounded { slack: self.slack(), max_move: self.max_move() },
        }
    }

    #[inline]
    pub fn slack(self) -> usize {
        self.slack as usize
    }

    #[inline]
    pub fn max_move(self) -> usize {
        self.max_move as usize
    }
}
