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
