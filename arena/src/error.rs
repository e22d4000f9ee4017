use core::fmt;

/// Why the arena turned a request down. A refused request changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Refusal {
    /// Full now: freeing blocks that are not pinned would make room.
    Full {
        /// The bytes asked for.
        needed: usize,
        /// The bytes that no block holds.
        free: usize,
    },
    /// The request can never fit beside the pinned blocks.
    NeverFits {
        /// The bytes asked for.
        needed: usize,
        /// The bytes that no block holds.
        free: usize,
        /// The bytes that no pinned block holds.
        unpinned: usize,
    },
    /// The bytes are there, but the directory has no vacant slot, or not the one named.
    NoSlot,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full { needed, free } => write!(f, "{needed} bytes needed, {free} free"),
            Self::NeverFits { needed, free, unpinned } => write!(
                f,
                "{needed} bytes needed, {free} free, and only {unpinned} beside the pinned blocks"
            ),
            Self::NoSlot => f.write_str("no vacant directory slot"),
        }
    }
}

impl core::error::Error for Refusal {}

/// Why a handle could not be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum HandleError {
    /// Its block has been freed.
    Stale,
    /// Its block is pinned, so it cannot be freed.
    Pinned,
    /// Two handles that were to be borrowed together name the same block.
    Aliased,
}

impl fmt::Display for HandleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "the block has been freed",
            Self::Pinned => "the block is pinned",
            Self::Aliased => "both handles name the same block",
        })
    }
}

impl core::error::Error for HandleError {}

/// An invariant that does not hold, as after a stray write to the bookkeeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Damage {
    /// The chain does not visit each occupied slot exactly once.
    Chain,
    /// The blocks overlap, lie out of order or are not aligned, or the capacity is not aligned.
    Layout,
    /// A running total differs from the sum over the blocks.
    Totals,
    /// The high-water mark is above the peak or the size.
    HighWater,
    /// The order of use does not hold each entry exactly once, or not in its place.
    Order,
    /// A key does not lead to its entry, or a vacant slot is lost.
    Index,
    /// A slot has pins, locks or a deadline that its state does not allow.
    State,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chain => "the chain of blocks is broken",
            Self::Layout => "the blocks overlap, lie out of order or are not aligned",
            Self::Totals => "a total differs from the sum over the blocks",
            Self::HighWater => "the high-water mark is above the peak or the size",
            Self::Order => "the order of use is broken",
            Self::Index => "the index does not lead to each entry",
            Self::State => "a slot's state contradicts its pins, locks or deadline",
        })
    }
}

impl core::error::Error for Damage {}

pub(crate) fn ensure(holds: bool, damage: Damage) -> Result<(), Damage> {
    if holds { Ok(()) } else { Err(damage) }
}
