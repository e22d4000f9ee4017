//! Lighting every window of the city anew.

use std::hint::black_box;

use anyhow::{Result, ensure};
use cellcity::Native;
use cellcity::city::City;
use cellcity::invoice::ChunkInvoice;
use cellcity::protocol::{Command, Reply};
use cellcity::worker::{Capacity, Chunk, DEFAULT_CAPACITY, Kernel, View};

use crate::node::{Node, Pass, Timing, tick};
use crate::timing::{best_of, nanoseconds};
use crate::{Subject, WORKERS};

/// Far more than any kernel steps across.
const SECONDS_APART: u32 = 100;

pub fn run(Subject { city, .. }: &Subject) -> Result<()> {
    let windows: u64 = city.owned_by(0, 1).map(|id| ChunkInvoice::of(city, id).window_bytes).sum();
    let mut node = Node::start(city)?;
    let workers = || (0..WORKERS).map(|_| Native::new(DEFAULT_CAPACITY));
    let mut vector: Vec<_> = workers().collect();
    let mut scalar: Vec<_> = workers().map(|worker| worker.with_kernel(Kernel::SCALAR)).collect();
    let loading = load_under_the_camera(city)?;
    native(&mut vector, &loading)?;
    native(&mut scalar, &loading)?;
    node.wasm(&loading)?;

    let mut bytes = vec![0u8; windows as usize];
    let [javascript, vector, scalar, wasm, floor] = best_of(1000, |round| {
        let time_s = f64::from(round * SECONDS_APART) + 0.55;
        let view = View { time_s, planes: View::OPEN_PLANES, camera_x: 0.0, camera_z: 0.0 };
        let batch = |id| {
            vec![Command::Jobs { frame: round, view, jobs: city.owned_by(id, WORKERS).collect() }]
        };
        let batches: Vec<_> = (0..WORKERS).map(batch).collect();
        let detailed = (0..WORKERS).flat_map(|id| city.owned_by(id, WORKERS)).collect();

        let javascript =
            node.baseline(&[Pass { tick: tick(&view), detailed, analytic: Vec::new() }])?;
        let ours =
            [native(&mut vector, &batches)?, native(&mut scalar, &batches)?, node.wasm(&batches)?];
        ensure!(
            ours.iter().all(|timing| timing.checksum == javascript.checksum),
            "the bands differ at {time_s} s"
        );
        let floor = nanoseconds(|| Ok(fill_and_sum(&mut bytes, round as u8)))?;
        Ok([
            javascript.nanoseconds(),
            ours[0].nanoseconds(),
            ours[1].nanoseconds(),
            ours[2].nanoseconds(),
            floor,
        ])
    })?;

    println!("{windows} windows; all bands equal");
    for (name, time) in [
        ("JavaScript", javascript),
        ("native, vector", vector),
        ("native, scalar", scalar),
        ("wasm, SIMD", wasm),
        ("fill and sum", floor),
    ] {
        println!(
            "{name:15} {:6.3} ns a window {:5.1}x JavaScript {:5.1}x fill and sum's time",
            time / windows as f64,
            javascript / time,
            time / floor
        );
    }
    Ok(())
}

/// Every chunk's centre is moved to the origin, so that one camera has them all in detail.
fn load_under_the_camera(city: &City) -> Result<Vec<Vec<Command>>> {
    let chunks = city
        .chunks()
        .iter()
        .map(|&chunk| Chunk { centre_x: 0.0, centre_z: 0.0, ..chunk })
        .collect();
    let city = City::new("", city.floor_height_m(), chunks, city.buildings().to_vec())?;
    let load = |id| {
        let tables = city.owned_by(id, WORKERS).map(|chunk_id| city.table(chunk_id));
        [city.init(id, WORKERS, Capacity::default())].into_iter().chain(tables).collect()
    };
    Ok((0..WORKERS).map(load).collect())
}

fn native(workers: &mut [Native], commands_by_worker: &[Vec<Command>]) -> Result<Timing> {
    let mut timing = Timing::default();
    for (worker, commands) in workers.iter_mut().zip(commands_by_worker) {
        for command in commands {
            if let Reply::Done(done) = worker.run(command, ()) {
                ensure!(
                    done.analytic == 0 && done.telemetry.evict == 0,
                    "the city does not fit six workers of 256 KiB"
                );
                timing.laps.push(done.us * 1e3);
                timing.fold(&done.bands);
            }
        }
    }
    Ok(timing)
}

/// The least that any lighting must do. Short 16-bit sums are what the compiler vectorises well.
fn fill_and_sum(bytes: &mut [u8], value: u8) -> u32 {
    let fill_and_sum_piece = |piece: &mut [u8]| {
        piece.fill(value);
        let short_sum =
            |run: &[u8]| run.iter().fold(0u16, |sum, &byte| sum.wrapping_add(byte.into()));
        black_box(&*piece).chunks(256).map(|run| u32::from(short_sum(run))).sum::<u32>()
    };
    bytes.chunks_mut(4096).map(fill_and_sum_piece).fold(0, u32::wrapping_add)
}
