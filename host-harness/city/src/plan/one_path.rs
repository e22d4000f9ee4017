//! The replays of one path, each made once and only if its result is not known.

use cellcity_core::Capacity;
use rayon::prelude::*;
use serde::Serialize;

use super::budget::WorkerBudget;
use super::limits::Limits;
use super::replays::{Replayer, Roomy};
use crate::Error;
use crate::replay::{Share, Summary};
use crate::sweep::{self, Row, presets_that_start};

/// One path's part of a [`Plan`](super::Plan).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PathPlan {
    /// Its label.
    pub trace: String,
    /// How many poses it has.
    pub poses: usize,
    /// Whether the plan holds between those poses too.
    pub followed: bool,
    /// The jobs that it lights when there is room for everything. With none it proves nothing.
    pub lit_jobs: Option<u64>,
    /// The jobs that it lights at the budget's capacity.
    pub lit_jobs_at_budget: u64,
    /// The exact bytes of its neediest worker.
    pub exact_bytes: Option<u32>,
    /// The smallest preset at which all the workers meet the limits on it.
    pub smallest_preset: Option<u32>,
    /// Whether they do at the budget's capacity.
    pub meets_limits: bool,
}

/// One path, and what each worker does on it with room for everything.
pub struct Path<'a> {
    replayer: Replayer<'a>,
    pub index: usize,
    ids: &'a [u32],
    pub roomy: Vec<Roomy>,
}

impl<'a> Path<'a> {
    pub fn new(replayer: Replayer<'a>, index: usize, ids: &'a [u32]) -> Result<Self, Error> {
        let roomy = ids.par_iter().map(|&id| replayer.roomy(id)).collect::<Result<_, _>>()?;
        Ok(Self { replayer, index, ids, roomy })
    }

    pub fn exact_bytes(&self) -> Option<u32> {
        self.roomy.iter().try_fold(0, |most, roomy| Some(roomy.exact_bytes()?.max(most)))
    }

    pub fn poses_to_replay(&self, budget_bytes: u32) -> usize {
        let Replayer { city, trace, worker_count, .. } = self.replayer;
        let replays = self.ids.iter().zip(&self.roomy).map(|(&id, roomy)| {
            let presets = presets_that_start(city, id, worker_count);
            let capacities = presets.filter(|&preset| preset != budget_bytes).chain([budget_bytes]);
            capacities.filter(|&bytes| roomy.at(bytes).is_none()).count()
        });
        replays.sum::<usize>() * trace.poses().len()
    }

    pub fn budget(&self, capacity: Capacity, limits: Limits) -> Result<Vec<WorkerBudget>, Error> {
        let Replayer { city, worker_count, .. } = self.replayer;
        let worker = |(&id, roomy): (&u32, &Roomy)| {
            let share = Share { id, worker_count, capacity };
            WorkerBudget::new(city, share, self.index, limits, |share| {
                match roomy.at(share.capacity.bytes) {
                    Some(summary) => Ok((summary, roomy.findings.clone())),
                    None => self.replayer.watched(share),
                }
            })
        };
        self.ids.par_iter().zip(&self.roomy).map(worker).collect()
    }

    /// Replays only the presets whose result is not known yet.
    pub fn sweep(&self, budget: &[WorkerBudget]) -> Result<Vec<Row>, Error> {
        let Replayer { city, worker_count, .. } = self.replayer;
        sweep::rows(city, worker_count, self.ids, |share| {
            let bytes = share.capacity.bytes;
            let known = self.ids.iter().position(|&id| id == share.id).and_then(|slot| {
                let watched = budget[slot].replay.filter(|run| run.telemetry.capacity == bytes);
                watched.or(self.roomy[slot].at(bytes))
            });
            known.map_or_else(|| self.replayer.plain(share), Ok)
        })
    }

    pub fn plan(&self, sweep: &[Row], budget: &[WorkerBudget], limits: Limits) -> PathPlan {
        let lit_jobs = |run: Summary| run.full_detail + run.analytic;
        PathPlan {
            trace: self.replayer.trace.label().into(),
            poses: self.replayer.trace.poses().len(),
            followed: self.replayer.trace.is_route(),
            lit_jobs: self.roomy.iter().map(|roomy| roomy.summary.map(lit_jobs)).sum(),
            lit_jobs_at_budget: budget.iter().filter_map(|w| w.replay).map(lit_jobs).sum(),
            exact_bytes: self.exact_bytes(),
            smallest_preset: smallest_preset(sweep, limits),
            meets_limits: budget.iter().all(WorkerBudget::meets_limits),
        }
    }
}

pub fn smallest_preset(sweep: &[Row], limits: Limits) -> Option<u32> {
    let suits_all = |row: &&Row| {
        row.too_small.is_empty() && row.workers.iter().all(|run| limits.are_met_by(run))
    };
    sweep.iter().find(suits_all).map(|row| row.capacity)
}
