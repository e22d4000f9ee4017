//! The model's cache, and what each valid command does to it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use cellcity_core::{Chunk, Config, Entry, Telemetry, View};

use crate::protocol::Done;

/// All that an `init` replaces.
#[derive(Clone, Debug)]
pub struct Partition {
    pub config: Config,
    pub chunks: Arc<[Chunk]>,
    pub metadata_bytes: u64,
    pub cache: BTreeMap<u32, Cached>,
    /// The last batch's lighting updates, in order.
    pub updates: Vec<Update>,
    /// How tight the requests of the last table or batch were.
    pub fits: Fits,
    pub serials: u64,
    pub evictions: u64,
    pub fallbacks: u64,
    unavailable: BTreeSet<u32>,
    peak: u64,
    dma_in: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Fits {
    /// A request found exactly its bytes free.
    pub exact: bool,
    /// A request found one byte too few.
    pub one_byte_short: bool,
}

#[derive(Clone, Debug)]
pub struct Cached {
    pub table: Arc<Table>,
    pub detailed: bool,
    pub serial: u64,
}

#[derive(Clone, Debug)]
pub struct Update {
    pub chunk_id: u32,
    pub table: Arc<Table>,
    pub detailed: bool,
    pub tick: u64,
}

#[derive(Debug)]
pub struct Table {
    pub table_bytes: u64,
    pub detail_bytes: u64,
    /// Of all that a lighting function may depend on, but for the tick.
    pub fingerprint: u64,
    pub(super) buildings: Vec<Facade>,
}

#[derive(Debug)]
pub struct Facade {
    pub(super) floors: u64,
    pub(super) columns: u64,
    pub(super) usage: u8,
    pub(super) seed: u8,
}

impl Partition {
    pub(super) fn new(config: Config, chunks: &Arc<[Chunk]>) -> Self {
        let metadata_bytes = 45 * owned_count(&config, chunks);
        Self {
            config,
            chunks: Arc::clone(chunks),
            metadata_bytes,
            cache: BTreeMap::new(),
            updates: Vec::new(),
            fits: Fits::default(),
            unavailable: BTreeSet::new(),
            serials: 0,
            peak: metadata_bytes,
            evictions: 0,
            dma_in: 0,
            fallbacks: 0,
        }
    }

    pub fn ls(&self) -> u64 {
        self.metadata_bytes + self.cache.values().map(Cached::bytes).sum::<u64>()
    }

    fn capacity(&self) -> u64 {
        self.config.capacity.bytes.into()
    }

    /// For bytes that are about to be taken.
    fn make_room(&mut self, bytes: u64, pinned: Option<u32>) {
        let mut wanted = self.ls() + bytes;
        self.fits.exact |= bytes > 0 && wanted == self.capacity();
        self.fits.one_byte_short |= wanted == self.capacity() + 1;
        while wanted > self.capacity() {
            let (&victim, _) = (self.cache.iter())
                .filter(|&(&id, _)| Some(id) != pinned)
                .min_by_key(|(_, cached)| cached.serial)
                .expect("room is only made for what can fit");
            self.cache.remove(&victim);
            self.evictions += 1;
            wanted = self.ls() + bytes;
        }
        self.peak = self.peak.max(wanted);
    }

    pub(super) fn admit_table(&mut self, id: u32, floats: &[f32], bytes: &[u8]) -> bool {
        let table = Table::new(floats, bytes, self.config.floor_height_m);
        self.dma_in += table.table_bytes;
        self.fits = Fits::default();
        if self.metadata_bytes + table.table_bytes > self.capacity() {
            self.unavailable.insert(id);
            return false;
        }
        self.cache.remove(&id);
        self.make_room(table.table_bytes, None);
        self.serials += 1;
        self.cache
            .insert(id, Cached { table: table.into(), detailed: false, serial: self.serials });
        true
    }

    pub(super) fn resize(&mut self, capacity: u32) {
        if capacity != self.config.capacity.bytes {
            self.config.capacity.bytes = capacity;
            self.make_room(0, None);
            self.unavailable.clear();
            self.peak = self.ls();
        }
    }

    pub(super) fn run_batch(&mut self, frame: u32, view: &View, jobs: &[u32]) -> Done {
        self.dma_in += 96 + 4 * jobs.len() as u64;
        self.updates.clear();
        self.fits = Fits::default();
        let mut done = Done { frame, ..Done::default() };
        for &id in jobs {
            let chunk = self.chunks[id as usize];
            let visible = view.planes.iter().all(|plane| !hides(plane, &chunk));
            let distance_m = distance_m(&chunk, view);
            if distance_m > 1150.0
                && let Some(cached) = self.cache.get_mut(&id)
            {
                cached.detailed = false;
            }
            let mut offset = -1;
            if visible && distance_m < 1050.0 {
                if self.cache.contains_key(&id) {
                    let update = self.update(id, distance_m, view.time_s);
                    *(if update.detailed { &mut done.full_detail } else { &mut done.analytic }) +=
                        1;
                    offset = done.bands.len() as i32;
                    done.bands.resize(done.bands.len() + 4 * update.table.buildings.len(), 0);
                    self.updates.push(update);
                } else if !self.unavailable.contains(&id) {
                    done.misses.push(id);
                }
            }
            done.results.extend([id as i32, visible.into(), distance_m.floor() as i32, offset]);
        }
        Done { telemetry: self.telemetry(), ..done }
    }

