use std::fmt;
use std::sync::Arc;

use cellcity_core::{Capacity, Chunk, Config, View};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::building::Building;

/// The version of the JSON protocol, which `init` may carry.
pub const VERSION: u32 = 1;

/// One command. It may be invalid: only the worker decides that.
///
/// It serialises to the JSON that [`Request`](super::Request) reads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Gives the worker its share of a city, and clears all its state.
    Init {
        /// Which worker it is, and how large.
        config: Config,
        /// The whole city.
        chunks: Arc<[Chunk]>,
    },
    /// Delivers one chunk's buildings.
    Table {
        /// Which chunk.
        chunk_id: u32,
        /// For each building: x, z, height and radius.
        floats: Vec<f32>,
        /// For each building: usage, seed and two spare bytes.
        bytes: Vec<u8>,
    },
    /// Changes the capacity.
    Configure(Capacity),
    /// Asks for a batch of chunks to be lit.
    Jobs {
        /// Comes back in the reply.
        frame: u32,
        /// The camera.
        view: View,
        /// Chunk ids, in the order to run them.
        jobs: Vec<u32>,
    },
    /// Asks for the cache's entries.
    Inspect,
}

impl Command {
    /// The `table` that holds these buildings.
    pub fn table(chunk_id: u32, buildings: &[Building]) -> Self {
        Self::Table {
            chunk_id,
            floats: buildings.iter().flat_map(|b| [b.x, b.z, b.height_m, b.radius_m]).collect(),
            bytes: buildings
                .iter()
                .flat_map(|b| [b.usage, b.seed, b.spare[0], b.spare[1]])
                .collect(),
        }
    }

    /// Its `type` in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Init { .. } => "init",
            Self::Table { .. } => "table",
            Self::Configure(_) => "configure",
            Self::Jobs { .. } => "jobs",
            Self::Inspect => "inspect",
        }
    }
}

/// A few words, enough to find the command in a transcript.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        match self {
            Self::Init { config, .. } => {
                write!(f, " of worker {} at {} bytes", config.id, config.capacity.bytes)
            }
            Self::Table { chunk_id, .. } => write!(f, " for chunk {chunk_id}"),
            Self::Configure(capacity) => write!(f, " to {} bytes", capacity.bytes),
            Self::Jobs { frame, .. } => write!(f, " of frame {frame}"),
            Self::Inspect => Ok(()),
        }
    }
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", self.name())?;
        match self {
            Self::Init { config, chunks } => {
                map.serialize_entry("version", &VERSION)?;
                map.serialize_entry("id", &config.id)?;
                map.serialize_entry("workerCount", &config.worker_count)?;
                write_capacity(&mut map, config.capacity)?;
                map.serialize_entry("floorH", &Number(config.floor_height_m))?;
                map.serialize_entry("chunks", &chunks.iter().map(ChunkJson).collect::<Vec<_>>())?;
            }
            Self::Table { chunk_id, floats, bytes } => {
                map.serialize_entry("chunkId", chunk_id)?;
                map.serialize_entry("f32", &numbers(floats))?;
                map.serialize_entry("u8", bytes)?;
            }
            Self::Configure(capacity) => write_capacity(&mut map, *capacity)?,
            Self::Jobs { frame, view, jobs } => {
                map.serialize_entry("frame", frame)?;
                map.serialize_entry("time", &Number(view.time_s))?;
                map.serialize_entry("planes", &numbers(view.planes.as_flattened()))?;
                map.serialize_entry("camX", &Number(view.camera_x))?;
                map.serialize_entry("camZ", &Number(view.camera_z))?;
                map.serialize_entry("jobs", jobs)?;
            }
            Self::Inspect => {}
        }
        map.end()
    }
}

fn write_capacity<M: SerializeMap>(map: &mut M, capacity: Capacity) -> Result<(), M::Error> {
    map.serialize_entry("capacity", &capacity.bytes)?;
    if capacity.any { map.serialize_entry("anyCapacity", &true) } else { Ok(()) }
}

struct ChunkJson<'a>(&'a Chunk);

impl Serialize for ChunkJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(chunk) = self;
        let mut map = serializer.serialize_map(None)?;
        for (name, value) in [
            ("cx", chunk.centre_x),
            ("cz", chunk.centre_z),
            ("xMin", chunk.x_min),
            ("xMax", chunk.x_max),
            ("yMin", chunk.y_min),
            ("yMax", chunk.y_max),
            ("zMin", chunk.z_min),
            ("zMax", chunk.z_max),
        ] {
            map.serialize_entry(name, &Number(value.into()))?;
        }
        map.serialize_entry("bBase", &chunk.first_building)?;
        map.serialize_entry("bCount", &chunk.building_count)?;
        map.end()
    }
}

/// Widened, because readers parse an f64 first, and a short f32 can round wrongly by that route.
fn numbers(values: &[f32]) -> Vec<Number> {
    values.iter().map(|&value| Number(value.into())).collect()
}

/// A number, with the protocol's spelling for those that JSON lacks.
pub(super) struct Number(pub f64);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("Infinity"),
            f64::NEG_INFINITY => f.write_str("-Infinity"),
            value if value == 0.0 || (1e-6..1e21).contains(&value.abs()) => write!(f, "{value}"),
            value => write!(f, "{value:e}"),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() {
            serializer.serialize_f64(self.0)
        } else {
            serializer.collect_str(self)
        }
    }
}
