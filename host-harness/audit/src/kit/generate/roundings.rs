//! Numbers at which a result turns on the last bit, for each formula of the contract.
//!
//! Most are pairs of neighbouring floats that the model puts on different sides of a threshold. A
//! formula that rounds in any other way moves some thresholds, and so gets one of a pair wrong.

use cellcity_core::{Chunk, View};

use super::buildings;
use super::script::Script;
use super::share::{Share, most_owned};
use crate::building::Building;
use crate::kit::model::{columns, distance_m, floors, hides};
use crate::random::Rng;

/// Every run tries the same numbers, so no seed is luckier than another.
const SEED: u64 = 1;
/// How many places are tried on each threshold of distance, plane and tick.
const PLACES: usize = 16;
/// A port that takes few buildings at a time gets only this many tables of each list.
const MOST_TABLES: usize = 8;
const OPEN: View = View { time_s: 0.0, planes: View::OPEN_PLANES, camera_x: 0.0, camera_z: 0.0 };

pub(super) fn try_each(script: &mut Script) {
    if most_owned(script.limits) == 0 {
        return script.start();
    }
    script.rng = Rng::new(SEED);
    distances(script);
    planes(script);
    order_of_sums(script);
    floors_and_columns(script);
    ticks(script);
}

/// The last value for which `holds`, on the way from `from` to `to`, and the next one.
fn edge(mut from: f64, mut to: f64, holds: impl Fn(f64) -> bool) -> [f64; 2] {
    debug_assert!(holds(from) && !holds(to));
    loop {
        let middle = from.midpoint(to);
        if middle == from || middle == to {
            return [from, to];
        }
        *(if holds(middle) { &mut from } else { &mut to }) = middle;
    }
}

fn edge_f32(from: f64, to: f64, holds: impl Fn(f32) -> bool) -> [f32; 2] {
    edge(from, to, |value| holds(value as f32)).map(|value| value as f32)
}

/// Starts a city of one chunk, with as many of these buildings as the port takes.
fn start(script: &mut Script, chunk: Chunk, floor_height_m: f64, buildings: &[Building]) {
    let table = buildings[..buildings.len().min(script.limits.table_buildings as usize)].to_vec();
    let chunk = Chunk { building_count: table.len() as u32, ..chunk };
    script.share = Share::generated(vec![chunk], vec![table], floor_height_m, (0, 1), false);
    script.start_at(script.limits.max_capacity.into());
    script.send_tables(&[0]);
}

/// How many buildings of this many windows one table can have, with room for their detail.
fn most_buildings(script: &Script, windows: u32) -> usize {
    let room = (script.limits.max_capacity - 45) / (20 + 8 + 4 + windows);
    room.min(script.limits.table_buildings).max(1) as usize
}

fn distances(script: &mut Script) {
    let (chunk, house) =
        (Chunk::around(123.4, -56.7), buildings::sized(1, 4, 3.1, &mut script.rng));
    start(script, chunk, 3.1, &[house]);
    // Detail is released strictly beyond 1,150 m, which is from the next float on.
    for threshold_m in [560.0, 1050.0, 1150_f64.next_up()] {
        for _ in 0..PLACES {
            let camera_z = threshold_m * script.rng.between(0.3, 0.8);
            let from = |camera_x| View { camera_x, camera_z, ..OPEN };
            if threshold_m > 1150.0 {
                // It needs detail to release.
                script.look(&[0], OPEN);
            }
            for camera_x in edge(0.0, -2000.0, |x| distance_m(&chunk, &from(x)) < threshold_m) {
                script.look(&[0], from(camera_x));
            }
        }
    }
}

fn look_through(script: &mut Script, plane: [f32; 4]) {
    let mut view = OPEN;
    view.planes[script.rng.index(6)] = plane;
    script.look(&[0], view);
}

