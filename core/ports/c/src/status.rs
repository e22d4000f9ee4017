//! Error codes, and the facts behind the last one.

use core::ffi::{CStr, c_char};

use cellcity_core::Code;

/// How a call ended. The values are stable, and later releases may add more.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Status {
    Ok = 0,
    /// A pointer that the call needs is null.
    NullPointer = 1,
    /// The state is smaller than `CELLCITY_STATE_BYTES(1)`.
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
    /// An array is longer than the worker can count.
    TooLong = 15,
}

const NAMES: [&CStr; 16] = [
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

/// What was wrong with a rejected command.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Rejection {
    /// The field's name in the contract, such as "chunkId". Empty if nothing has been rejected.
    pub field: [c_char; 16],
    /// The offending value, or an array's length.
    pub value: f64,
    /// The position in the array, or for a chunk's field the chunk's id. Otherwise -1.
    pub index: i64,
    /// The limit that the value broke, for the codes that have one. Otherwise 0.
    pub limit: u32,
}

impl From<cellcity_core::Rejection> for Rejection {
    fn from(rejection: cellcity_core::Rejection) -> Self {
        let cellcity_core::Rejection { value, index, limit, .. } = rejection;
        let mut field = [0; 16];
        for (stored, byte) in field.iter_mut().take(15).zip(rejection.field.name().bytes()) {
            *stored = byte as c_char;
        }
        Self { field, value, index: index.map_or(-1, i64::from), limit }
    }
}
