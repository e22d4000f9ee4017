//! A scenario as it is being written, and the random steps that suit any city.

use cellcity_core::{Capacity, Chunk, Config, View};

use super::camera::Camera;
use super::invalid::invalidate;
use super::share::Share;
use crate::Limits;
use crate::kit::model::{Model, PRESETS_KIB, Partition, Table};
use crate::protocol::{Command, Reply};
use crate::random::Rng;

pub(super) struct Script<'a> {
    pub rng: Rng,
    pub limits: Limits,
    pub share: Share<'a>,
    pub commands: Vec<Command>,
    model: Model,
    camera: Camera,
    misses: Vec<u32>,
}

/// Which capacities a step may choose.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Resizing {
    Any,
    /// Only those near `ls`, so that a full cache stays full.
    NearLs,
}

impl<'a> Script<'a> {
    pub fn new(rng: Rng, limits: Limits, share: Share<'a>) -> Self {
        let (model, camera) = (Model::unlit(limits), Camera::default());
        Self { rng, limits, share, commands: Vec::new(), model, camera, misses: Vec::new() }
    }

    /// The model's state. There must have been an `init`.
    pub fn partition(&self) -> &Partition {
        self.model.partition().expect("a scenario's own init is valid")
    }

    fn push(&mut self, command: Command) {
        if let Reply::Done(done) = self.model.answer(&command) {
            self.misses = done.misses;
        }
        self.commands.push(command);
    }

    pub fn start_too_early(&mut self) {
        let (id, capacity) = (self.owned_id(), self.capacity());
        let bad_init = Command::Init {
            config: Config { worker_count: 0, ..self.share.config(capacity) },
            chunks: self.share.chunks.clone(),
        };
        let table = self.share.table(id, self.limits);
        for command in [table, bad_init, self.batch(id), Command::Configure(capacity)] {
            self.push(command);
        }
    }

    /// Sends `init` with a random capacity, and perhaps some tables.
    pub fn start(&mut self) {
        let capacity = self.capacity();
        self.start_at(capacity.bytes.into());
        if self.rng.one_in(2) {
            self.misses.extend(self.share.owned.iter().take(40));
            self.send_misses();
        }
    }

    pub fn start_at(&mut self, bytes: u64) {
        self.push(self.share.init(self.capacity_of(bytes)));
        self.misses.clear();
    }

    pub fn resize(&mut self, bytes: u64) {
        self.push(Command::Configure(self.capacity_of(bytes)));
    }

    pub fn send_tables(&mut self, ids: &[u32]) {
        for &id in ids {
            self.push(self.share.table(id, self.limits));
        }
    }

    /// Runs these jobs from above the first, in as few batches as the port allows.
    pub fn light(&mut self, ids: &[u32]) {
        for jobs in ids.chunks(self.limits.batch_jobs.max(1) as usize) {
            let view = self.camera.over(&self.chunk(jobs[0]), &mut self.rng);
            self.look(jobs, view);
        }
    }

    /// Runs one batch, of as many of these jobs as the port allows.
    pub fn look(&mut self, jobs: &[u32], view: View) {
        let jobs = jobs.iter().copied().take(self.limits.batch_jobs as usize).collect();
        self.push(Command::Jobs { frame: self.commands.len() as u32, view, jobs });
    }

    /// Adds at least this many commands.
    pub fn steps(&mut self, commands: usize, resizing: Resizing) {
        let end = self.commands.len() + commands;
        while self.commands.len() < end {
            self.step(resizing);
        }
    }

    /// Adds a few commands. None of them is a valid `init`.
    pub fn step(&mut self, resizing: Resizing) {
        let id = self.owned_id();
        let command = match (self.rng.below(100), resizing) {
            (0..=9, _) | (16..=21, Resizing::NearLs) => return self.aim_at_detail(id, resizing),
            (10..=15, _) | (47..=53, Resizing::NearLs) => return self.aim_at_table(id, resizing),
            (16..=21, _) => return self.compete_for_detail(id),
            (22..=29, _) => return self.send_misses(),
            (30..=46, _) => return self.send_invalid(id),
            (47..=53, _) => Command::Configure(self.capacity()),
            (54..=55, _) => Command::Inspect,
            (56..=66, _) => {
                if self.rng.one_in(3) {
                    self.share.rebuild(id, &mut self.rng);
                }
                self.share.table(id, self.limits)
            }
            _ => self.batch(id),
        };
        self.push(command);
    }

    fn send_invalid(&mut self, id: u32) {
        let capacity = self.capacity();
        let mut command = match self.rng.below(7) {
            0 | 1 => self.share.init(capacity),
            2 | 3 => self.share.table(id, self.limits),
            4 | 5 => self.batch(id),
            _ => Command::Configure(capacity),
        };
        invalidate(&mut command, &self.share, self.limits, &mut self.rng);
        if !self.model.faults(&command).is_empty() {
            self.commands.push(command);
        }
    }

    fn send_misses(&mut self) {
        let misses = std::mem::take(&mut self.misses);
        self.send_tables(&misses[..misses.len().min(40)]);
    }

    fn aim_at_table(&mut self, id: u32, resizing: Resizing) {
        let table_bytes = self.prices(id).table_bytes;
        let replaced_bytes = self.partition().cache.get(&id).map_or(0, |cached| cached.bytes());
        let beside_others = self.ls() - replaced_bytes + table_bytes;
        let alone = self.share.metadata_bytes() + table_bytes;
        let is_alone = resizing == Resizing::Any && self.rng.one_in(2);
        self.resize_beside(if is_alone { alone } else { beside_others });
        self.send_tables(&[id]);
    }

