//! What a city would cost with everything cached. This is arithmetic: a path may never come near it.

use cellcity_core::price::{BAND_BYTES, DIMENSION_BYTES, Facade, METADATA_BYTES, TABLE_BYTES};
use serde::{Deserialize, Serialize};

use crate::city::{Building, City};

/// One chunk's bytes, line by line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChunkInvoice {
    /// The chunk's id.
    pub id: u32,
    /// How many buildings it has.
    pub buildings: u64,
    /// Held from `init` on.
    pub metadata_bytes: u64,
    /// Held until evicted.
    pub table_bytes: u64,
    /// Floors and columns: part of the detail.
    pub dimension_bytes: u64,
    /// The band cache: part of the detail.
    pub band_bytes: u64,
    /// One for each window: the rest of the detail.
    pub window_bytes: u64,
}

impl ChunkInvoice {
    /// The invoice of one of a city's chunks.
    pub fn of(city: &City, id: u32) -> Self {
        Self::for_buildings(id, city.buildings_of(id), city.floor_height_m())
    }

    pub(crate) fn for_buildings(id: u32, buildings: &[Building], floor_height_m: f64) -> Self {
        let count = buildings.len() as u64;
        let windows = |building: &Building| {
            u64::from(Facade::new(building.height_m, building.radius_m, floor_height_m).windows())
        };
        Self {
            id,
            buildings: count,
            metadata_bytes: METADATA_BYTES.into(),
            table_bytes: count * u64::from(TABLE_BYTES),
            dimension_bytes: count * u64::from(DIMENSION_BYTES),
            band_bytes: count * u64::from(BAND_BYTES),
            window_bytes: buildings.iter().map(windows).sum(),
        }
    }

    /// Dimensions, band cache and windows: one all-or-nothing request.
    pub fn detail_bytes(&self) -> u64 {
        self.dimension_bytes + self.band_bytes + self.window_bytes
    }

    /// Metadata, table and detail.
    pub fn total_bytes(&self) -> u64 {
        self.metadata_bytes + self.table_bytes + self.detail_bytes()
    }
}

/// The sum over one worker's chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorkerInvoice {
    /// The worker's id.
    pub id: u32,
    /// How many chunks it owns.
    pub chunks: u64,
    /// How many buildings they have.
    pub buildings: u64,
    /// Their metadata.
    pub metadata_bytes: u64,
    /// Their tables.
    pub table_bytes: u64,
    /// Their detail.
    pub detail_bytes: u64,
    /// All three: the worker fully expanded.
    pub upper_bound: u64,
}

impl WorkerInvoice {
    /// The invoice of worker `id` of `worker_count`.
    pub fn of(city: &City, id: u32, worker_count: u32) -> Self {
        let mut sum = Self { id, ..Self::default() };
        for chunk in
            city.owned_by(id, worker_count).map(|chunk_id| ChunkInvoice::of(city, chunk_id))
        {
            sum.chunks += 1;
            sum.buildings += chunk.buildings;
            sum.metadata_bytes += chunk.metadata_bytes;
            sum.table_bytes += chunk.table_bytes;
            sum.detail_bytes += chunk.detail_bytes();
            sum.upper_bound += chunk.total_bytes();
        }
        sum
    }
}
