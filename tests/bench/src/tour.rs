//! Lighting over a continuous tour at 60 frames a second, on one thread.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use cellcity::Native;
use cellcity::city::City;
use cellcity::protocol::{Command, Done, Reply};
use cellcity::worker::{ANALYTIC_FROM_M, DEFAULT_CAPACITY, View};

use crate::node::{Node, Pass, Timing, tick};
use crate::timing::sum_of_best_laps;
use crate::{Subject, shares};

const FRAMES_PER_SECOND: f64 = 60.0;

pub fn run(Subject { city, trace, .. }: &Subject) -> Result<()> {
    let views: Vec<View> = trace.frames(FRAMES_PER_SECOND).map(|pose| pose.view()).collect();
    // From afar the same planes cull the same chunks, but none is lit. So the difference is all that
    // lighting brings with it: look-ups, the order of use, admissions, releases and copies.
    let from_afar: Vec<View> = views.iter().map(|&view| View { camera_x: 1e6, ..view }).collect();
    let (passes, expected) = passes(city, &views)?;
    let mut node = Node::start(city)?;

    let [javascript, whole, culling] = sum_of_best_laps(40, |_| {
        let javascript = node.baseline(&passes)?;
        ensure!(javascript.checksum == expected.checksum, "the bands differ");
        Ok([
            javascript.laps,
            play(city, &views, |_, _| Ok(()))?,
            play(city, &from_afar, |_, _| Ok(()))?,
        ])
    })?;

    let micros_a_frame = |time: f64| time / 1e3 / views.len() as f64;
    println!("{} frames in {} ticks; all bands equal", views.len(), passes.len());
    for (name, time) in [
        ("JavaScript, anew once a tick", javascript),
        ("native, lighting", whole - culling),
        ("native, whole frames", whole),
    ] {
        println!(
            "{name:29} {:7.2} us a frame {:5.1}x JavaScript",
            micros_a_frame(time),
            javascript / time
        );
    }
    Ok(())
}

/// The workers' time for the frames of each tick.
fn play(
    city: &City,
    views: &[View],
    mut visit: impl FnMut(&View, Done) -> Result<()>,
) -> Result<Vec<f64>> {
    let mut workers = Vec::new();
    for share in shares(DEFAULT_CAPACITY) {
        let mut worker = Native::new(DEFAULT_CAPACITY);
        let owned: Vec<u32> = city.owned_by(share.id, share.worker_count).collect();
        worker.run(&city.init(share.id, share.worker_count, share.capacity), ());
        for &id in &owned {
            worker.run(&city.table(id), ());
        }
        workers.push((worker, owned));
    }
    let mut laps: BTreeMap<u64, f64> = BTreeMap::new();
    for (frame, view) in (0..).zip(views) {
        for (worker, owned) in &mut workers {
            let Reply::Done(done) =
                worker.run(&Command::Jobs { frame, view: *view, jobs: owned.clone() }, ())
            else {
                bail!("frame {frame} was rejected");
            };
            *laps.entry(tick(view)).or_default() += done.us * 1e3;
            visit(view, done)?;
        }
    }
    Ok(laps.into_values().collect())
}

/// For each tick, the chunks that the workers lit in any of its frames, and the checksum of their bands.
fn passes(city: &City, views: &[View]) -> Result<(Vec<Pass>, Timing)> {
    let mut lit: BTreeMap<u64, BTreeMap<(bool, u32), Vec<u8>>> = BTreeMap::new();
    play(city, views, |view, done| {
        ensure!(
            done.telemetry.evict == 0 && done.telemetry.fallbacks == 0,
            "the tour does not fit 256 KiB"
        );
        for &[id, _, distance_m, offset] in done.jobs().iter().filter(|job| job[3] >= 0) {
            let bands = &done.bands[offset as usize..][..4 * city.buildings_of(id as u32).len()];
            let key = (f64::from(distance_m) >= ANALYTIC_FROM_M, id as u32);
            let first =
                lit.entry(tick(view)).or_default().entry(key).or_insert_with(|| bands.to_vec());
            ensure!(first == bands, "chunk {id} changed within a tick");
        }
        Ok(())
    })?;

    let mut expected = Timing::default();
    lit.values().flat_map(BTreeMap::values).for_each(|bands| expected.fold(bands));
    let pass = |(&tick, chunks): (&u64, &BTreeMap<(bool, u32), _>)| {
        let ids =
            |analytic| chunks.keys().filter(|key| key.0 == analytic).map(|key| key.1).collect();
        Pass { tick, detailed: ids(false), analytic: ids(true) }
    };
    Ok((lit.iter().map(pass).collect(), expected))
}