    fn aim_at_detail(&mut self, id: u32, resizing: Resizing) {
        self.send_tables(&[id]);
        let Table { table_bytes, detail_bytes, .. } = self.prices(id);
        let beside_others = self.ls() + detail_bytes;
        let after_one_eviction = beside_others - self.oldest_bytes();
        let edge = if resizing == Resizing::Any && self.rng.one_in(3) {
            self.share.metadata_bytes() + table_bytes + detail_bytes
        } else {
            self.rng.pick(&[beside_others, after_one_eviction])
        };
        self.resize_beside(edge);
        self.light(&[id]);
    }

    /// Several chunks want detail in one batch, and there is room for only some of it.
    fn compete_for_detail(&mut self, id: u32) {
        let centre = self.chunk(id);
        let is_near = |chunk: Chunk| {
            (chunk.centre_x - centre.centre_x).abs().max((chunk.centre_z - centre.centre_z).abs())
                < 390.0
        };
        let mut jobs = self.share.owned.clone();
        jobs.retain(|&other| is_near(self.chunk(other)));
        self.rng.shuffle(&mut jobs);
        jobs.truncate(self.limits.batch_jobs.min(6) as usize);
        let mut room = self.share.metadata_bytes();
        for &id in &jobs {
            let Table { table_bytes, detail_bytes, .. } = self.prices(id);
            room += table_bytes + if self.rng.one_in(3) { 0 } else { detail_bytes };
        }
        self.resize_beside(room);
        let mut absent = jobs.clone();
        absent.retain(|id| !self.partition().cache.contains_key(id));
        self.send_tables(&absent);
        for _ in 0..2 {
            self.rng.shuffle(&mut jobs);
            let view = self.camera.over(&centre, &mut self.rng);
            self.look(&jobs, view);
        }
    }

    fn resize_beside(&mut self, edge: u64) {
        let bytes = self.rng.beside(edge);
        self.push(Command::Configure(self.any_capacity(bytes)));
    }

    /// Always a valid one.
    fn capacity(&mut self) -> Capacity {
        let metadata_bytes = self.share.metadata_bytes();
        let bytes = match self.rng.below(10) {
            0 => self.rng.beside(metadata_bytes),
            1 => self.rng.beside(self.ls()),
            2 => self.rng.beside(self.ls() - self.oldest_bytes()),
            3 => self.model.partition().map_or(0, |now| now.config.capacity.bytes.into()),
            4 | 5 => {
                let bytes = 1024 * self.rng.pick(&PRESETS_KIB);
                if (metadata_bytes..=self.limits.max_capacity.into()).contains(&bytes.into()) {
                    return Capacity { bytes, any: false };
                }
                bytes.into()
            }
            _ => {
                let id = self.owned_id();
                let Table { table_bytes, detail_bytes, .. } = self.prices(id);
                let chunks = self.rng.between(0.0, self.share.owned.len().min(30) as f64);
                metadata_bytes + ((table_bytes + detail_bytes + 20) as f64 * chunks) as u64
            }
        };
        self.any_capacity(bytes.max(metadata_bytes))
    }

    /// Needs `anyCapacity` only if it is no preset.
    fn capacity_of(&self, bytes: u64) -> Capacity {
        let Capacity { bytes, .. } = self.any_capacity(bytes);
        Capacity { bytes, any: !PRESETS_KIB.iter().any(|kib| kib * 1024 == bytes) }
    }

    fn any_capacity(&self, bytes: u64) -> Capacity {
        Capacity { bytes: bytes.min(self.limits.max_capacity.into()) as u32, any: true }
    }

    /// Some of the owned chunks in some order, seen from around chunk `id`.
    fn batch(&mut self, id: u32) -> Command {
        let mut jobs = self.share.owned.clone();
        if !self.rng.one_in(4) {
            self.rng.shuffle(&mut jobs);
        }
        if self.rng.one_in(2) {
            jobs.truncate(self.rng.index(jobs.len() + 1));
        }
        jobs.truncate(self.limits.batch_jobs as usize);
        let frame = if self.rng.one_in(30) { u32::MAX } else { self.commands.len() as u32 };
        Command::Jobs { frame, view: self.camera.around(&self.chunk(id), &mut self.rng), jobs }
    }

    /// An invalid id if the worker owns nothing.
    fn owned_id(&mut self) -> u32 {
        if self.share.owned.is_empty() { 0 } else { self.rng.pick(&self.share.owned) }
    }

    fn chunk(&self, id: u32) -> Chunk {
        self.share.chunks.get(id as usize).copied().unwrap_or(Chunk::around(0.0, 0.0))
    }

    fn prices(&self, id: u32) -> Table {
        let Command::Table { floats, bytes, .. } = self.share.table(id, self.limits) else {
            unreachable!("a share's tables are table commands")
        };
        Table::new(&floats, &bytes, self.share.floor_height_m)
    }

    fn ls(&self) -> u64 {
        self.model.partition().map_or(0, |partition| partition.ls())
    }

    fn oldest_bytes(&self) -> u64 {
        let entries = self.model.partition().into_iter().flat_map(|now| now.cache.values());
        entries.min_by_key(|cached| cached.serial).map_or(0, |cached| cached.bytes())
    }
}