    fn update(&mut self, id: u32, distance_m: f64, time_s: f64) -> Update {
        let Cached { table, detailed: had_detail, .. } = self.cache[&id].clone();
        let mut detailed = distance_m < 560.0;
        if detailed && !had_detail {
            if self.metadata_bytes + table.table_bytes + table.detail_bytes > self.capacity() {
                self.fallbacks += 1;
                detailed = false;
            } else {
                self.make_room(table.detail_bytes, Some(id));
            }
        }
        self.serials += 1;
        let cached =
            Cached { table: table.clone(), detailed: had_detail || detailed, serial: self.serials };
        self.cache.insert(id, cached);
        Update { chunk_id: id, table, detailed, tick: (time_s * 10.0).floor() as u64 }
    }

    pub(super) fn entries(&self) -> Vec<Entry> {
        let describe = |(&id, cached): (&u32, &Cached)| {
            let mut entry = Entry::default();
            entry.id = id;
            entry.bytes = cached.bytes() as u32;
            entry.detailed = cached.detailed;
            entry.serial = cached.serial;
            entry
        };
        self.cache.iter().map(describe).collect()
    }

    pub(super) fn telemetry(&self) -> Telemetry {
        let mut telemetry = Telemetry::default();
        telemetry.id = self.config.id;
        telemetry.capacity = self.config.capacity.bytes;
        telemetry.ls = self.ls() as u32;
        telemetry.metadata_bytes = self.metadata_bytes as u32;
        telemetry.cache_bytes = telemetry.ls - telemetry.metadata_bytes;
        telemetry.peak = self.peak as u32;
        telemetry.evict = self.evictions;
        telemetry.dma_in = self.dma_in;
        telemetry.fallbacks = self.fallbacks;
        telemetry.unavailable = self.unavailable.len() as u32;
        telemetry.arena.size = telemetry.capacity;
        telemetry.arena.high_water = telemetry.ls;
        telemetry.arena.peak = telemetry.peak;
        telemetry
    }
}

impl Cached {
    pub fn bytes(&self) -> u64 {
        self.table.table_bytes + if self.detailed { self.table.detail_bytes } else { 0 }
    }
}

impl Table {
    pub fn new(floats: &[f32], bytes: &[u8], floor_height_m: f64) -> Self {
        let buildings: Vec<Facade> = (floats.chunks(4).zip(bytes.chunks(4)))
            .map(|(floats, bytes)| Facade {
                floors: floors(floats[2], floor_height_m),
                columns: columns(floats[3]),
                usage: bytes[0],
                seed: bytes[1],
            })
            .collect();
        let mut hasher = DefaultHasher::new();
        (bytemuck::cast_slice::<f32, u8>(floats), bytes, floor_height_m.to_bits())
            .hash(&mut hasher);
        Self {
            table_bytes: 20 * buildings.len() as u64,
            detail_bytes: buildings.iter().map(|one| 8 + 4 + one.floors * one.columns).sum(),
            fingerprint: hasher.finish(),
            buildings,
        }
    }
}

pub fn owns(config: &Config, chunk_id: u32) -> bool {
    config.worker_count > 0 && chunk_id % config.worker_count == config.id
}

pub fn owned_count(config: &Config, chunks: &[Chunk]) -> u64 {
    (0..chunks.len() as u32).filter(|&id| owns(config, id)).count() as u64
}

pub fn floors(height_m: f32, floor_height_m: f64) -> u64 {
    (f64::from(height_m) / floor_height_m).round().clamp(1.0, 80.0) as u64
}

pub fn columns(radius_m: f32) -> u64 {
    (f64::from(radius_m) * 2.2).round().clamp(4.0, 72.0) as u64
}

pub fn distance_m(chunk: &Chunk, view: &View) -> f64 {
    let dx = f64::from(chunk.centre_x) - view.camera_x;
    let dz = f64::from(chunk.centre_z) - view.camera_z;
    (dx * dx + dz * dz).sqrt()
}

pub fn hides(plane: &[f32; 4], chunk: &Chunk) -> bool {
    let [a, b, c, d] = plane.map(f64::from);
    let x = f64::from(if a > 0.0 { chunk.x_max } else { chunk.x_min });
    let y = f64::from(if b > 0.0 { chunk.y_max } else { chunk.y_min });
    let z = f64::from(if c > 0.0 { chunk.z_max } else { chunk.z_min });
    a * x + b * y + c * z + d < 0.0
}
