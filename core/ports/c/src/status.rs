//! Error codes.

use core::ffi::{CStr, c_char};

use cellcity_arena::{AdmitError, EntryError, HandleError, Refusal};
use cellcity_core::Code;

/// How a call ended. The values are stable, and later releases may add more.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Status {
    Ok = 0,
    /// A pointer that the call needs is null.
    NullPointer = 1,
    /// The state is too small to be of use: size it with its `_STATE_BYTES` macro.
    StateTooSmall = 2,
    /// No `cellcity_init` has succeeded yet.
    NotInitialised = 3,
    /// A number is outside its range.
    OutOfRange = 4,
    /// A number is NaN or infinite.
    NotFinite = 5,
    /// A minimum is above its maximum.
    InvertedBounds = 6,
    /// The capacity is no preset, and `any_capacity` is false.
    NotPreset = 7,
    /// The capacity cannot hold the worker's metadata.
    BelowMetadata = 8,
    /// The capacity is more than the memory given to `cellcity_create`.
    AboveMemory = 9,
    /// The worker would own more chunks than its state has slots for.
    TooManyChunks = 10,
    /// The city has no chunk with this id.
    UnknownChunk = 11,
    /// The chunk is another worker's.
    NotOwned = 12,
    /// A batch lists a chunk twice.
    DuplicateJob = 13,
    /// A table's length is not its chunk's building count.
    WrongLength = 14,
    /// An array or a name is longer than can be counted, or a value is longer than the room lent for it.
    TooLong = 15,
    /// A callback called the object that it was called by.
    Busy = 16,
    /// Two blocks that must lie apart do not.
    Overlap = 17,
    /// The cache has no entry with this key.
    Absent = 18,
    /// The bytes can never fit: in a cache's capacity, or beside an arena's pinned blocks.
    NeverFits = 19,
    /// Entries that are pinned, locked, held or reserved leave too few bytes.
    PinsInTheWay = 20,
    /// Every slot of the cache holds such an entry.
    AllSlotsPinned = 21,
    /// The entry or block is pinned, so it cannot be removed or replaced.
    Pinned = 22,
    /// The entry has no pin, or no lock, to undo.
    NotHeld = 23,
    /// The entry already has 65,535 pins, or 255 locks.
    TooManyHolds = 24,
    /// `fill` returned false.
    FillFailed = 25,
    /// The arena has too few free bytes now.
    Full = 26,
    /// The arena has the bytes, but holds as many blocks as it can.
    NoSlot = 27,
    /// The block has been freed.
    Stale = 28,
    /// The bookkeeping does not add up, as after a stray write.
    Damaged = 29,
    /// The entry is dirty, or a dirty entry is in the way.
    Dirty = 30,
    /// `write` returned false.
    WriteFailed = 31,
    /// The key has a reservation that is not yet committed.
    OnItsWay = 32,
    /// The reservation has ended, or its key was written or removed meanwhile.
    Cancelled = 33,
    /// The entry could only grow by moving, and it is larger than `max_move`.
    OverMaxMove = 34,
    /// The cache was made without the option that this call needs.
    NotConfigured = 35,
}

const NAMES: [&CStr; Status::NotConfigured as usize + 1] = [
    c"ok",
    c"null-pointer",
    c"state-too-small",
    c"not-initialised",
    c"out-of-range",
    c"not-finite",
    c"inverted-bounds",
    c"not-preset",
    c"below-metadata",
    c"above-memory",
    c"too-many-chunks",
    c"unknown-chunk",
    c"not-owned",
    c"duplicate-job",
    c"wrong-length",
    c"too-long",
    c"busy",
    c"overlap",
    c"absent",
    c"never-fits",
    c"pins-in-the-way",
    c"all-slots-pinned",
    c"pinned",
    c"not-held",
    c"too-many-holds",
    c"fill-failed",
    c"full",
    c"no-slot",
    c"stale",
    c"damaged",
    c"dirty",
    c"write-failed",
    c"on-its-way",
    c"cancelled",
    c"over-max-move",
    c"not-configured",
];

/// A status in words, such as "not-owned": the contract's code, where it has one. Never null.
#[unsafe(no_mangle)]
pub extern "C" fn cellcity_status_name(status: i32) -> *const c_char {
    NAMES.get(status as usize).unwrap_or(&c"unknown").as_ptr()
}

impl From<Code> for Status {
    fn from(code: Code) -> Self {
        match code {
            Code::NotInitialised => Self::NotInitialised,
            Code::NotFinite => Self::NotFinite,
            Code::InvertedBounds => Self::InvertedBounds,
            Code::NotPreset => Self::NotPreset,
            Code::BelowMetadata => Self::BelowMetadata,
            Code::AboveMemory => Self::AboveMemory,
            Code::TooManyChunks => Self::TooManyChunks,
            Code::UnknownChunk => Self::UnknownChunk,
            Code::NotOwned => Self::NotOwned,
            Code::DuplicateJob => Self::DuplicateJob,
            Code::WrongLength => Self::WrongLength,
            Code::TooLong => Self::TooLong,
            // The codes that remain are about reading text, which no C call does.
            _ => Self::OutOfRange,
        }
    }
}

impl From<AdmitError> for Status {
    fn from(error: AdmitError) -> Self {
        match error {
            AdmitError::PinsInTheWay { .. } => Self::PinsInTheWay,
            AdmitError::AllSlotsPinned { .. } => Self::AllSlotsPinned,
            AdmitError::Dirty(_) => Self::Dirty,
            AdmitError::OverMaxMove { .. } => Self::OverMaxMove,
            AdmitError::Entry(error) => error.into(),
            _ => Self::NeverFits,
        }
    }
}

impl From<EntryError> for Status {
    fn from(error: EntryError) -> Self {
        match error {
            EntryError::Pinned => Self::Pinned,
            EntryError::Dirty => Self::Dirty,
            EntryError::OnItsWay => Self::OnItsWay,
            EntryError::Cancelled => Self::Cancelled,
            EntryError::TooLong => Self::TooLong,
            EntryError::NotHeld => Self::NotHeld,
            EntryError::TooManyHolds => Self::TooManyHolds,
            // The others are about typed access, which no C call has.
            _ => Self::Absent,
        }
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Full { .. } => Self::Full,
            Refusal::NoSlot => Self::NoSlot,
            _ => Self::NeverFits,
        }
    }
}

impl From<HandleError> for Status {
    fn from(error: HandleError) -> Self {
        match error {
            HandleError::Pinned => Self::Pinned,
            _ => Self::Stale,
        }
    }
}

pub(crate) fn status_of(call: impl FnOnce() -> Result<(), Status>) -> Status {
    call().err().unwrap_or(Status::Ok)
}
