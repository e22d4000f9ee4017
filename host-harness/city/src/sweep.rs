//! The same replay at every preset.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use cellcity_core::price::METADATA_BYTES;
use cellcity_core::{Capacity, DEFAULT_CAPACITY, PRESETS, Telemetry, View};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::city::City;
use crate::replay::{Share, Summary, replay};
use crate::trace::Trace;
use crate::{Audited, Error, Native};

/// Every worker's replay at one capacity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Row {
    /// In bytes.
    pub capacity: u32,
    /// True for 256 KiB, which stands apart from the 13 swept presets.
    pub reference: bool,
    /// The workers that ran, by id.
    pub workers: Vec<Summary>,
    /// The workers whose metadata this capacity cannot hold.
    pub too_small: Vec<TooSmall>,
}

/// A worker that cannot start, because its metadata does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TooSmall {
    /// The worker's id.
    pub id: u32,
    /// What it would need.
    pub metadata_bytes: u64,
}

/// Replays the workers in `ids`, of `worker_count`, at each preset: audited, and on all cores.
///
/// # Errors
/// If an audit fails, or a worker rejects anything but a capacity below its metadata.
pub fn sweep(
    city: &City,
    trace: &Trace,
    worker_count: u32,
    ids: &[u32],
) -> Result<Vec<Row>, Error> {
    sweep_with_progress(city, trace, worker_count, ids, |_, _| {})
}

/// As [`sweep`]. Now and then it tells `progress` how much is done, and of what total.
///
/// # Errors
/// As [`sweep`].
pub fn sweep_with_progress(
    city: &City,
    trace: &Trace,
    worker_count: u32,
    ids: &[u32],
    progress: impl Fn(u64, u64) + Sync,
) -> Result<Vec<Row>, Error> {
    let presets = |&id: &u32| presets_that_start(city, id, worker_count).count();
    let meter = Meter::new(ids.iter().map(presets).sum::<usize>() * trace.poses().len(), &progress);
    rows(city, worker_count, ids, |share| {
        let worker = Audited::new(Native::new(share.capacity.bytes));
        replay(worker, city, share, meter.count(trace.views()))
    })
}

/// A sweep whose results come from `run`, which is not asked where the metadata cannot fit.
pub(crate) fn rows(
    city: &City,
    worker_count: u32,
    ids: &[u32],
    run: impl Fn(Share) -> Result<Summary, Error> + Sync,
) -> Result<Vec<Row>, Error> {
    let metadata_bytes = |id: u32| metadata_bytes(city, id, worker_count);
    let row = |capacity: u32| {
        let (running, too_small): (Vec<u32>, Vec<u32>) =
            ids.iter().partition(|&&id| metadata_bytes(id) <= capacity.into());
        let share = |id| Share { id, worker_count, capacity: Capacity::preset(capacity) };
        let too_small =
            too_small.into_iter().map(|id| TooSmall { id, metadata_bytes: metadata_bytes(id) });
        Ok(Row {
            capacity,
            reference: capacity == DEFAULT_CAPACITY,
            workers: running.into_par_iter().map(share).map(&run).collect::<Result<_, _>>()?,
            too_small: too_small.collect(),
        })
    };
    PRESETS.into_par_iter().map(row).collect()
}

/// The presets that hold a worker's metadata.
pub(crate) fn presets_that_start(
    city: &City,
    id: u32,
    worker_count: u32,
) -> impl Iterator<Item = u32> {
    let metadata_bytes = metadata_bytes(city, id, worker_count);
    PRESETS.into_iter().filter(move |&preset| metadata_bytes <= preset.into())
}

fn metadata_bytes(city: &City, id: u32, worker_count: u32) -> u64 {
    city.owned_by(id, worker_count).count() as u64 * u64::from(METADATA_BYTES)
}

/// Counts the poses that several threads replay.
pub(crate) struct Meter<'a> {
    done: AtomicU64,
    total: AtomicU64,
    progress: &'a (dyn Fn(u64, u64) + Sync),
}

impl<'a> Meter<'a> {
    /// Telling of every pose would make the threads wait for each other.
    const POSES_PER_REPORT: usize = 32;

    pub fn new(poses: usize, progress: &'a (dyn Fn(u64, u64) + Sync)) -> Self {
        Self { done: AtomicU64::new(0), total: AtomicU64::new(poses as u64), progress }
    }

    /// For when it is known how many poses are still to come.
    pub fn revise_total(&self, poses: usize) {
        self.total.store(self.done.load(Relaxed) + poses as u64, Relaxed);
    }

    /// The same views, counted as they are taken.
    pub fn count(&self, views: impl ExactSizeIterator<Item = View>) -> impl Iterator<Item = View> {
        let poses = views.len();
        views.enumerate().map(move |(index, view)| {
            if index.is_multiple_of(Self::POSES_PER_REPORT) {
                let step = Self::POSES_PER_REPORT.min(poses - index) as u64;
                (self.progress)(
                    self.done.fetch_add(step, Relaxed) + step,
                    self.total.load(Relaxed),
                );
            }
            view
        })
    }
}

/// A row for each capacity and worker. A worker whose metadata cannot fit has empty counters.
pub fn to_csv(rows: &[Row]) -> String {
    let mut csv = String::from(
        "capacity,id,ls,peak,initEvict,evict,fallbacks,noUpdate,misses,fullDetail,analytic,dmaIn\n",
    );
    for Row { capacity, workers, too_small, .. } in rows {
        for summary in workers {
            let Summary { init_evict, no_update, misses, full_detail, analytic, .. } = summary;
            let Telemetry { id, ls, peak, evict, fallbacks, dma_in, .. } = summary.telemetry;
            csv += &format!(
                "{capacity},{id},{ls},{peak},{init_evict},{evict},{fallbacks},{no_update},{misses},{full_detail},{analytic},{dma_in}\n"
            );
        }
        for TooSmall { id, .. } in too_small {
            csv += &format!("{capacity},{id},,,,,,,,,,\n");
        }
    }
    csv
}
