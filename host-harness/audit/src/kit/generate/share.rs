//! One worker's share of a city, given or generated.

use std::sync::Arc;

use cellcity_core::{Capacity, Chunk, Config};

use super::buildings;
use crate::Limits;
use crate::city::{Building, City};
use crate::protocol::Command;
use crate::random::Rng;

/// A city, and one worker's place in it.
pub(super) struct Share<'a> {
    pub chunks: Arc<[Chunk]>,
    pub floor_height_m: f64,
    pub worker_id: u32,
    pub worker_count: u32,
    pub owned: Vec<u32>,
    source: Source<'a>,
}

enum Source<'a> {
    Given(&'a City),
    Generated { tables: Vec<Vec<Building>>, tall: bool },
}

impl<'a> Share<'a> {
    pub fn of(city: &'a City, limits: Limits, rng: &mut Rng) -> Self {
        let most_owned = most_owned(limits) as usize;
        let mut chunks: Arc<[Chunk]> = city.chunks().into();
        let fewest_workers = chunks.len().div_ceil(most_owned.max(1)) as u32;
        if most_owned == 0 {
            chunks = [].into();
        }
        let worker_count = rng.pick(&[1, 6, 6, 6, 16, 40]).max(fewest_workers);
        let worker_id = rng.below(worker_count);
        Self::new(chunks, city.floor_height_m(), worker_id, worker_count, Source::Given(city))
    }

    /// `tables` has one for each chunk. `tall` is for the buildings that replace theirs.
    pub fn generated(
        chunks: Vec<Chunk>,
        tables: Vec<Vec<Building>>,
        floor_height_m: f64,
        (worker_id, worker_count): (u32, u32),
        tall: bool,
    ) -> Self {
        let source = Source::Generated { tables, tall };
        Self::new(chunks.into(), floor_height_m, worker_id, worker_count, source)
    }

    fn new(
        chunks: Arc<[Chunk]>,
        floor_height_m: f64,
        worker_id: u32,
        worker_count: u32,
        source: Source<'a>,
    ) -> Self {
        let owned = (worker_id..chunks.len() as u32).step_by(worker_count as usize).collect();
        Self { chunks, floor_height_m, worker_id, worker_count, owned, source }
    }

    pub fn metadata_bytes(&self) -> u64 {
        45 * self.owned.len() as u64
    }

    pub fn config(&self, capacity: Capacity) -> Config {
        let Self { worker_id: id, worker_count, floor_height_m, .. } = *self;
        Config { id, worker_count, floor_height_m, capacity }
    }

    pub fn init(&self, capacity: Capacity) -> Command {
        Command::Init { config: self.config(capacity), chunks: self.chunks.clone() }
    }

    pub fn buildings(&self, chunk_id: u32) -> &[Building] {
        match &self.source {
            Source::Given(city) => city.buildings_of(chunk_id),
            Source::Generated { tables, .. } => tables.get(chunk_id as usize).map_or(&[], |t| t),
        }
    }

    /// Cut short, and so invalid, if the port could not take it whole.
    pub fn table(&self, chunk_id: u32, limits: Limits) -> Command {
        let buildings = self.buildings(chunk_id);
        Command::table(chunk_id, &buildings[..buildings.len().min(limits.table_buildings as usize)])
    }

    /// Replaces one of a generated chunk's buildings, so that its next table differs from its last.
    pub fn rebuild(&mut self, chunk_id: u32, rng: &mut Rng) {
        if let Source::Generated { tables, tall } = &mut self.source
            && let Some(table) = tables.get_mut(chunk_id as usize).filter(|table| !table.is_empty())
        {
            let index = rng.index(table.len());
            table[index] = buildings::random(self.floor_height_m, *tall, rng);
        }
    }
}

pub(super) fn most_owned(limits: Limits) -> u32 {
    limits.chunk_slots.min(limits.max_capacity / 45)
}
