//! The generated cities. Each keeps within a port's limits.

use cellcity_core::Chunk;

use super::buildings;
use super::share::{Share, most_owned};
use crate::Limits;
use crate::building::Building;
use crate::random::Rng;

pub(super) const FLOOR_HEIGHTS_M: [f64; 5] = [3.1, 3.1, 3.0, 4.0, 2.5];

/// Mostly a few small chunks, which reach an edge in few commands.
pub(super) fn tiny(limits: Limits, rng: &mut Rng) -> Share<'static> {
    let (most_chunks, most_buildings, tall) = match rng.below(100) {
        0 => (300, 2, false),
        1..=2 => (4, 450, false),
        3..=5 => (5, 5, true),
        6..=15 => (20, 20, false),
        _ => (7, 4, false),
    };
    let owned = if rng.one_in(40) { 0 } else { 1 + rng.below(most_chunks) };
    let owned = owned.min(most_owned(limits));
    let worker_count = rng.pick(&[1, 1, 1, 2, 3, 6]);
    let worker_id = rng.below(worker_count);
    let chunk_count = (owned * worker_count + worker_id).saturating_sub(rng.below(worker_count));
    let floor_height_m = match rng.below(40) {
        0 if tall => rng.pick(&[f64::MIN_POSITIVE, 5e-324, 0.01]),
        1 => rng.pick(&[1e300, f64::MAX]),
        _ => rng.pick(&FLOOR_HEIGHTS_M),
    };
    let (mut chunks, mut tables) = (Vec::new(), Vec::new());
    let (mut first_building, pitch_m) = (0, rng.pick(&[128.0, 32.0]));
    for _ in 0..chunk_count {
        let count = rng.below(most_buildings + 1).min(limits.table_buildings);
        let mut chunk = Chunk { first_building, building_count: count, ..place(pitch_m, rng) };
        match rng.below(150) {
            0 => chunk.first_building = u32::MAX - count,
            // No table matches these, though one would if 4 × bCount wrapped.
            1 => (chunk.first_building, chunk.building_count) = (0, (1 << 30) + count),
            _ => first_building += count,
        }
        chunks.push(chunk);
        tables.push((0..count).map(|_| buildings::random(floor_height_m, tall, rng)).collect());
    }
    Share::generated(chunks, tables, floor_height_m, (worker_id, worker_count), tall)
}

/// More than the largest preset holds: chunks of towers, chunks of many houses, and one table
/// that is itself past 16 bits.
pub(super) fn large(limits: Limits, rng: &mut Rng) -> Share<'static> {
    let floor_height_m = rng.pick(&FLOOR_HEIGHTS_M);
    let table = |slot: u32| {
        let (count, tall) = match slot {
            0 => (12 + rng.below(60), true),
            1 => ((1 << 16) / 20 + 1 + rng.below(100), false),
            _ if rng.one_in(2) => (rng.below(40), true),
            _ => (rng.below(400), false),
        };
        // A small port gets what it could nearly hold.
        let count = count.min(limits.table_buildings).min(limits.max_capacity / 20 + 1);
        (0..count).map(|_| buildings::random(floor_height_m, tall, rng)).collect()
    };
    let mut tables: Vec<_> = (0..most_owned(limits).min(10)).map(table).collect();
    rng.shuffle(&mut tables);
    clustered(tables, floor_height_m, 0, rng)
}

/// More than `entries` chunks, as far as the port has slots, whose tables all fit at once.
pub(super) fn crowded(entries: u32, id: u32, limits: Limits, rng: &mut Rng) -> Share<'static> {
    let floor_height_m = rng.pick(&FLOOR_HEIGHTS_M);
    let owned = (entries + 50 + rng.below(50)).min(most_owned(limits));
    let mut room = (limits.max_capacity - 45 * owned) / 20;
    let table = |_| {
        let count = if rng.one_in(16) { 0 } else { 1 + rng.below(2) };
        let count = count.min(limits.table_buildings).min(room);
        room -= count;
        (0..count).map(|_| buildings::random(floor_height_m, false, rng)).collect()
    };
    let mut tables: Vec<_> = (0..owned).map(table).collect();
    rng.shuffle(&mut tables);
    clustered(tables, floor_height_m, id, rng)
}

/// Up to `most` chunks of one building of this size, whose tables all fit at once.
pub(super) fn uniform(
    most: u32,
    (floors, columns): (u64, u64),
    limits: Limits,
    rng: &mut Rng,
) -> Share<'static> {
    let floor_height_m = rng.pick(&FLOOR_HEIGHTS_M);
    let owned = most.min(limits.chunk_slots).min(limits.max_capacity / (45 + 20));
    let table = |_| {
        let building = buildings::sized(floors, columns, floor_height_m, rng);
        vec![building; limits.table_buildings.min(1) as usize]
    };
    let tables = (0..owned).map(table).collect();
    clustered(tables, floor_height_m, 0, rng)
}

/// A worker that owns these tables, in chunks that all want detail from above any one of them.
/// There are enough other workers for its last id to be above `least_id`.
pub(super) fn clustered(
    owned_tables: Vec<Vec<Building>>,
    floor_height_m: f64,
    least_id: u32,
    rng: &mut Rng,
) -> Share<'static> {
    let owned = owned_tables.len() as u32;
    let worker_count = (least_id + 1) / owned.saturating_sub(1).max(1) + 1 + rng.below(2);
    let worker_id = if owned == 1 { worker_count - 1 } else { rng.below(worker_count) };
    let mut tables = vec![Vec::new(); (owned * worker_count) as usize];
    for (slot, table) in owned_tables.into_iter().enumerate() {
        tables[slot * worker_count as usize + worker_id as usize] = table;
    }
    let mut first_building = 0;
    let chunk = |table: &Vec<Building>| {
        let [x, z] = [(); 2].map(|()| (rng.below(9) as f32 - 4.0) * 32.0);
        let chunk =
            Chunk { first_building, building_count: table.len() as u32, ..bounded(x, z, rng) };
        first_building += chunk.building_count;
        chunk
    };
    let chunks = tables.iter().map(chunk).collect();
    Share::generated(chunks, tables, floor_height_m, (worker_id, worker_count), false)
}

/// Centres are mostly whole metres, so that a camera can stand exactly on a threshold.
fn place(pitch_m: f32, rng: &mut Rng) -> Chunk {
    let mut coordinate = || match rng.below(60) {
        0 => rng.pick(&[3e9, -1e30, f32::MAX, f32::MIN]),
        1..=8 => rng.between(-900.0, 900.0) as f32,
        _ => (rng.below(9) as f32 - 4.0) * pitch_m,
    };
    let (x, z) = (coordinate(), coordinate());
    bounded(x, z, rng)
}

fn bounded(x: f32, z: f32, rng: &mut Rng) -> Chunk {
    let mut reach = || rng.pick(&[82.0, 82.0, 64.0, 0.0, 100.3]);
    Chunk {
        x_min: x - reach(),
        x_max: x + reach(),
        y_min: -reach(),
        y_max: reach(),
        z_min: z - reach(),
        z_max: z + reach(),
        ..Chunk::around(x, z)
    }
}
