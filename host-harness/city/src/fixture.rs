//! Three authored scripts that each show one rule. Their figures come from running a worker.

use cellcity_core::price::METADATA_BYTES;
use cellcity_core::{Capacity, Chunk, Config, Entry, Telemetry, View};
use serde::Serialize;

use crate::city::{Building, City};
use crate::invoice::ChunkInvoice;
use crate::protocol::{Command, Done, Reply};
use crate::{Driver, Error};

const TIME_S: f64 = 12.5;
/// In and out past all three thresholds, and to 600 m both ways.
const DISTANCES_M: [f64; 9] = [1200.0, 1100.0, 600.0, 559.0, 300.0, 600.0, 1100.0, 1150.0, 1200.0];

/// A script of commands.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Fixture {
    /// `admission`, `distance` or `height`.
    pub name: &'static str,
    /// What was authored, in a sentence.
    pub description: String,
    /// All the metadata, plus the table and detail of the chunk that asks last.
    pub requested_bytes: u64,
    /// The commands, from `init` on.
    pub steps: Vec<Step>,
}

/// One command of a [`Fixture`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What it does, in a few words.
    pub label: String,
    /// The command.
    pub command: Command,
}

/// The worker just after one [`Step`].
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Snapshot {
    /// The step's.
    pub label: String,
    /// For a batch: `detailed`, `analytic` or `no update`.
    pub lighting: Option<&'static str>,
    /// The bands that it returned.
    pub bands: Vec<u8>,
    /// The cache's entries.
    pub entries: Vec<Entry>,
    /// The metadata plus the entries' bytes, added up by the host.
    pub inspected_sum: u64,
    /// The counters.
    #[serde(flatten)]
    pub telemetry: Telemetry,
}

impl Fixture {
    /// Two chunks of six tall buildings share 64 KiB, so the second one's detail evicts the first.
    pub fn admission() -> Self {
        let towers = row_of_buildings(6, 248.0);
        let chunks = [chunk_of(&towers, 0.0, 0), chunk_of(&towers, 128.0, 6)];
        let config = alone(Capacity::preset(64 * 1024));
        Self {
            name: "admission",
            description: "two chunks of six tall buildings share 64 KiB".into(),
            requested_bytes: u64::from(METADATA_BYTES)
                + ChunkInvoice::for_buildings(1, &towers, config.floor_height_m).total_bytes(),
            steps: vec![
                step("init", Command::Init { config, chunks: chunks.into() }),
                step("table A arrives", Command::table(0, &towers)),
                step("table B arrives", Command::table(1, &towers)),
                step("A asks for detail", job(0, 0, 64.0)),
                step("B asks for detail", job(1, 1, 64.0)),
            ],
        }
    }

    /// A camera goes in to one chunk of a city and out again, at a fixed time, with planes that hide nothing.
    /// `None` if the city has no such chunk.
    pub fn distance(city: &City, chunk_id: u32, capacity: Capacity) -> Option<Self> {
        // Centred on the origin, so that each distance is exact.
        let chunk = city.chunks().get(chunk_id as usize)?;
        let chunk = Chunk {
            y_min: chunk.y_min,
            y_max: chunk.y_max,
            building_count: chunk.building_count,
            ..Chunk::around(0.0, 0.0)
        };
        let config = Config { floor_height_m: city.floor_height_m(), ..alone(capacity) };
        let mut steps = vec![
            step("init", Command::Init { config, chunks: [chunk].into() }),
            step("the table arrives", Command::table(0, city.buildings_of(chunk_id))),
        ];
        steps.extend(
            (0..)
                .zip(DISTANCES_M)
                .map(|(frame, metres)| step(&format!("{metres} m"), job(frame, 0, metres))),
        );
        Some(Self {
            name: "distance",
            description: format!(
                "a camera goes in to chunk {chunk_id} and out again ({})",
                city.label()
            ),
            requested_bytes: ChunkInvoice::of(city, chunk_id).total_bytes(),
            steps,
        })
    }

