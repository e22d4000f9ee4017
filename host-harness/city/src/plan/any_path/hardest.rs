//! A search for the path that keeps most detail cached at once. It need not find the best.

use std::f64::consts::TAU;

use cellcity_core::{ANALYTIC_FROM_M, RELEASE_BEYOND_M};

use super::discs::{Point, distance_m};
use super::owned::Owned;
use crate::random::Rng;

/// From one pose to the next, so that whatever the next admits was in range of the last.
pub const MAX_STEP_M: f64 = RELEASE_BEYOND_M - ANALYTIC_FROM_M;

const LOOP_POSES: u32 = 10;
const EXITS: u32 = 4;
const TRIALS_PER_CHUNK: usize = 50;
/// Bounds the search from one start, in jobs.
const MAX_JOBS: usize = 4_000_000;

/// A path in whole metres, and the most detail that it holds at any instant.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    pub points: Vec<Point>,
    pub detail_bytes: u64,
}

/// Starts from loops round each of `centres`, and keeps each random change that does no harm.
pub fn search(chunks: &[Owned<'_>], centres: &[Point], bound_bytes: u64) -> Walk {
    let (mut best, mut random) = (Walk::default(), Rng::new(0));
    for &centre in centres {
        let is_near =
            |chunk: &&Owned<'_>| distance_m(chunk.centre, centre) < 1.5 * RELEASE_BEYOND_M;
        let near: Vec<Owned<'_>> = chunks.iter().filter(is_near).copied().collect();
        for exit in 0..EXITS {
            if best.detail_bytes < bound_bytes {
                let start = loop_round(centre, TAU * f64::from(exit) / f64::from(EXITS));
                let points = improved(&near, start, &mut random);
                let detail_bytes = peak_detail_bytes(chunks, &points);
                if detail_bytes > best.detail_bytes {
                    best = Walk { points, detail_bytes };
                }
            }
        }
    }
    shortened(chunks, best)
}

/// A loop of this radius gathers the widest disc that it never has to release. The last step
/// leaves it, and so admits chunks before the jobs that release others.
fn loop_round(centre: Point, exit: f64) -> Vec<Point> {
    let radius_m = MAX_STEP_M / 2.0;
    let angle = |pose: u32| exit + TAU * f64::from(pose) / f64::from(LOOP_POSES);
    let poses = (1..=LOOP_POSES).map(|pose| moved(centre, angle(pose), radius_m));
    poses.chain([moved(centre, exit, radius_m + MAX_STEP_M - 2.0)]).collect()
}

fn moved([x, z]: Point, angle: f64, length_m: f64) -> Point {
    let (south, east) = libm::sincos(angle);
    [x + length_m * east, z + length_m * south].map(|m| m.round() + 0.0)
}

fn improved(chunks: &[Owned<'_>], mut points: Vec<Point>, random: &mut Rng) -> Vec<Point> {
    let trials =
        (TRIALS_PER_CHUNK * chunks.len()).min(MAX_JOBS / (1 + chunks.len() * points.len()));
    let mut bytes = peak_detail_bytes(chunks, &points);
    for _ in 0..trials {
        let index = random.index(points.len());
        let before = points[index];
        let longest_m = random.between(0.0, MAX_STEP_M);
        points[index] = moved(before, random.between(0.0, TAU), random.between(0.0, longest_m));
        match peak_detail_bytes(chunks, &points) {
            after if after >= bytes => bytes = after,
            _ => points[index] = before,
        }
    }
    points
}

fn shortened(chunks: &[Owned<'_>], mut walk: Walk) -> Walk {
    for index in (0..walk.points.len()).rev() {
        let mut points = walk.points.clone();
        points.remove(index);
        let detail_bytes = peak_detail_bytes(chunks, &points);
        if detail_bytes >= walk.detail_bytes {
            walk = Walk { points, detail_bytes };
        }
    }
    walk
}

/// What a worker with room for everything holds, job by job. A path with too long a step gets 0.
fn peak_detail_bytes(chunks: &[Owned<'_>], points: &[Point]) -> u64 {
    if points.array_windows().any(|&[from, to]| distance_m(from, to) > MAX_STEP_M) {
        return 0;
    }
    let mut cached = vec![false; chunks.len()];
    let (mut bytes, mut peak) = (0, 0);
    for &point in points {
        for (chunk, cached) in chunks.iter().zip(&mut cached) {
            let distance_m = distance_m(chunk.centre, point);
            if *cached && distance_m > RELEASE_BEYOND_M {
                (*cached, bytes) = (false, bytes - chunk.detail_bytes);
            } else if !*cached && distance_m < ANALYTIC_FROM_M {
                (*cached, bytes) = (true, bytes + chunk.detail_bytes);
                peak = peak.max(bytes);
            }
        }
    }
    peak
}
