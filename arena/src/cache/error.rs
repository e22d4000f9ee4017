use core::fmt;

/// Why a cache refused to make room. A refusal evicts nothing and moves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum AdmitError {
    /// It would not fit an empty cache.
    NeverFits {
        /// The bytes asked for.
        needed: usize,
        /// The most that one entry can have or, for a new capacity, the length of the buffer.
        capacity: usize,
    },
    /// Entries that are pinned, locked, held or reserved are in the way.
    PinsInTheWay {
        /// The bytes asked for or, for a new capacity, the bytes to be given up.
        needed: usize,
        /// The most that could be had now.
        available: usize,
    },
    /// Every slot holds such an entry.
    AllSlotsPinned {
        /// How many slots there are.
        slots: usize,
    },
    /// This dirty entry is in the way, or would be replaced. Write it back with
    /// [`flush_entry`](super::CacheInner::flush_entry), and try again.
    Dirty(EntryId),
    /// The entry could only grow by moving, and it is larger than a bounded cache may move.
    OverMaxMove {
        /// The bytes that the entry has now.
        size: usize,
        /// The most that one call may copy.
        max_move: usize,
    },
    /// The key's own entry is absent, or cannot be replaced.
    Entry(EntryError),
}

impl fmt::Display for AdmitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeverFits { needed, capacity } => {
                write!(f, "{needed} bytes can never fit in {capacity}")
            }
            Self::PinsInTheWay { needed, available } => {
                write!(f, "{needed} bytes needed, and pinned entries leave {available}")
            }
            Self::AllSlotsPinned { slots } => write!(f, "all {slots} slots hold pinned entries"),
            Self::Dirty(entry) => write!(f, "the dirty entry in slot {} must be flushed", entry.0),
            Self::OverMaxMove { size, max_move } => {
                write!(f, "an entry of {size} bytes must move to grow, and max_move is {max_move}")
            }
            Self::Entry(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for AdmitError {}

/// Names a dirty entry by its slot, until it is written back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct EntryId(pub u16);

impl From<EntryError> for AdmitError {
    fn from(error: EntryError) -> Self {
        Self::Entry(error)
    }
}

/// Why `get_or_insert_with` or `get_or_fill` has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum FillError<E> {
    /// The cache refused to make room, or to keep more than it had lent.
    Refused(AdmitError),
    /// `fill` failed. What was evicted to make room for it is gone.
    Fill(E),
}

impl<E: fmt::Display> fmt::Display for FillError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::Fill(error) => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for FillError<E> {}

/// Why nothing was done to an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum EntryError {
    /// No entry has this key.
    Absent,
    /// It is pinned, so it cannot be removed or replaced.
    Pinned,
    /// It is dirty, so it cannot be removed before it is flushed or marked clean.
    Dirty,
    /// The key has a reservation that is not yet committed.
    OnItsWay,
    /// The key was written or removed after it was reserved, so the reserved value is stale.
    Cancelled,
    /// The value is longer than its reservation, or the key has more than 65,535 bytes.
    TooLong,
    /// It has no pin, or no lock, to undo.
    NotHeld,
    /// It already has as many pins or locks as its [slot](super::Slot) can count.
    TooManyHolds,
    /// The cache's alignment is less than the type's.
    Misaligned,
    /// Its length is no multiple of the type's size.
    WrongLength,
}

impl fmt::Display for EntryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => "no entry has this key",
            Self::Pinned => "the entry is pinned",
            Self::Dirty => "the entry is dirty",
            Self::OnItsWay => "the key's value is on its way",
            Self::Cancelled => "the key was written or removed after it was reserved",
            Self::TooLong => "the value is longer than its reservation, or the key is too long",
            Self::NotHeld => "the entry has no such pin or lock",
            Self::TooManyHolds => "the entry can take no more pins or locks",
            Self::Misaligned => "the cache's alignment is less than the type's",
            Self::WrongLength => "the entry's length is no multiple of the type's size",
        })
    }
}

impl core::error::Error for EntryError {}

/// Why a [`Cache`](super::Cache) could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SetupError {
    /// The alignment is no power of two.
    BadAlignment {
        /// The alignment asked for.
        align: usize,
    },
    /// There are more entries than the slots can number.
    TooManyEntries {
        /// The most that there can be.
        max_entries: usize,
    },
    /// The buffer cannot even hold the bookkeeping for the entries.
    BufferTooSmall {
        /// A length that would hold it, with no room for values.
        needed: usize,
    },
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadAlignment { align } => write!(f, "an alignment of {align} is no power of two"),
            Self::TooManyEntries { max_entries } => {
                write!(f, "this cache can have at most {max_entries} entries")
            }
            Self::BufferTooSmall { needed } => {
                write!(f, "the bookkeeping alone needs a buffer of {needed} bytes")
            }
        }
    }
}

impl core::error::Error for SetupError {}
