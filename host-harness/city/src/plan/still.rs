//! Whether a camera that stopped would evict and reload for ever.

use std::collections::HashSet;

use cellcity_core::{ANALYTIC_FROM_M, Entry};
use serde::Serialize;

use crate::Native;
use crate::city::City;
use crate::invoice::ChunkInvoice;
use crate::protocol::{Command, Done, Reply};
use crate::replay::wants_light;

/// Consecutive poses, at each of which a camera that stopped would evict and reload for ever.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Thrashing {
    /// The first and the last pose, counted from 0.
    pub poses: [usize; 2],
    /// Their times, in seconds.
    pub times: [f64; 2],
    /// The most that one of these views needs, with the metadata and any part that cannot fit.
    pub needs_bytes: u64,
}

impl Thrashing {
    pub(super) fn extend(stretches: &mut Vec<Self>, pose: usize, time_s: f64, needs_bytes: u64) {
        match stretches.last_mut() {
            Some(last) if last.poses[1] + 1 == pose => {
                (last.poses[1], last.times[1]) = (pose, time_s);
                last.needs_bytes = last.needs_bytes.max(needs_bytes);
            }
            _ => stretches.push(Self { poses: [pose; 2], times: [time_s; 2], needs_bytes }),
        }
    }

    pub(super) fn pose_count(&self) -> usize {
        self.poses[1] - self.poses[0] + 1
    }
}

/// A replay that is halted after a batch over all owned chunks.
pub struct Stop<'a> {
    pub city: &'a City,
    pub invoices: &'a [ChunkInvoice],
    pub batch: &'a Command,
    pub done: &'a Done,
}

impl Stop<'_> {
    /// All that the view asks for, whether or not it can fit.
    pub fn view_bytes(&self) -> u64 {
        let lit = self.invoices.iter().zip(self.done.jobs()).filter(|(_, job)| wants_light(job));
        let bytes = lit.map(|(chunk, &[_, _, distance_m, _])| {
            let is_near = f64::from(distance_m) < ANALYTIC_FROM_M;
            chunk.table_bytes + if is_near { chunk.detail_bytes() } else { 0 }
        });
        u64::from(self.done.telemetry.metadata_bytes) + bytes.sum::<u64>()
    }

    /// The bytes that the view keeps in use, if repeating the batch would never stop evicting.
    /// It leaves the worker as it was.
    pub fn thrashes(&self, worker: &mut Native) -> Option<u64> {
        let capacity = u64::from(self.done.telemetry.capacity);
        let metadata_bytes = u64::from(self.done.telemetry.metadata_bytes);
        let cached = entries(worker);
        // Between 560 and 1,050 m cached detail is not needed, but its entry stays in use.
        let (mut needed, mut lingering) = (metadata_bytes, 0);
        for (chunk, job @ &[_, _, distance_m, _]) in self.invoices.iter().zip(self.done.jobs()) {
            let fits = |bytes: u64| metadata_bytes + bytes <= capacity;
            let distance_m = f64::from(distance_m);
            if !wants_light(job) || !fits(chunk.table_bytes) {
                continue;
            }
            needed += chunk.table_bytes;
            let entry = cached.binary_search_by_key(&chunk.id, |entry| entry.id);
            if distance_m < ANALYTIC_FROM_M && fits(chunk.table_bytes + chunk.detail_bytes()) {
                needed += chunk.detail_bytes();
            } else if entry.is_ok_and(|index| cached[index].detailed) {
                lingering += chunk.detail_bytes();
            }
        }

        if needed > capacity {
            return Some(self.view_bytes());
        }
        // Whether lingering detail is ever the victim depends on the order of use, so try it.
        let in_use = needed + lingering;
        (in_use > capacity && self.never_settles(worker.clone()))
            .then(|| in_use.max(self.view_bytes()))
    }

    /// The cache has finitely many states, so it comes back to one. It has settled if nothing was
    /// evicted on the way.
    fn never_settles(&self, mut worker: Native) -> bool {
        let (mut seen, mut done) = (HashSet::new(), self.done.clone());
        loop {
            let evicted_before = done.telemetry.evict;
            for &id in &done.misses {
                worker.run(&self.city.table(id), ());
            }
            let Reply::Done(next) = worker.run(self.batch, ()) else { return false };
            done = next;
            if done.misses.is_empty() && done.telemetry.evict == evicted_before {
                return false;
            }
            let mut order = entries(&mut worker);
            order.sort_by_key(|entry| entry.serial);
            let order: Vec<_> = order.iter().map(|entry| (entry.id, entry.detailed)).collect();
            if !seen.insert((order, done.misses.clone())) {
                return true;
            }
        }
    }
}

fn entries(worker: &mut Native) -> Vec<Entry> {
    match worker.run(&Command::Inspect, ()) {
        Reply::Inspected { entries, .. } => entries,
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use cellcity_core::Capacity;

    use super::*;
    use crate::plan::{Limits, Plan};
    use crate::replay::{Share, replay};
    use crate::trace::Trace;

    /// Really stops at each pose, and compares a long wait with a longer one.
    #[test]
    fn the_listed_poses_are_those_where_a_stopped_camera_keeps_evicting() {
        let city = City::synthetic();
        let tour = Trace::standard(&city);
        let trace =
            Trace::new("", tour.poses().iter().skip(8).step_by(2).take(14).copied().collect());
        let traces = std::slice::from_ref(&trace);
        let (mut listed, mut settled) = (0, 0);
        for (id, kib) in [(0, 8), (1, 16), (2, 32), (3, 48)] {
            let share = Share { id, worker_count: 6, capacity: Capacity::preset(kib * 1024) };
            let plan = Plan::for_paths(
                &city,
                traces,
                6,
                &[id],
                Limits::default(),
                Some(share.capacity),
                |_, _| {},
            );
            let thrashing = &plan.unwrap().budget.workers[0].thrashing;
            for (pose, view) in trace.views().enumerate() {
                let evictions = |wait: usize| {
                    let views = trace.views().take(pose).chain(std::iter::repeat_n(view, wait));
                    replay(Native::new(kib * 1024), &city, share, views).unwrap().telemetry.evict
                };
                let is_listed = thrashing.iter().any(|t| (t.poses[0]..=t.poses[1]).contains(&pose));
                assert_eq!(is_listed, evictions(22) > evictions(20), "worker {id}, pose {pose}");
                *if is_listed { &mut listed } else { &mut settled } += 1;
            }
        }
        assert!(listed > 5 && settled > 5, "{listed} and {settled}");
    }
}
