//! Turns a valid command into an invalid one, in each way that the contract lists.

use cellcity_core::{Capacity, Chunk, Config, View};

use super::dice::Dice;
use super::town::Town;
use crate::Limits;
use crate::protocol::Command;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

/// Now and then the result is still valid, which does no harm: the model is the judge.
pub(super) fn spoil(command: &mut Command, town: &Town, limits: Limits, dice: &mut Dice) {
    match command {
        Command::Init { config, chunks } => {
            let mut spoiled = chunks.to_vec();
            let index = dice.index(spoiled.len());
            match spoiled.get_mut(index) {
                Some(target) if dice.one_in(2) => chunk(target, dice),
                _ => settings(config, town, limits, dice),
            }
            *chunks = spoiled.into();
        }
        Command::Table { chunk_id, floats, bytes } => {
            let (index, buildings) = (dice.index(floats.len()), floats.len() / 4);
            let has_room = buildings < limits.table_buildings as usize;
            let longer = floats.len() + if has_room { dice.pick(&[1, 4]) } else { 0 };
            let length = dice.pick(&[longer, longer, index, 4 * buildings.saturating_sub(1)]);
            match dice.below(7) {
                0 if buildings > 0 => floats[index] = dice.pick(&NOT_FINITE),
                1 | 2 if buildings > 0 => floats[index | 2] = dice.pick(&[-1.0, -1e-45]),
                3 => floats.resize(length, 1.0),
                4 => bytes.resize(length, 1),
                5 => {
                    floats.resize(length, 1.0);
                    bytes.resize(length, 1);
                }
                _ => *chunk_id = foreign_id(town, dice),
            }
        }
        Command::Configure(target) => *target = capacity(town, limits, dice),
        Command::Jobs { view: target, jobs, .. } => {
            if dice.one_in(2) {
                view(target, dice);
            } else {
                jobs.truncate((limits.batch_jobs as usize).saturating_sub(1));
                let repeats = !jobs.is_empty() && dice.one_in(2);
                let id = if repeats { dice.pick(jobs) } else { foreign_id(town, dice) };
                jobs.insert(dice.index(jobs.len() + 1), id);
            }
        }
        Command::Inspect => {}
    }
}

fn settings(config: &mut Config, town: &Town, limits: Limits, dice: &mut Dice) {
    match dice.below(6) {
        0 => config.id = dice.pick(&[config.worker_count, u32::MAX]),
        1 => config.worker_count = 0,
        2 => config.floor_height_m = dice.pick(&[0.0, -0.0, -3.1]),
        3 => config.floor_height_m = dice.pick(&NOT_FINITE).into(),
        _ => config.capacity = capacity(town, limits, dice),
    }
}

fn chunk(chunk: &mut Chunk, dice: &mut Dice) {
    let Chunk { centre_x, centre_z, x_min, x_max, y_min, y_max, z_min, z_max, .. } = chunk;
    let coordinates = [x_min, x_max, y_min, y_max, z_min, z_max, centre_x, centre_z];
    match dice.below(5) {
        0 | 1 => *coordinates[dice.index(8)] = dice.pick(&NOT_FINITE),
        2 | 3 => {
            let min = 2 * dice.index(3);
            *coordinates[min] = coordinates[min + 1].next_up();
        }
        _ => {
            chunk.building_count = chunk.building_count.max(1);
            chunk.first_building = chunk.building_count.wrapping_neg();
        }
    }
}

fn capacity(town: &Town, limits: Limits, dice: &mut Dice) -> Capacity {
    let metadata_bytes = 45 * town.owned.len() as u32;
    if dice.one_in(2) {
        Capacity { bytes: dice.pick(&[0, metadata_bytes.saturating_sub(1)]), any: true }
    } else {
        let bytes = dice.pick(&[metadata_bytes, 8, 4096, 8191, 8193, 40 * 1024]);
        Capacity { bytes: bytes.min(limits.max_capacity), any: false }
    }
}

fn view(view: &mut View, dice: &mut Dice) {
    let not_finite = dice.pick(&NOT_FINITE);
    match dice.below(6) {
        0 => view.time_s = dice.pick(&[-5e-324, -1.0, 1e12_f64.next_up()]),
        1 => view.time_s = not_finite.into(),
        2 => view.camera_x = not_finite.into(),
        3 => view.camera_z = not_finite.into(),
        _ => view.planes[dice.index(6)][dice.index(4)] = not_finite,
    }
}

/// Unknown or another worker's. Some are an owned id in their low 16 bits.
fn foreign_id(town: &Town, dice: &mut Dice) -> u32 {
    let (known, own) = (town.chunks.len() as u32, town.worker_id);
    let any_known = dice.below(known);
    let next_own = own + town.owned.len() as u32 * town.worker_count;
    dice.pick(&[any_known, any_known, own + 1, known, next_own, own + (1 << 16), u32::MAX])
}
