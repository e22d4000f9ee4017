//! How much memory each worker needs for given paths, and what breaks below that.

use cellcity_core::{Capacity, DEFAULT_CAPACITY, PRESETS, off_arena_bytes};
use rayon::prelude::*;
use serde::Serialize;

use super::budget::Budget;
use super::chunk_size::Widest;
use super::limits::{Counter, Limits};
use super::one_path::{Path, PathPlan, smallest_preset};
use super::replays::Replayer;
use crate::Error;
use crate::city::City;
use crate::invoice::WorkerInvoice;
use crate::replay::Summary;
use crate::sweep::{Meter, Row};
use crate::trace::Trace;

/// The memory that one city and one or more paths call for. RAM is arenas plus off-arena state.
///
/// Each path is replayed afresh, and must meet the limits by itself. A worker's figures are those
/// of the path that is worst for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    /// What each worker was allowed.
    pub limits: Limits,
    /// How many workers share the city.
    pub worker_count: u32,
    /// The workers that were asked about.
    pub workers: Vec<WorkerPlan>,
    /// The smallest preset at which all of them meet the limits.
    pub smallest_preset: Option<u32>,
    /// Their RAM when each has its exact bytes.
    pub exact_ram_bytes: Option<u64>,
    /// Their RAM when each has its own smallest preset.
    pub preset_ram_bytes: Option<u64>,
    /// Their RAM when all have [`smallest_preset`](Self::smallest_preset).
    pub uniform_ram_bytes: Option<u64>,
    /// A close look at one capacity.
    pub budget: Budget,
    /// Each path by itself.
    pub paths: Vec<PathPlan>,
    /// Whether the budget's capacity was asked about.
    #[serde(skip)]
    pub(crate) is_gate: bool,
    #[serde(skip)]
    pub(super) widest_chunk: Option<Widest>,
    /// Of several paths, each counter and the peak are the highest of any.
    #[serde(skip)]
    pub(crate) sweep: Vec<Row>,
    #[serde(skip)]
    traces: Vec<Trace>,
}

/// One worker's part of a [`Plan`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorkerPlan {
    /// The worker's id.
    pub id: u32,
    /// How many chunks it owns.
    pub chunks: u64,
    /// The least capacity with no eviction, no fallback and no table refused. `None` if the worker
    /// owns more chunks than the host has slots for.
    pub exact_bytes: Option<u32>,
    /// The index of the path that takes those bytes.
    pub exact_path: usize,
    /// Its bytes with everything cached, which is enough for any path.
    pub upper_bound: u64,
    /// What it keeps outside the arena, with a slot for each chunk.
    pub off_arena_bytes: u64,
    /// The smallest preset at which it meets the limits.
    pub smallest_preset: Option<u32>,
    /// Larger presets at which it breaks them again.
    pub larger_presets_that_fail: Vec<u32>,
    /// Each step up from one preset to the next that raises a counter.
    pub worse_with_more: Vec<Setback>,
}

/// A counter that more memory makes worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Setback {
    /// Which counter.
    pub counter: Counter,
    /// A preset, and the next larger one.
    pub capacities: [u32; 2],
    /// The counter at each.
    pub counts: [u64; 2],
}