fn planes(script: &mut Script) {
    let chunk = Chunk { y_min: -3.3, y_max: 77.7, ..Chunk::around(123.4, -256.7) };
    start(script, chunk, 3.1, &[]);
    for _ in 0..PLACES {
        let [a, b, c] = [(); 3].map(|()| script.rng.between(-1.0, 1.0) as f32);
        for d in edge_f32(-1000.0, 1000.0, |d| hides(&[a, b, c, d], &chunk)) {
            look_through(script, [a, b, c, d]);
        }
    }
}

/// Two large terms cancel, and a small one survives only if it is added after both. Which do
/// survive, of all the ways to place the three, tells each order of adding from every other.
fn order_of_sums(script: &mut Script) {
    // The small term is also within any tolerance that a worker might allow itself.
    let (large, small) = (1e-13, -1e-30);
    let corner = Chunk { x_min: 1.0, y_min: 1.0, z_min: 1.0, ..Chunk::around(1.0, 1.0) };
    let point = Chunk { x_max: 1.0, y_max: 1.0, z_max: 1.0, ..corner };
    start(script, point, 3.1, &[]);
    for (first, second) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
        for third in (0..4).filter(|&third| third != first && third != second) {
            let mut plane = [0.0; 4];
            (plane[first], plane[second], plane[third]) = (large, -large, small);
            look_through(script, plane);
        }
    }
    // A corner that is found from the box's middle and half its size is lost here.
    start(script, Chunk { x_min: -1e20, ..point }, 3.1, &[]);
    look_through(script, [1.0, 0.0, 0.0, -1.0]);
}

/// Only a table's whole price shows, so each table keeps to one side of the halves, where two
/// errors cannot cancel.
fn floors_and_columns(script: &mut Script) {
    let house = buildings::sized(0, 0, 3.1, &mut script.rng);
    // At 49/16 m a height can be an exact half of floors, and its reciprocal falls short of that.
    for floor_height_m in [3.1, 49.0 / 16.0, f64::next_up(49.0 / 16.0)] {
        let heights_m =
            (1..80).map(|most| edge_f32(0.0, 1e3, |m| floors(m, floor_height_m) <= most));
        let pairs = heights_m.map(|pair| pair.map(|height_m| Building { height_m, ..house }));
        price_each_side(script, floor_height_m, &pairs.collect::<Vec<_>>());
    }
    let radii_m = (4..72).map(|most| edge_f32(0.0, 1e3, |m| columns(m) <= most));
    let pairs = radii_m.map(|pair| pair.map(|radius_m| Building { radius_m, ..house }));
    price_each_side(script, 3.1, &pairs.collect::<Vec<_>>());
}

fn price_each_side(script: &mut Script, floor_height_m: f64, pairs: &[[Building; 2]]) {
    for pairs in pairs.chunks(most_buildings(script, 80 * 4)).take(MOST_TABLES) {
        for side in 0..2 {
            let table: Vec<_> = pairs.iter().map(|pair| pair[side]).collect();
            start(script, Chunk::around(0.0, 0.0), floor_height_m, &table);
            script.look(&[0], OPEN);
        }
    }
}

/// The first and last instant of a tick must give the same bands. There are enough windows for
/// some to switch at any tick, in quarters so small that one window changes a band.
fn ticks(script: &mut Script) {
    let count = most_buildings(script, 4 * 32).min(100);
    let table: Vec<_> = (0..count).map(|_| buildings::sized(4, 32, 3.1, &mut script.rng)).collect();
    start(script, Chunk::around(0.0, 0.0), 3.1, &table);
    let turn_of = |tick: f64| edge(0.0, 1e12, |time_s| (time_s * 10.0).floor() < tick);
    for place in 0..PLACES {
        let tick = f64::from(1 + script.rng.below(16 << place));
        for time_s in [turn_of(tick)[1], turn_of(tick + 1.0)[0]] {
            script.look(&[0], View { time_s, ..OPEN });
        }
    }
}
