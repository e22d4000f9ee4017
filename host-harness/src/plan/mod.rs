//! How much memory each worker needs for a path, and what breaks below that.
//!
//! Every figure comes from an audited replay. `docs/planning.md` explains them.

mod budget;
mod explain;
mod limits;
mod still;
mod watch;

use cellcity_core::{Capacity, DEFAULT_CAPACITY, PRESETS, off_arena_bytes};
use rayon::prelude::*;
use serde::Serialize;

pub use self::budget::{Budget, TroubledChunk, WorkerBudget};
pub use self::limits::{Counter, Limits};
pub use self::still::Thrashing;
pub(crate) use self::watch::Sample;
use crate::city::City;
use crate::invoice::WorkerInvoice;
use crate::replay::{Share, Summary, replay};
use crate::sweep::{Row, sweep};
use crate::trace::Trace;
use crate::{Audited, Error, Native};

/// The memory that one city and one path call for. RAM is arenas plus off-arena state.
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
    #[serde(skip)]
    pub(crate) sweep: Vec<Row>,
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
    /// Plans for the workers in `ids`, of `worker_count`.
    ///
    /// Without a `budget` it looks closely at the preset just below the smallest that will do.
    ///
    /// # Errors
    /// As [`sweep`].
    pub fn new(
        city: &City,
        trace: &Trace,
        worker_count: u32,
        ids: &[u32],
        limits: Limits,
        budget: Option<Capacity>,
    ) -> Result<Self, Error> {
        let sweep = sweep(city, trace, worker_count, ids)?;
        let plan_for = |&id: &u32| {
            let invoice = WorkerInvoice::of(city, id, worker_count);
            let exact_bytes = exact_bytes(city, trace, worker_count, &invoice)?;
            Ok(WorkerPlan::new(&invoice, exact_bytes, &sweep, limits))
        };
        let workers = ids.par_iter().map(plan_for).collect::<Result<Vec<_>, Error>>()?;

        let suits_all = |row: &&Row| {
            row.too_small.is_empty() && row.workers.iter().all(|run| limits.are_met_by(run))
        };
        let smallest_preset = sweep.iter().find(suits_all).map(|row| row.capacity);
        let just_below = smallest_preset.map_or(DEFAULT_CAPACITY, |smallest| {
            PRESETS.into_iter().rfind(|&preset| preset < smallest).unwrap_or(smallest)
        });
        let capacity = budget.unwrap_or(Capacity::preset(just_below));
        let ram = |arena: &dyn Fn(&WorkerPlan) -> Option<u32>| {
            workers.iter().map(|w| Some(u64::from(arena(w)?) + w.off_arena_bytes)).sum()
        };
        Ok(Self {
            limits,
            worker_count,
            smallest_preset,
            exact_ram_bytes: ram(&|worker| worker.exact_bytes),
            preset_ram_bytes: ram(&|worker| worker.smallest_preset),
            uniform_ram_bytes: ram(&|_| smallest_preset),
            budget: Budget::new(city, trace, worker_count, ids, limits, capacity)?,
            workers,
            sweep,
        })
    }
}

/// Until its first refusal a worker behaves the same in any arena. So the peak in an arena that
/// holds everything is enough, and one byte less is not.
fn exact_bytes(
    city: &City,
    trace: &Trace,
    worker_count: u32,
    invoice: &WorkerInvoice,
) -> Result<Option<u32>, Error> {
    if invoice.chunks > crate::Limits::HOST_CHUNK_SLOTS.into() {
        return Ok(None);
    }
    let bytes = invoice.upper_bound.try_into().unwrap_or(u32::MAX);
    let share = Share { id: invoice.id, worker_count, capacity: Capacity::any(bytes) };
    let run = replay(Audited::new(Native::new(bytes)), city, share, trace.views())?;
    Ok((run.refusals == Some(crate::Refusals::default())).then_some(run.telemetry.peak))
}

impl WorkerPlan {
    fn new(
        invoice: &WorkerInvoice,
        exact_bytes: Option<u32>,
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