impl Plan {
    /// Plans for the workers in `ids`, of `worker_count`, the budget that suits every one of `traces`.
    /// A route that was read in degrees, or without times, is followed between its points.
    ///
    /// Without a `budget` it looks closely at the preset just below the smallest that will do. Now and
    /// then it tells `progress` how much is done, and of what total.
    ///
    /// # Errors
    /// As [`sweep`](crate::sweep::sweep).
    ///
    /// # Panics
    /// If there is no trace.
    pub fn for_paths(
        city: &City,
        traces: &[Trace],
        worker_count: u32,
        ids: &[u32],
        limits: Limits,
        budget: Option<Capacity>,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Self, Error> {
        assert!(!traces.is_empty(), "a plan needs a path");
        let traces: Vec<Trace> = traces.par_iter().map(|trace| trace.followed(city)).collect();
        let poses: usize = traces.iter().map(|trace| trace.poses().len()).sum();
        let meter = Meter::new(PRESETS.len() * ids.len() * poses, &progress);
        let path = |(index, trace)| {
            Path::new(Replayer { city, trace, worker_count, meter: &meter }, index, ids)
        };
        let paths: Vec<Path<'_>> =
            traces.par_iter().enumerate().map(path).collect::<Result<_, _>>()?;
        let budgets_at = |capacity: Capacity| {
            let budgets = paths.par_iter().map(|path| path.budget(capacity, limits));
            budgets.collect::<Result<Vec<_>, Error>>()
        };

        // The close look is a replay that the sweep need not repeat, so it comes first, at the
        // capacity that the strictest limits would choose.
        let neediest = paths.iter().try_fold(0, |most, path| Some(path.exact_bytes()?.max(most)));
        let roomy_preset = neediest.and_then(|bytes| PRESETS.into_iter().find(|&p| p >= bytes));
        let expected = budget.unwrap_or(just_below(roomy_preset));
        meter.revise_total(paths.iter().map(|path| path.poses_to_replay(expected.bytes)).sum());
        let mut budgets = budgets_at(expected)?;
        let sweeps = paths.par_iter().zip(&budgets).map(|(path, budget)| path.sweep(budget));
        let sweeps = sweeps.collect::<Result<Vec<_>, Error>>()?;
        let sweep = sweeps.iter().cloned().reduce(worst_counters).unwrap_or_default();

        let smallest_preset = smallest_preset(&sweep, limits);
        let capacity = budget.unwrap_or(just_below(smallest_preset));
        if capacity != expected {
            meter.revise_total(ids.len() * poses);
            budgets = budgets_at(capacity)?;
        }

        let worker = |(slot, &id): (usize, &u32)| {
            let exact = paths.iter().map(|path| (path.index, path.roomy[slot].exact_bytes()));
            let exact = exact.rev().max_by_key(|&(_, bytes)| bytes.unwrap_or(u32::MAX));
            let invoice = WorkerInvoice::of(city, id, worker_count);
            WorkerPlan::new(&invoice, exact.unwrap_or_default(), &sweep, limits)
        };
        let workers: Vec<WorkerPlan> = ids.iter().enumerate().map(worker).collect();
        let ram = |arena: &dyn Fn(&WorkerPlan) -> Option<u32>| {
            workers.iter().map(|w| Some(u64::from(arena(w)?) + w.off_arena_bytes)).sum()
        };
        let paths = paths.iter().zip(&sweeps).zip(&budgets);
        let paths = paths.map(|((path, sweep), budget)| path.plan(sweep, budget, limits)).collect();
        Ok(Self {
            limits,
            worker_count,
            smallest_preset,
            exact_ram_bytes: ram(&|worker| worker.exact_bytes),
            preset_ram_bytes: ram(&|worker| worker.smallest_preset),
            uniform_ram_bytes: ram(&|_| smallest_preset),
            paths,
            budget: Budget::new(city, worker_count, capacity, budgets),
            is_gate: budget.is_some(),
            widest_chunk: Widest::of(city),
            workers,
            sweep,
            traces,
        })
    }

    /// The paths as they were replayed. The plan's numbers of poses count these.
    pub fn traces(&self) -> &[Trace] {
        &self.traces
    }
}

fn just_below(smallest_preset: Option<u32>) -> Capacity {
    Capacity::preset(smallest_preset.map_or(DEFAULT_CAPACITY, |smallest| {
        PRESETS.into_iter().rfind(|&preset| preset < smallest).unwrap_or(smallest)
    }))
}

fn worst_counters(mut sweep: Vec<Row>, other: Vec<Row>) -> Vec<Row> {
    let others = other.iter().flat_map(|row| &row.workers);
    for (run, other) in sweep.iter_mut().flat_map(|row| &mut row.workers).zip(others) {
        run.no_update = run.no_update.max(other.no_update);
        let (telemetry, other) = (&mut run.telemetry, other.telemetry);
        telemetry.evict = telemetry.evict.max(other.evict);
        telemetry.fallbacks = telemetry.fallbacks.max(other.fallbacks);
        telemetry.peak = telemetry.peak.max(other.peak);
    }
    sweep
}

impl WorkerPlan {
    fn new(
        invoice: &WorkerInvoice,
        (exact_path, exact_bytes): (usize, Option<u32>),
        sweep: &[Row],
        limits: Limits,
    ) -> Self {
        let runs = runs_of(invoice.id, sweep);
        let mut from_smallest = runs.iter().skip_while(|run| !limits.are_met_by(run));
        let smallest_preset = from_smallest.next().map(|run| run.telemetry.capacity);
        let failing = from_smallest.filter(|run| !limits.are_met_by(run));
        let steps = runs.array_windows().flat_map(|pair: &[&Summary; 2]| {
            let capacities = pair.map(|run| run.telemetry.capacity);
            Counter::ALL.map(|counter| Setback {
                counter,
                capacities,
                counts: pair.map(|run| counter.of(run)),
            })
        });
        Self {
            id: invoice.id,
            chunks: invoice.chunks,
            exact_bytes,
            exact_path,
            upper_bound: invoice.upper_bound,
            off_arena_bytes: off_arena_bytes(invoice.chunks as usize) as u64,
            smallest_preset,
            larger_presets_that_fail: failing.map(|run| run.telemetry.capacity).collect(),
            worse_with_more: steps.filter(|step| step.counts[1] > step.counts[0]).collect(),
        }
    }
}

/// One worker's replays, by ascending capacity.
pub(crate) fn runs_of(id: u32, sweep: &[Row]) -> Vec<&Summary> {
    sweep.iter().filter_map(|row| row.workers.iter().find(|run| run.telemetry.id == id)).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn a_known_result_is_not_replayed_and_is_what_a_replay_gives() {
        let city = City::synthetic();
        let (traces, ids) = ([Trace::still(&city)], [1, 4]);
        let last = Mutex::new((0, 0));
        let progress = |done, total| {
            let mut last = last.lock().unwrap();
            *last = (done, total).max(*last);
        };
        let plan = Plan::for_paths(&city, &traces, 6, &ids, Limits::default(), None, progress);
        let plan = plan.unwrap();
        assert_eq!(plan.sweep, crate::sweep::sweep(&city, &traces[0], 6, &ids).unwrap());

        let too_small = |worker: &WorkerPlan| {
            PRESETS.iter().filter(|&&preset| Some(preset) < worker.exact_bytes).count()
        };
        let replays = ids.len() + plan.workers.iter().map(too_small).sum::<usize>();
        assert!(replays < PRESETS.len() * ids.len());
        assert_eq!(*last.lock().unwrap(), (54 * replays as u64, 54 * replays as u64));
    }

    #[test]
    fn what_is_watched_adds_up_to_the_worker_s_own_counters() {
        let city = City::synthetic();
        let trace = Trace::new("", Trace::standard(&city).frames(3.0).collect());
        let capacity = Some(Capacity::preset(49_152));
        let plan =
            Plan::for_paths(&city, &[trace], 6, &[2], Limits::default(), capacity, |_, _| {})
                .unwrap();
        let worker = &plan.budget.workers[0];
        let telemetry = worker.replay.unwrap().telemetry;
        assert_eq!((plan.paths[0].poses, worker.timeline.len()), (398, 199));
        assert_eq!(worker.timeline.iter().map(|sample| sample.ls).max(), Some(telemetry.peak));
        assert_eq!(worker.timeline.iter().map(|s| s.evictions).sum::<u64>(), telemetry.evict);
        assert_eq!(worker.evictions.iter().sum::<u64>(), telemetry.evict);
    }
}
