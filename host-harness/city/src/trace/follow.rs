//! Following a route between its points.
//!
//! A plan needs every pose at which a worker's memory changes, and no others. So the way is walked in
//! fine steps, and a pose is kept only if a worker with room for everything would act on it.

use cellcity_core::{ANALYTIC_FROM_M, Chunk, NO_UPDATE_FROM_M, RELEASE_BEYOND_M};

use super::frames::between;
use super::{Pose, Trace, distance_m};
use crate::city::City;

const STEP_M: f64 = 0.25;
const STEP_DEG: f64 = 0.1;

/// What a worker with room for everything holds of a chunk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Held {
    Nothing,
    Table,
    Detail,
}

struct Follower<'a> {
    chunks: &'a [Chunk],
    held: Vec<Held>,
    poses: Vec<Pose>,
}

impl Trace {
    /// A route with the poses that matter between its points. Any other trace stays as it is.
    pub(crate) fn followed(&self, city: &City) -> Self {
        if !self.is_route {
            return self.clone();
        }
        let chunks = city.chunks();
        let all: Vec<usize> = (0..chunks.len()).collect();
        let held = vec![Held::Nothing; chunks.len()];
        let (mut follower, mut cuts) = (Follower { chunks, held, poses: Vec::new() }, Vec::new());
        for line in self.lines() {
            cuts.extend((!follower.poses.is_empty()).then_some(follower.poses.len()));
            for (index, from) in line.iter().enumerate() {
                follower.visit(from, &all);
                follower.poses.push(*from);
                if let Some(to) = line.get(index + 1) {
                    follower.travel(*from, self.arriving(from, to), &all);
                }
            }
        }
        Self { poses: follower.poses, cuts, ..self.clone() }
    }
}

impl Follower<'_> {
    /// Halves the way down to single steps, passing over the parts where no chunk can change.
    fn travel(&mut self, from: Pose, to: Pose, candidates: &[usize]) {
        let [east, up, south] = [0, 1, 2].map(|axis| to.position[axis] - from.position[axis]);
        let length_m = libm::hypot(libm::hypot(east, south), up);
        let can_change = |&index: &usize| {
            let distance_m = distance_m(&self.chunks[index], from.position);
            match self.held[index] {
                Held::Nothing => distance_m - length_m < NO_UPDATE_FROM_M,
                Held::Table => distance_m - length_m < ANALYTIC_FROM_M,
                Held::Detail => distance_m + length_m > RELEASE_BEYOND_M,
            }
        };
        let candidates: Vec<usize> = candidates.iter().copied().filter(can_change).collect();
        if candidates.is_empty() {
            return;
        }
        let turn_deg = from.look.zip(to.look).map_or(0.0, |(from, to)| {
            from.turn_deg(to).abs().max((to.pitch_deg - from.pitch_deg).abs())
        });
        if length_m > STEP_M || turn_deg > STEP_DEG {
            let middle = between(&from, &to, 0.5);
            self.travel(from, middle, &candidates);
            self.travel(middle, to, &candidates);
        } else if self.visit(&to, &candidates) {
            self.poses.push(to);
        }
    }

    /// Returns whether the pose changed what is held.
    fn visit(&mut self, pose: &Pose, candidates: &[usize]) -> bool {
        let mut has_changed = false;
        for &index in candidates {
            let (chunk, held) = (&self.chunks[index], self.held[index]);
            self.held[index] = match distance_m(chunk, pose.position) {
                far_m if far_m > RELEASE_BEYOND_M => held.min(Held::Table),
                ..ANALYTIC_FROM_M if pose.sees(chunk) => Held::Detail,
                ..NO_UPDATE_FROM_M if pose.sees(chunk) => held.max(Held::Table),
                _ => held,
            };
            has_changed |= self.held[index] != held;
        }
        has_changed
    }
}
