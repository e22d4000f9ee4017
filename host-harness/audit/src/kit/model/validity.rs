//! Every reason to reject a command. The contract gives them no order, so neither does this.

use std::collections::BTreeSet;

use cellcity_core::{Capacity, Chunk, Code, Config, View};

use super::partition::{Partition, owned_count, owns};
use crate::Limits;
use crate::protocol::Command;

pub const PRESETS_KIB: [u32; 14] = [8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 192, 256];

pub(super) fn faults(
    command: &Command,
    partition: Option<&Partition>,
    limits: Limits,
) -> Vec<Code> {
    let mut faults = Faults(Vec::new());
    match (command, partition) {
        (Command::Init { config, chunks }, _) => faults.init(config, chunks, limits),
        (_, None) => faults.0.push(Code::NotInitialised),
        (Command::Table { chunk_id, floats, bytes }, Some(partition)) => {
            faults.table(partition, *chunk_id, floats, bytes);
        }
        (Command::Configure(capacity), Some(partition)) => {
            faults.capacity(*capacity, partition.metadata_bytes, limits);
        }
        (Command::Jobs { view, jobs, .. }, Some(partition)) => faults.jobs(partition, view, jobs),
        (Command::Inspect, Some(_)) => {}
    }
    faults.0
}

struct Faults(Vec<Code>);

impl Faults {
    fn require(&mut self, holds: bool, otherwise: Code) {
        if !holds && !self.0.contains(&otherwise) {
            self.0.push(otherwise);
        }
    }

    fn number(&mut self, value: impl Into<f64>, in_range: bool) {
        let finite = value.into().is_finite();
        self.require(finite, Code::NotFinite);
        self.require(in_range || !finite, Code::OutOfRange);
    }

    fn init(&mut self, config: &Config, chunks: &[Chunk], limits: Limits) {
        self.require(config.id < config.worker_count, Code::OutOfRange);
        self.number(config.floor_height_m, config.floor_height_m > 0.0);
        for chunk in chunks {
            self.number(chunk.centre_x, true);
            self.number(chunk.centre_z, true);
            for (min, max) in
                [(chunk.x_min, chunk.x_max), (chunk.y_min, chunk.y_max), (chunk.z_min, chunk.z_max)]
            {
                self.number(min, true);
                self.number(max, true);
                let finite = min.is_finite() && max.is_finite();
                self.require(min <= max || !finite, Code::InvertedBounds);
            }
            let end = chunk.first_building.checked_add(chunk.building_count);
            self.require(end.is_some(), Code::OutOfRange);
        }
        let owned = owned_count(config, chunks);
        self.capacity(config.capacity, 45 * owned, limits);
        self.require(owned <= limits.chunk_slots.into(), Code::TooManyChunks);
    }

    fn capacity(&mut self, Capacity { bytes, any }: Capacity, metadata_bytes: u64, limits: Limits) {
        self.require(any || PRESETS_KIB.iter().any(|kib| kib * 1024 == bytes), Code::NotPreset);
        self.require(u64::from(bytes) >= metadata_bytes, Code::BelowMetadata);
        self.require(bytes <= limits.max_capacity, Code::AboveMemory);
    }

    fn chunk_id(&mut self, partition: &Partition, id: u32) {
        let known = (id as usize) < partition.chunks.len();
        self.require(known, Code::UnknownChunk);
        self.require(!known || owns(&partition.config, id), Code::NotOwned);
    }

    fn table(&mut self, partition: &Partition, id: u32, floats: &[f32], bytes: &[u8]) {
        self.chunk_id(partition, id);
        if let Some(chunk) = partition.chunks.get(id as usize) {
            for length in [floats.len(), bytes.len()] {
                self.require(
                    length as u64 == 4 * u64::from(chunk.building_count),
                    Code::WrongLength,
                );
            }
        }
        for (index, &value) in floats.iter().enumerate() {
            let is_position = index % 4 < 2;
            self.number(value, is_position || value >= 0.0);
        }
    }

    fn jobs(&mut self, partition: &Partition, view: &View, jobs: &[u32]) {
        self.number(view.time_s, (0.0..=1e12).contains(&view.time_s));
        self.number(view.camera_x, true);
        self.number(view.camera_z, true);
        for &value in view.planes.as_flattened() {
            self.number(value, true);
        }
        let mut seen = BTreeSet::new();
        for &id in jobs {
            self.chunk_id(partition, id);
            self.require(seen.insert(id), Code::DuplicateJob);
        }
    }
}
