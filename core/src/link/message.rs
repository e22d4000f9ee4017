//! What frames carry. Variants and fields travel by position, so new ones go last.

use core::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::{
    Ack, Capacity, Chunk, Config, Done, Entry, F32Le, JobResult, Rejection, Telemetry, U32Le, View,
};

/// The version of the link, which a [`Greeting`] carries.
pub const VERSION: u8 = 1;

/// The most chunks in one [`Request::Chunks`].
pub const CHUNKS_PER_FRAME: usize = 8;

/// The most bytes in one [`Response::Bands`] or [`Response::Log`].
pub const PIECE_BYTES: usize = 96;

/// The longest [`Response`], before framing: a `Done` with every counter at its maximum.
pub(super) const MAX_RESPONSE_BYTES: usize = 101;

/// From the host. It sends the next only when the board has finished answering this one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request<'a> {
    /// Asks for a [`Greeting`]. It is the same in every version, and leaves the worker as it is.
    Hello {
        /// Comes back in the greeting, which tells it from an earlier one.
        token: u8,
        /// Whether to send [`Response::Log`] from now on.
        log: bool,
    },
    /// Begins an `init`. The worker is untouched until [`Commit`](Self::Commit).
    Init(Config),
    /// The city's next chunks, up to [`CHUNKS_PER_FRAME`].
    Chunks(#[serde(borrow, with = "records")] &'a [ChunkLe]),
    /// Ends an `init`, and carries it out.
    Commit,
    /// The `table` command.
    Table {
        /// Which chunk.
        chunk_id: u32,
        /// For each building: x, z, height and radius.
        #[serde(borrow, with = "records")]
        floats: &'a [F32Le],
        /// For each building: usage, seed and two spare bytes.
        #[serde(borrow, with = "records")]
        bytes: &'a [u8],
    },
    /// The `configure` command.
    Configure(Capacity),
    /// The `jobs` command. Its frame number stays with the host.
    Jobs {
        /// The camera.
        view: View,
        /// Chunk ids.
        #[serde(borrow, with = "records")]
        jobs: &'a [U32Le],
    },
    /// The `inspect` command.
    Inspect,
    /// Asks how deep the board's stack has been.
    Stack,
    /// Asks how long the last command took.
    Cost,
}

/// From the board. `Log`, `Bands`, `Result` and `Entry` may come before the response that ends an answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Response<'a> {
    /// To `Hello`.
    Greeting(Greeting),
    /// The frame was no request, and changed nothing.
    Fault(Fault),
    /// The firmware has stopped.
    Crash(Crash),
    /// The next bytes of the firmware's defmt stream.
    Log(#[serde(borrow, with = "records")] &'a [u8]),
    /// To `Init` and `Chunks`.
    Continue,
    /// To an invalid command.
    Rejected(Rejection),
    /// To `Commit`, `Configure` and `Inspect`.
    Telemetry(Telemetry),
    /// To `Table`.
    Ack(Ack),
    /// A batch's next bands.
    Bands(#[serde(borrow, with = "records")] &'a [u8]),
    /// One job's result, after its bands.
    Result(JobResult),
    /// To `Jobs`.
    Done {
        /// The batch's totals.
        done: Done,
        /// The time spent on the jobs, without that spent on the link.
        ticks: u64,
    },
    /// One entry of an inspection.
    Entry(Entry),
    /// To `Stack`: the deepest that it has been, in bytes, if the board knows.
    Stack(Option<u32>),
    /// To `Cost`: the last command's ticks, without those spent on the link. `None` if there has
    /// been no command since the server started.
    Cost(Option<u64>),
}

/// A board's version and limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Greeting {
    /// The board's [`VERSION`]. It is the message's second byte in every version.
    pub version: u8,
    /// The `Hello`'s.
    pub token: u8,
    /// The largest capacity, in bytes.
    pub max_capacity: u32,
    /// The most chunks that the worker can own.
    pub chunk_slots: u32,
    /// The most buildings in one table.
    pub table_buildings: u32,
    /// The most jobs in one batch.
    pub batch_jobs: u32,
    /// Ticks in a second, or 0 if the board has no clock.
    pub clock_hz: u32,
}

/// Why a frame could not be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// Its encoding or its checksum is wrong.
    Corrupt,
    /// It is longer than the receiver's buffer.
    TooLong,
    /// It is intact, but holds no message of this version.
    Malformed,
    /// It is part of an `init` when none is under way, or the reverse.
    OutOfOrder,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Corrupt => "a corrupt frame",
            Self::TooLong => "a frame that is too long",
            Self::Malformed => "a frame with no known message",
            Self::OutOfOrder => "a frame out of order",
        })
    }
}

impl core::error::Error for Fault {}

/// Why firmware stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Crash {
    /// It panicked.
    Panic,
    /// The processor trapped.
    Trap {
        /// The address of the instruction.
        pc: u32,
    },
    /// The guard after the arena caught a load or a store.
    Guard {
        /// How far from the arena's first byte it was aimed.
        offset: u32,
    },
}

/// A [`Chunk`] as it travels: its ten fields in order, little-endian.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct ChunkLe([U32Le; 10]);

impl From<Chunk> for ChunkLe {
    fn from(chunk: Chunk) -> Self {
        Self(bytemuck::cast::<Chunk, [u32; 10]>(chunk).map(U32Le::from))
    }
}

impl From<ChunkLe> for Chunk {
    fn from(chunk: ChunkLe) -> Self {
        bytemuck::cast(chunk.0.map(U32Le::get))
    }
}

/// A slice of records as its bytes, so that the board uses them where they arrived.
mod records {
    use bytemuck::Pod;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(records: &[T], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(records))
    }

    pub fn deserialize<'a, T: Pod, D: Deserializer<'a>>(from: D) -> Result<&'a [T], D::Error> {
        bytemuck::try_cast_slice(<&[u8]>::deserialize(from)?)
            .map_err(|_| D::Error::custom("not a whole number of records"))
    }
}