    /// The chunk that shows [`distance`](Self::distance) best: the dearest that fits, or else the first.
    pub fn chunk_to_visit(city: &City, capacity: Capacity) -> u32 {
        let invoices = city.owned_by(0, 1).map(|id| ChunkInvoice::of(city, id));
        let fitting = invoices.filter(|chunk| chunk.total_bytes() <= capacity.bytes.into());
        fitting.max_by_key(ChunkInvoice::total_bytes).map_or(0, |chunk| chunk.id)
    }

    /// One chunk of 46 buildings of this height, each 33 m in radius, asks for detail in 256 KiB.
    pub fn height(height_m: f32) -> Self {
        let buildings = row_of_buildings(46, height_m);
        let config = alone(Capacity::default());
        Self {
            name: "height",
            description: format!(
                "46 buildings, {height_m} m tall and 33 m in radius, ask for detail in 256 KiB"
            ),
            requested_bytes: ChunkInvoice::for_buildings(0, &buildings, config.floor_height_m)
                .total_bytes(),
            steps: vec![
                step(
                    "init",
                    Command::Init { config, chunks: [chunk_of(&buildings, 0.0, 0)].into() },
                ),
                step("the table arrives", Command::table(0, &buildings)),
                step("it asks for detail", job(0, 0, 0.0)),
            ],
        }
    }

    /// Runs the script, and inspects the worker after each step.
    ///
    /// # Errors
    /// If the driver fails, or the worker rejects a step.
    pub fn run(&self, mut driver: impl Driver) -> Result<Vec<Snapshot>, Error> {
        let snapshot = |Step { label, command }: &Step| {
            let (lighting, bands) = match driver.send(command)? {
                Reply::Done(done) => (Some(lighting_of(&done)), done.bands),
                rejected @ Reply::Rejected(_) => return Err(Error::unexpected(command, rejected)),
                _ => (None, Vec::new()),
            };
            match driver.send(&Command::Inspect)? {
                Reply::Inspected { entries, telemetry } => {
                    let cached: u64 = entries.iter().map(|entry| u64::from(entry.bytes)).sum();
                    let inspected_sum = u64::from(telemetry.metadata_bytes) + cached;
                    Ok(Snapshot {
                        label: label.clone(),
                        lighting,
                        bands,
                        entries,
                        inspected_sum,
                        telemetry,
                    })
                }
                other => Err(Error::unexpected(&Command::Inspect, other)),
            }
        };
        self.steps.iter().map(snapshot).collect()
    }
}

fn lighting_of(done: &Done) -> &'static str {
    match (done.full_detail, done.analytic) {
        (0, 0) => "no update",
        (0, _) => "analytic",
        _ => "detailed",
    }
}

fn alone(capacity: Capacity) -> Config {
    Config { worker_count: 1, capacity, ..Config::new(0) }
}

fn row_of_buildings(count: u8, height_m: f32) -> Vec<Building> {
    let building = |index: u8| Building {
        x: f32::from(index),
        z: 0.0,
        height_m,
        radius_m: 33.0,
        usage: index % 4,
        seed: index,
        spare: [0; 2],
    };
    (0..count).map(building).collect()
}

fn chunk_of(buildings: &[Building], centre_x: f32, first_building: u32) -> Chunk {
    let y_max = buildings.iter().map(|building| building.height_m).fold(0.0, f32::max);
    Chunk {
        y_max,
        first_building,
        building_count: buildings.len() as u32,
        ..Chunk::around(centre_x, 0.0)
    }
}

fn job(frame: u32, chunk_id: u32, camera_x: f64) -> Command {
    Command::Jobs {
        frame,
        view: View { time_s: TIME_S, planes: View::OPEN_PLANES, camera_x, camera_z: 0.0 },
        jobs: vec![chunk_id],
    }
}

fn step(label: &str, command: Command) -> Step {
    Step { label: label.into(), command }
}
