//! Budgets that hold wherever the camera goes, worked out from the contract's distances.

mod discs;
mod figures;
mod hardest;
mod owned;

use std::sync::atomic::{AtomicU64, Ordering};

use cellcity_core::{PRESETS, off_arena_bytes};
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::discs::distance_m;
pub use self::figures::{AnyPath, Guarantee, Witness};
use super::wording::{self, Scope, Table, Verdict};
use crate::city::City;
use crate::input::words::{count, plural, size};
use crate::invoice::WorkerInvoice;

/// The memory that one city calls for, on any path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AnyPathPlan {
    /// How many workers share the city.
    pub worker_count: u32,
    /// The workers that were asked about.
    pub workers: Vec<AnyPathWorker>,
    /// The guarantee that was asked for.
    pub guarantee: Guarantee,
    /// What it takes for the neediest of them.
    pub needs_bytes: u64,
    /// The smallest preset that holds as much.
    pub smallest_preset: Option<u32>,
    /// The capacity that was asked about.
    pub capacity: Option<u32>,
    /// Whether that capacity gives the guarantee.
    pub meets_guarantee: Option<bool>,
}

/// One worker's part of an [`AnyPathPlan`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AnyPathWorker {
    /// The worker's id.
    pub id: u32,
    /// How many chunks it owns.
    pub chunks: u64,
    /// Its bytes with everything cached.
    pub upper_bound: u64,
    /// What it keeps outside the arena, with a slot for each chunk.
    pub off_arena_bytes: u64,
    /// Its figures.
    pub any_path: AnyPath,
}

impl AnyPathPlan {
    /// Plans for the workers in `ids`, of `worker_count`, on all cores. It tells `progress` how
    /// many are done, and of what total.
    pub fn new(
        city: &City,
        worker_count: u32,
        ids: &[u32],
        guarantee: Guarantee,
        capacity: Option<u32>,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Self {
        let done = AtomicU64::new(0);
        let worker = |&id: &u32| {
            let WorkerInvoice { chunks, upper_bound, .. } =
                WorkerInvoice::of(city, id, worker_count);
            let off_arena_bytes = off_arena_bytes(chunks as usize) as u64;
            let any_path = AnyPath::of(city, id, worker_count);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, ids.len() as u64);
            AnyPathWorker { id, chunks, upper_bound, off_arena_bytes, any_path }
        };
        let workers: Vec<AnyPathWorker> = ids.par_iter().map(worker).collect();
        let needs_bytes = workers.iter().map(|w| w.any_path.bytes(guarantee)).max().unwrap_or(0);
        let is_enough = |bytes: u32| u64::from(bytes) >= needs_bytes;
        Self {
            worker_count,
            workers,
            guarantee,
            needs_bytes,
            smallest_preset: PRESETS.into_iter().find(|&preset| is_enough(preset)),
            capacity,
            meets_guarantee: capacity.map(is_enough),
        }
    }

    /// The answer, and its cause.
    pub fn verdict(&self) -> Verdict {
        let each = Scope::new(self.workers.iter().map(|w| w.id), self.worker_count).each();
        let promise = match self.guarantee {
            Guarantee::NoDark => "that no part of the city stays dark, on any path",
            Guarantee::NoFallback => "that no building falls back to cheaper lighting, on any path",
            Guarantee::AnyView => "that any one view of the city fits in memory",
            Guarantee::NoEviction => {
                "that nothing is evicted (dropped to make room), on any path in steps of up to 590 m"
            }
        };
        let needs = plural(self.needs_bytes, "byte");
        let preset = match self.smallest_preset {
            Some(preset) => {
                format!("the smallest standard size (preset) that does is {}", size(preset))
            }
            None => "no standard size (preset) is large enough".into(),
        };
        let answer = match self.capacity.zip(self.meets_guarantee) {
            None => format!("A capacity of {needs} for {each} guarantees {promise}; {preset}."),
            Some((capacity, true)) => {
                format!("{} for {each} guarantees {promise}.", size(capacity))
            }
            Some((capacity, false)) => {
                format!("{} for {each} does not guarantee {promise}; {preset}.", size(capacity))
            }
        };
        let cause = self.neediest(self.guarantee).map(|worker| self.cause(worker));
        Verdict { answer, cause: cause.unwrap_or_default(), is_enough: self.meets_guarantee }
    }

    fn cause(&self, AnyPathWorker { id, any_path, .. }: &AnyPathWorker) -> String {
        let needs = plural(self.needs_bytes, "byte");
        let witness = any_path.witness(self.guarantee);
        match (self.guarantee, witness) {
            (Guarantee::NoEviction, _) => format!(
                "Worker {id} needs most: at most {needs} on any such path, and {} on the worst that was found.",
                count(any_path.best_path_bytes)
            ),
            (_, None) => format!("Worker {id} owns no part of the city."),
            (guarantee, Some(Witness { chunk: Some(chunk), .. })) => {
                let part = if guarantee == Guarantee::NoDark { "buildings" } else { "windows" };
                format!(
                    "Worker {id} needs {needs} for the {part} of one square of the city, chunk {chunk}."
                )
            }
            (_, Some(view)) => {
                format!("Worker {id} needs {needs} at once for the view from {}.", view.place())
            }
        }
    }

    /// The figures of each worker, or of the neediest if there are many.
    pub fn table(&self) -> Table {
        let columns = &[
            ("worker", ""),
            ("no-dark", "the least capacity, in bytes, at which every table can be admitted"),
            ("no-fallback", "the least at which every chunk can get its detail"),
            (
                "any-view",
                "the most that one view can need: the tables nearer than 1,050 m and the detail nearer than 560 m",
            ),
            (
                "no-eviction",
                "enough never to evict, if the camera's poses are at most 590 m apart; less may do",
            ),
            (
                "best path",
                "what the neediest such path that a search found takes; less does not do",
            ),
            (
                "worst view",
                "where any-view is reached, as x, z: metres east and south of the origin",
            ),
        ];
        let row = |AnyPathWorker { id, any_path, .. }: &AnyPathWorker| {
            let figures = Guarantee::ALL.iter().map(|&guarantee| any_path.bytes(guarantee));
            let figures = figures.chain([any_path.best_path_bytes]).map(count);
            let worst_view = any_path.any_view_witness.map_or("-".into(), |view| {
                let [x, _, z] = view.pose.position;
                format!("{x}, {z}")
            });
            [id.to_string()].into_iter().chain(figures).chain([worst_view]).collect()
        };
        let rows = self.listed_workers().into_iter().map(row).collect();
        wording::workers_table(columns, rows, self.workers.len())
    }

    pub(crate) fn listed_workers(&self) -> Vec<&AnyPathWorker> {
        wording::neediest(&self.workers, |worker| worker.any_path.bytes(self.guarantee))
    }

    pub(crate) fn neediest(&self, guarantee: Guarantee) -> Option<&AnyPathWorker> {
        self.workers.iter().rev().max_by_key(|worker| worker.any_path.bytes(guarantee))
    }
}
