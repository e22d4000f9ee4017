//! A city: buildings, grouped into chunks.

use std::sync::Arc;

use cellcity_core::{Capacity, Chunk, Config};

use crate::protocol::Command;

/// One row of a chunk's table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Building {
    /// Metres east.
    pub x: f32,
    /// Metres south.
    pub z: f32,
    /// From its ground to its roof.
    pub height_m: f32,
    /// From its position to its farthest corner.
    pub radius_m: f32,
    /// 0 commercial, 1 office, 2 residential, 3 public, anything else unknown.
    pub usage: u8,
    /// Varies its lighting.
    pub seed: u8,
    /// Stored, and otherwise unused.
    pub spare: [u8; 2],
}

/// Buildings and the chunks that index them.
#[derive(Clone, Debug)]
pub struct City {
    label: String,
    synthetic: bool,
    floor_height_m: f64,
    chunks: Arc<[Chunk]>,
    buildings: Vec<Building>,
}

impl City {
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
