//! How a scenario reaches a state that random steps would not. Each leaves the worker there, for
//! random steps to carry on from. Each goes as far as the port's limits allow, in few commands,
//! so that a failure has little to lose in shrinking.

use super::buildings::{self, LARGEST_BYTES};
use super::cities::{self, FLOOR_HEIGHTS_M};
use super::script::{Resizing, Script};
use crate::kit::model::PRESETS_KIB;
use crate::random::Rng;

/// No more of a larger memory is filled.
const MOST_FILLED_BYTES: u32 = 16 << 20;

/// A goal that would take more batches is left out, or it would be all that a default run does.
const MOST_BATCHES: u64 = 7000;

/// Sends every table at the largest capacity, and asks for all detail.
pub(super) fn fill(script: &mut Script) {
    script.start_at(script.limits.max_capacity.into());
    send_and_light_all(script);
}

fn send_and_light_all(script: &mut Script) {
    let mut ids = script.share.owned.clone();
    script.rng.shuffle(&mut ids);
    script.send_tables(&ids);
    script.rng.shuffle(&mut ids);
    script.light(&ids);
}

pub(super) fn crowd(script: &mut Script, entries: u32, id: u32) {
    script.share = cities::crowded(entries, id, script.limits, &mut script.rng);
    script.start_at(script.share.metadata_bytes());
    let mut declined = script.share.owned.clone();
    declined.retain(|&id| !script.share.buildings(id).is_empty());
    // That many misses in a batch, and then that many unavailable chunks.
    if let Some(past_8_bits) = declined.get(..257) {
        script.light(past_8_bits);
        script.send_tables(past_8_bits);
    }
    script.resize(script.limits.max_capacity.into());
    send_and_light_all(script);
}

pub(super) fn fit_each_capacity(script: &mut Script) {
    let largest = script.limits.max_capacity.min(MOST_FILLED_BYTES);
    let presets = PRESETS_KIB.iter().map(|kib| kib * 1024).filter(|&bytes| bytes < largest);
    let mut started = false;
    for capacity in presets.chain([largest]) {
        started |= fit(script, capacity.into()).is_some();
    }
    if !started {
        script.start();
    }
}

/// One small table lies beside chunks whose detail takes all the other bytes, and then one more.
/// Then they take its bytes too, and one more. `None` if the port could not hold such a city.
fn fit(script: &mut Script, capacity: u64) -> Option<()> {
    let per_table = script.limits.table_buildings as usize;
    let most_buildings = (capacity / LARGEST_BYTES + 3) as usize;
    let chunks = 1 + most_buildings.div_ceil((per_table > 0).then_some(per_table)?);
    let bytes = capacity.checked_sub(45 * chunks as u64 + 20).filter(|&bytes| bytes >= 100)?;
    if chunks > script.limits.chunk_slots as usize {
        return None;
    }

    // The same seed gives the same city each time, but for the two buildings that `extra` changes.
    let seed = script.rng.next_u64();
    let share_with = |extra: u64| {
        let mut rng = Rng::new(seed);
        let floor_height_m = rng.pick(&FLOOR_HEIGHTS_M);
        let mut tables = vec![vec![buildings::random(floor_height_m, false, &mut rng)]];
        let filling = buildings::costing(bytes, extra, floor_height_m, rng.clone());
        tables.extend(filling.chunks(per_table).map(<[_]>::to_vec));
        tables.resize(chunks, Vec::new());
        cities::clustered(tables, floor_height_m, 0, &mut rng)
    };
    script.share = share_with(0);
    script.start_at(capacity);
    let ids = script.share.owned.clone();
    let (small, filling) = ids.split_at(1);
    script.send_tables(&ids);
    script.light(filling);
    for extra in [1, 20, 21] {
        script.send_tables(small);
        let before = std::mem::replace(&mut script.share, share_with(extra));
        let mut changed = filling.to_vec();
        changed.retain(|&id| script.share.buildings(id) != before.buildings(id));
        script.send_tables(&changed);
        script.light(filling);
    }
    Some(())
}

/// Every job is a fallback. With n tables and n batches, n² of them take the fewest commands.
pub(super) fn update_often(script: &mut Script) {
    script.share = cities::uniform(260, (80, 72), script.limits, &mut script.rng);
    let ids = script.share.owned.clone();
    script.start_at(script.share.metadata_bytes() + 20 * ids.len() as u64);
    let mut resident = 0;
    for bits in [8, 12, 16] {
        let wanted = ids.len().min((1 << (bits / 2)) + 1).min(script.limits.batch_jobs as usize);
        let (goal, jobs) = (1u64 << bits, &ids[..wanted]);
        if goal > MOST_BATCHES * wanted as u64 {
            break;
        }
        script.send_tables(&jobs[resident..]);
        resident = wanted;
        while let left @ 1.. = (goal + 1).saturating_sub(script.partition().serials) {
            script.light(&jobs[..wanted.min(left as usize)]);
        }
        // Serials now lie on both sides of the goal, so one that wraps chooses the wrong victim.
        let capacity = script.partition().config.capacity.bytes;
        script.resize(script.partition().ls() - 1);
        script.resize(capacity.into());
        let mut evicted = jobs.to_vec();
        evicted.retain(|id| !script.partition().cache.contains_key(id));
        script.send_tables(&evicted);
        // Tables took some of the serials. A port that takes only empty ones has no fallbacks.
        while (1..=goal).contains(&script.partition().fallbacks) {
            script.light(jobs);
        }
    }
}

/// Tables take turns in too little room, with random steps between the turns.
pub(super) fn evict_often(script: &mut Script, goal: u64) {
    let most = 2 + script.rng.below(5);
    script.share = cities::uniform(most, (2, 4), script.limits, &mut script.rng);
    let (ids, metadata_bytes) = (script.share.owned.clone(), script.share.metadata_bytes());
    script.start_at(metadata_bytes);
    if ids.is_empty() || script.limits.table_buildings == 0 {
        return;
    }
    while script.partition().evictions <= goal {
        let tables = 1 + script.rng.below(ids.len() as u32 - 1);
        let capacity = metadata_bytes + u64::from(20 * tables + script.rng.below(20));
        script.resize(capacity);
        for &id in ids.iter().cycle().take(270) {
            script.send_tables(&[id]);
            // A lone chunk has no other to make room for.
            if ids.len() == 1 {
                script.resize(metadata_bytes);
                script.resize(capacity);
            }
        }
        script.steps(20, Resizing::Any);
    }
}
