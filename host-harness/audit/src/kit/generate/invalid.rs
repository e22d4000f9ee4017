//! Turns a valid command into an invalid one, in each way that the contract lists.

use cellcity_core::{Capacity, Chunk, Config, View};

use super::share::Share;
use crate::Limits;
use crate::protocol::Command;
use crate::random::Rng;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

/// Now and then the result is still valid, so the model must be asked.
pub(super) fn invalidate(command: &mut Command, share: &Share, limits: Limits, rng: &mut Rng) {
    match command {
        Command::Init { config, chunks } => {
            let mut changed = chunks.to_vec();
            let index = rng.index(changed.len());
            match changed.get_mut(index) {
                Some(target) if rng.one_in(2) => chunk(target, rng),
                _ => settings(config, share, limits, rng),
            }
            *chunks = changed.into();
        }
        Command::Table { chunk_id, floats, bytes } => {
            let (index, buildings) = (rng.index(floats.len()), floats.len() / 4);
            let has_room = buildings < limits.table_buildings as usize;
            let longer = floats.len() + if has_room { rng.pick(&[1, 4]) } else { 0 };
            let length = rng.pick(&[longer, longer, index, 4 * buildings.saturating_sub(1)]);
            match rng.below(7) {
                0 if buildings > 0 => floats[index] = rng.pick(&NOT_FINITE),
                1 | 2 if buildings > 0 => floats[index | 2] = rng.pick(&[-1.0, -1e-45]),
                3 => floats.resize(length, 1.0),
                4 => bytes.resize(length, 1),
                5 => {
                    floats.resize(length, 1.0);
                    bytes.resize(length, 1);
                }
                _ => *chunk_id = foreign_id(share, rng),
            }
        }
        Command::Configure(target) => *target = capacity(share, limits, rng),
        Command::Jobs { view: target, jobs, .. } => {
            if rng.one_in(2) {
                view(target, rng);
            } else {
                jobs.truncate((limits.batch_jobs as usize).saturating_sub(1));
                let repeats = !jobs.is_empty() && rng.one_in(2);
                let id = if repeats { rng.pick(jobs) } else { foreign_id(share, rng) };
                jobs.insert(rng.index(jobs.len() + 1), id);
            }
        }
        Command::Inspect => {}
    }
}

fn settings(config: &mut Config, share: &Share, limits: Limits, rng: &mut Rng) {
    match rng.below(6) {
        0 => config.id = rng.pick(&[config.worker_count, u32::MAX]),
        1 => config.worker_count = 0,
        2 => config.floor_height_m = rng.pick(&[0.0, -0.0, -3.1]),
        3 => config.floor_height_m = rng.pick(&NOT_FINITE).into(),
        _ => config.capacity = capacity(share, limits, rng),
    }
}

fn chunk(chunk: &mut Chunk, rng: &mut Rng) {
    let Chunk { centre_x, centre_z, x_min, x_max, y_min, y_max, z_min, z_max, .. } = chunk;
    let coordinates = [x_min, x_max, y_min, y_max, z_min, z_max, centre_x, centre_z];
    match rng.below(5) {
        0 | 1 => *coordinates[rng.index(8)] = rng.pick(&NOT_FINITE),
        2 | 3 => {
            let min = 2 * rng.index(3);
            *coordinates[min] = coordinates[min + 1].next_up();
        }
        _ => {
            chunk.building_count = chunk.building_count.max(1);
            chunk.first_building = chunk.building_count.wrapping_neg();
        }
    }
}

fn capacity(share: &Share, limits: Limits, rng: &mut Rng) -> Capacity {
    let metadata_bytes = share.metadata_bytes() as u32;
    if rng.one_in(2) {
        Capacity { bytes: rng.pick(&[0, metadata_bytes.saturating_sub(1)]), any: true }
    } else {
        let bytes = rng.pick(&[metadata_bytes, 8, 4096, 8191, 8193, 40 * 1024]);
        Capacity { bytes: bytes.min(limits.max_capacity), any: false }
    }
}

fn view(view: &mut View, rng: &mut Rng) {
    let not_finite = rng.pick(&NOT_FINITE);
    match rng.below(6) {
        0 => view.time_s = rng.pick(&[-5e-324, -1.0, 1e12_f64.next_up()]),
        1 => view.time_s = not_finite.into(),
        2 => view.camera_x = not_finite.into(),
        3 => view.camera_z = not_finite.into(),
        _ => view.planes[rng.index(6)][rng.index(4)] = not_finite,
    }
}

/// Unknown or another worker's. Some are an owned id in their low 16 bits.
fn foreign_id(share: &Share, rng: &mut Rng) -> u32 {
    let (known, own) = (share.chunks.len() as u32, share.worker_id);
    let any_known = rng.below(known);
    let next_own = own + share.owned.len() as u32 * share.worker_count;
    rng.pick(&[any_known, any_known, own + 1, known, next_own, own + (1 << 16), u32::MAX])
}
