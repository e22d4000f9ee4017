//! A city: buildings, grouped into chunks.

mod compact;
mod footprint;
mod grid;
mod layout;
mod origin;
mod synthetic;
mod validate;

use std::sync::Arc;

use cellcity_core::{Capacity, Chunk, Config};

use crate::protocol::Command;

pub use crate::building::Building;
pub use footprint::{Footprint, Footprints};
pub use grid::Grid;
pub use layout::{BuildingSpec, DEFAULT_FLOOR_HEIGHT_M, Layout, mean};
pub use origin::Origin;
pub use validate::InvalidCity;

/// The values of [`Building::usage`].
pub mod usage {
    /// Shops, hotels and places of entertainment.
    pub const COMMERCIAL: u8 = 0;
    /// Offices.
    pub const OFFICE: u8 = 1;
    /// Homes.
    pub const RESIDENTIAL: u8 = 2;
    /// Schools, hospitals, stations and government.
    pub const PUBLIC: u8 = 3;
    /// Anything else, or not stated.
    pub const UNKNOWN: u8 = 4;
}

/// Buildings and the chunks that index them.
// The hidden fields are for the readers in `cellcity-city` to fill in.
#[derive(Clone, Debug)]
pub struct City {
    #[doc(hidden)]
    pub label: String,
    #[doc(hidden)]
    pub synthetic: bool,
    #[doc(hidden)]
    pub floor_height_m: f64,
    chunks: Arc<[Chunk]>,
    buildings: Vec<Building>,
    #[doc(hidden)]
    pub footprints: Footprints,
    #[doc(hidden)]
    pub credit: Option<String>,
    #[doc(hidden)]
    pub origin: Option<Origin>,
    #[doc(hidden)]
    pub grid: Option<Grid>,
    #[doc(hidden)]
    pub input_sha256: Option<String>,
}

impl City {
    /// A city from its tables, without footprints or a place on the Earth.
    ///
    /// # Errors
    /// If a worker would reject any part of it, or a chunk's buildings lie beyond the list's end.
    pub fn new(
        label: impl Into<String>,
        floor_height_m: f64,
        chunks: Vec<Chunk>,
        buildings: Vec<Building>,
    ) -> Result<Self, InvalidCity> {
        validate::floor_height(floor_height_m)?;
        validate::tables(&chunks, &buildings)?;
        Ok(Self {
            label: label.into(),
            synthetic: false,
            floor_height_m,
            chunks: chunks.into(),
            buildings,
            footprints: Footprints::default(),
            credit: None,
            origin: None,
            grid: None,
            input_sha256: None,
        })
    }

    /// The same buildings with another floor height.
    ///
    /// # Errors
    /// Unless the height is finite and positive.
    pub fn with_floor_height(self, floor_height_m: f64) -> Result<Self, InvalidCity> {
        validate::floor_height(floor_height_m)?;
        Ok(Self { floor_height_m, ..self })
    }

    /// Whom the data is credited to, where its file or its importer said.
    pub fn credit(&self) -> Option<&str> {
        self.credit.as_deref()
    }

    /// Where x = 0, z = 0 lies on the Earth. A synthetic city has no origin, nor has one given in
    /// local metres with no origin.
    pub fn origin(&self) -> Option<Origin> {
        self.origin
    }

    /// The grid that cut it into chunks, unless it came as chunks.
    pub fn grid(&self) -> Option<Grid> {
        self.grid
    }

    /// The SHA-256 of the file that it was read from, in hexadecimal. Of several files, it is that of
    /// their digests, one a line. A synthetic city has none.
    pub fn input_sha256(&self) -> Option<&str> {
        self.input_sha256.as_deref()
    }

    /// The outline of the building at this index of [`buildings`](Self::buildings). Workers never
    /// see it. It has no rings where the data gave only a position and a radius.
    pub fn footprint(&self, building_index: usize) -> Footprint<'_> {
        self.footprints.get(building_index)
    }

    /// What to call it. A synthetic city's label says that it is.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether it was generated rather than measured.
    pub fn is_synthetic(&self) -> bool {
        self.synthetic
    }

    /// The height of one floor.
    pub fn floor_height_m(&self) -> f64 {
        self.floor_height_m
    }

    /// The chunks, by id.
    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// Every building, chunk by chunk.
    pub fn buildings(&self) -> &[Building] {
        &self.buildings
    }

    /// One chunk's buildings. An unknown chunk has none.
    pub fn buildings_of(&self, chunk_id: u32) -> &[Building] {
        self.chunks.get(chunk_id as usize).map_or(&[], |chunk| {
            &self.buildings[chunk.first_building as usize..][..chunk.building_count as usize]
        })
    }

    /// The ids of the chunks that worker `id` of `worker_count` owns, ascending.
    pub fn owned_by(&self, id: u32, worker_count: u32) -> impl Iterator<Item = u32> + use<> {
        (id..self.chunks.len() as u32).step_by(worker_count.max(1) as usize)
    }

    /// The `init` that gives a worker its share of this city.
    pub fn init(&self, id: u32, worker_count: u32, capacity: Capacity) -> Command {
        let config = Config { id, worker_count, capacity, floor_height_m: self.floor_height_m };
        Command::Init { config, chunks: Arc::clone(&self.chunks) }
    }

    /// The `table` for one chunk.
    pub fn table(&self, chunk_id: u32) -> Command {
        Command::table(chunk_id, self.buildings_of(chunk_id))
    }
}
