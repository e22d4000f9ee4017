use core::fmt;

macro_rules! named {
    ($(#[$meta:meta])* $enum:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(u8)]
        #[non_exhaustive]
        pub enum $enum {
            $(#[doc = concat!("`", $name, "`")] $(#[$doc])* $variant,)*
        }

        impl $enum {
            /// Its stable name in JSON.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

// Variants travel by position, so new ones go last.
named! {
    /// Why a command was rejected.
    Code {
        /// No `init` has succeeded yet.
        NotInitialised = "not-initialised",
        /// A number is outside its range.
        OutOfRange = "out-of-range",
        /// A number is NaN or infinite, after rounding to its type.
        NotFinite = "not-finite",
        /// A minimum is above its maximum.
        InvertedBounds = "inverted-bounds",
        /// The capacity is none of the presets, and `anyCapacity` is not set.
        NotPreset = "not-preset",
        /// The capacity cannot hold the worker's metadata.
        BelowMetadata = "below-metadata",
        /// The capacity is more than this port's memory.
        AboveMemory = "above-memory",
        /// The worker would own more chunks than this port has slots for.
        TooManyChunks = "too-many-chunks",
        /// The city has no chunk with this id.
        UnknownChunk = "unknown-chunk",
        /// The chunk is another worker's.
        NotOwned = "not-owned",
        /// A batch lists a chunk twice.
        DuplicateJob = "duplicate-job",
        /// An array has the wrong length.
        WrongLength = "wrong-length",
        /// The message is longer than this port takes.
        TooLong = "too-long",
        /// The message cannot be read as a command.
        Malformed = "malformed",
        /// The protocol version is not one that this port speaks.
        UnsupportedVersion = "unsupported-version",
    }
}

named! {
    /// The field that a [`Rejection`] is about.
    Field {
        Type = "type",
        Id = "id",
        WorkerCount = "workerCount",
        Capacity = "capacity",
        FloorHeight = "floorH",
        Chunks = "chunks",
        CentreX = "cx",
        CentreZ = "cz",
        XMin = "xMin",
        XMax = "xMax",
        YMin = "yMin",
        YMax = "yMax",
        ZMin = "zMin",
        ZMax = "zMax",
        BuildingCount = "bCount",
        ChunkId = "chunkId",
        Floats = "f32",
        Bytes = "u8",
        Time = "time",
        Planes = "planes",
        CameraX = "camX",
        CameraZ = "camZ",
        Jobs = "jobs",
    }
}

/// An invalid command, which changed nothing. It holds the facts; the host words the message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Rejection {
    /// What is wrong.
    pub code: Code,
    /// Where.
    pub field: Field,
    /// The position in the array, or for a chunk's field the chunk's id.
    pub index: Option<u32>,
    /// The offending value, or an array's length.
    pub value: f64,
    /// The limit that it broke, for the codes that have one. Otherwise 0.
    pub limit: u32,
}

impl Rejection {
    pub(crate) fn new(code: Code, field: Field, value: impl Into<f64>) -> Self {
        Self { code, field, index: None, value: value.into(), limit: 0 }
    }

    pub(crate) fn at(self, index: u32) -> Self {
        Self { index: Some(index), ..self }
    }

    pub(crate) fn against(self, limit: u32) -> Self {
        Self { limit, ..self }
    }

    pub(crate) fn unless_finite(field: Field, value: f64) -> Result<(), Self> {
        if value.is_finite() { Ok(()) } else { Err(Self::new(Code::NotFinite, field, value)) }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field.name(), self.code.name())
    }
}

impl core::error::Error for Rejection {}
