//! The same replay at every preset.

use cellcity_core::price::METADATA_BYTES;
use cellcity_core::{Capacity, Code, DEFAULT_CAPACITY, PRESETS, Telemetry};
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

/// A worker that rejected `init`, because its metadata cannot fit.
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
    let row = |capacity: u32| {
        let run = |&id: &u32| {
            let share = Share { id, worker_count, capacity: Capacity::preset(capacity) };
            replay(Audited::new(Native::new(capacity)), city, share, trace.views())
        };
        let runs: Vec<_> = ids.par_iter().map(run).collect();
        let mut row = Row {
            capacity,
            reference: capacity == DEFAULT_CAPACITY,
            workers: Vec::new(),
            too_small: Vec::new(),
        };
        for (&id, outcome) in ids.iter().zip(runs) {
            match outcome {
                Ok(summary) => row.workers.push(summary),
                Err(Error::Rejected { rejected, .. }) if rejected.is(Code::BelowMetadata) => {
                    let chunks = city.owned_by(id, worker_count).count() as u64;
                    row.too_small
                        .push(TooSmall { id, metadata_bytes: chunks * u64::from(METADATA_BYTES) });
                }
                Err(error) => return Err(error),
            }
        }
        Ok(row)
    };
    PRESETS.into_par_iter().map(row).collect()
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
