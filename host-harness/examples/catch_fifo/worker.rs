//! Somebody else's worker. To stay short it only counts its bytes, leaves every window dark, and
//! asks the model which commands are invalid.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cellcity::kit::Model;
use cellcity::protocol::{Command, Done, Reply};
use cellcity::worker::price::Facade;
use cellcity::worker::{Chunk, Entry, Telemetry, View};
use cellcity::{Driver, Error, Limits};

#[derive(Clone, Copy)]
pub enum Eviction {
    LeastRecentlyUsed,
    FirstInFirstOut,
}

pub struct ToyWorker {
    eviction: Eviction,
    validator: Model,
    chunks: Arc<[Chunk]>,
    floor_height_m: f64,
    cache: BTreeMap<u32, Cached>,
    unavailable: BTreeSet<u32>,
    serial: u64,
    counters: Telemetry,
}

#[derive(Clone, Copy)]
struct Cached {
    table_bytes: u32,
    detail_bytes: u32,
    detailed: bool,
    admitted_at: u64,
    used_at: u64,
}

impl Cached {
    fn bytes(&self) -> u32 {
        self.table_bytes + if self.detailed { self.detail_bytes } else { 0 }
    }
}

impl Driver for ToyWorker {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        if let rejected @ Reply::Rejected(_) = self.validator.answer(command) {
            return Ok(rejected);
        }
        Ok(match command {
            Command::Init { config, chunks } => {
                let owned = (config.id..chunks.len() as u32).step_by(config.worker_count as usize);
                (self.chunks, self.floor_height_m) = (chunks.clone(), config.floor_height_m);
                (self.cache, self.unavailable, self.serial, self.counters) = Default::default();
                (self.counters.id, self.counters.capacity) = (config.id, config.capacity.bytes);
                self.counters.metadata_bytes = 45 * owned.count() as u32;
                Reply::Ready(self.measure())
            }
            Command::Table { chunk_id, floats, .. } => {
                Reply::Ack { admitted: self.table(*chunk_id, floats), telemetry: self.measure() }
            }
            Command::Configure(capacity) => {
                if capacity.bytes != self.counters.capacity {
                    (self.counters.capacity, self.counters.peak) = (capacity.bytes, 0);
                    self.unavailable.clear();
                    self.make_room(0, None);
                }
                Reply::Configured(self.measure())
            }
            Command::Jobs { frame, view, jobs } => {
                let mut done = Done::default();
                self.counters.dma_in += 96 + 4 * jobs.len() as u64;
                jobs.iter().for_each(|&id| self.job(id, view, &mut done));
                (done.frame, done.telemetry) = (*frame, self.measure());
                Reply::Done(done)
            }
            _ => Reply::Inspected { entries: self.entries(), telemetry: self.measure() },
        })
    }
}

impl ToyWorker {
    pub fn new(eviction: Eviction) -> Self {
        let validator = Model::new(Limits::default());
        let (chunks, floor_height_m, cache, unavailable, serial, counters) = Default::default();
        Self { eviction, validator, chunks, floor_height_m, cache, unavailable, serial, counters }
    }

    fn make_room(&mut self, bytes: u32, pinned: Option<u32>) {
        while self.ls() + bytes > self.counters.capacity {
            let candidates = self.cache.iter().filter(|&(&id, _)| Some(id) != pinned);
            let victim = candidates.min_by_key(|(_, cached)| match self.eviction {
                Eviction::LeastRecentlyUsed => cached.used_at,
                Eviction::FirstInFirstOut => cached.admitted_at,
            });
            let (&id, _) = victim.expect("room is only made for what can fit");
            self.cache.remove(&id);
            self.counters.evict += 1;
        }
    }

    fn can_ever_hold(&self, bytes: u32) -> bool {
        self.counters.metadata_bytes + bytes <= self.counters.capacity
    }

    fn table(&mut self, id: u32, floats: &[f32]) -> bool {
        let facades = floats.chunks(4).map(|row| Facade::new(row[2], row[3], self.floor_height_m));
        let table_bytes = 20 * facades.len() as u32;
        let detail_bytes = facades.map(Facade::detail_bytes).sum();
        self.counters.dma_in += u64::from(table_bytes);
        if !self.can_ever_hold(table_bytes) {
            self.unavailable.insert(id);
            return false;
        }
        self.cache.remove(&id);
        self.make_room(table_bytes, None);
        self.serial += 1;
        let (admitted_at, used_at) = (self.serial, self.serial);
        self.cache.insert(
            id,
            Cached { table_bytes, detail_bytes, detailed: false, admitted_at, used_at },
        );
        true
    }

    fn job(&mut self, id: u32, view: &View, done: &mut Done) {
        let chunk = self.chunks[id as usize];
        let reach = |along: f32, min: f32, max: f32| {
            f64::from(along) * f64::from(if along > 0.0 { max } else { min })
        };
        let visible = view.planes.iter().all(|&[a, b, c, d]| {
            let (x, y) = (reach(a, chunk.x_min, chunk.x_max), reach(b, chunk.y_min, chunk.y_max));
            x + y + reach(c, chunk.z_min, chunk.z_max) + f64::from(d) >= 0.0
        });
        let dx = f64::from(chunk.centre_x) - view.camera_x;
        let dz = f64::from(chunk.centre_z) - view.camera_z;
        let distance_m = (dx * dx + dz * dz).sqrt();
        self.cache.entry(id).and_modify(|cached| cached.detailed &= distance_m <= 1150.0);

        let mut offset = -1;
        match self.cache.get(&id) {
            _ if !visible || distance_m >= 1050.0 => {}
            None => done.misses.extend((!self.unavailable.contains(&id)).then_some(id)),
            Some(&cached) => {
                let detailed = self.update(id, cached, distance_m < 560.0);
                *(if detailed { &mut done.full_detail } else { &mut done.analytic }) += 1;
                offset = done.bands.len() as i32;
                done.bands.resize(done.bands.len() + 4 * chunk.building_count as usize, 0);
            }
        }
        done.results.extend([id as i32, visible.into(), distance_m as i32, offset]);
    }

    /// Whether the chunk is lit in detail.
    fn update(&mut self, id: u32, mut cached: Cached, is_near: bool) -> bool {
        if is_near && !cached.detailed {
            cached.detailed = self.can_ever_hold(cached.table_bytes + cached.detail_bytes);
            if cached.detailed {
                self.make_room(cached.detail_bytes, Some(id));
            } else {
                self.counters.fallbacks += 1;
            }
        }
        self.serial += 1;
        self.cache.insert(id, Cached { used_at: self.serial, ..cached });
        self.measure();
        is_near && cached.detailed
    }

    fn ls(&self) -> u32 {
        self.counters.metadata_bytes + self.cache.values().map(Cached::bytes).sum::<u32>()
    }

    fn measure(&mut self) -> Telemetry {
        let (ls, now) = (self.ls(), &mut self.counters);
        (now.ls, now.cache_bytes, now.peak) = (ls, ls - now.metadata_bytes, now.peak.max(ls));
        (now.arena.size, now.arena.high_water, now.arena.peak) = (now.capacity, ls, now.peak);
        now.unavailable = self.unavailable.len() as u32;
        *now
    }

    fn entries(&self) -> Vec<Entry> {
        let describe = |(&id, cached): (&u32, &Cached)| {
            let mut entry = Entry::default();
            (entry.id, entry.bytes) = (id, cached.bytes());
            (entry.detailed, entry.serial) = (cached.detailed, cached.used_at);
            entry
        };
        self.cache.iter().map(describe).collect()
    }
}
