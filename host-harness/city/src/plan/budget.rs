//! What happens at one capacity, and why.

use cellcity_core::price::METADATA_BYTES;
use cellcity_core::{Capacity, off_arena_bytes};
use serde::Serialize;

use super::limits::{Counter, Limits};
use super::still::Thrashing;
use super::watch::{Findings, Sample};
use crate::Error;
use crate::city::City;
use crate::invoice::ChunkInvoice;
use crate::replay::{Share, Summary};

/// The workers at one capacity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Budget {
    /// Each worker's arena, in bytes.
    pub capacity: u32,
    /// Whether every worker starts, and keeps within the limits.
    pub meets_limits: bool,
    /// Their arenas and off-arena state together.
    pub ram_bytes: u64,
    /// The fewest workers whose metadata fits this capacity, if any number's does.
    pub workers_for_metadata: Option<u32>,
    /// The fewest that also leave room for the city's largest table.
    pub workers_for_tables: Option<u32>,
    /// Each worker.
    pub workers: Vec<WorkerBudget>,
}

/// One worker's part of a [`Budget`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorkerBudget {
    /// The worker's id.
    pub id: u32,
    /// The index of the path on which it fares worst, which the other members describe.
    pub path: usize,
    /// What its metadata takes.
    pub metadata_bytes: u64,
    /// Its replay, or `None` if it cannot start because its metadata does not fit.
    pub replay: Option<Summary>,
    /// The counters that are over their limits.
    pub broken: Vec<Counter>,
    /// Its chunks whose table can never fit. Those that the path wants most come first.
    pub never_table: Vec<TroubledChunk>,
    /// Its other chunks whose detail can never fit, in the same order.
    pub never_detail: Vec<TroubledChunk>,
    /// Where a camera that stopped would evict and reload for ever.
    pub thrashing: Vec<Thrashing>,
    /// If it does so anywhere, a capacity at which it would do so nowhere on this path.
    pub worst_view_bytes: Option<u64>,
    /// How often each of its chunks was evicted, by ascending id.
    #[serde(skip)]
    pub(crate) evictions: Vec<u64>,
    #[serde(skip)]
    pub(crate) timeline: Vec<Sample>,
}

/// A chunk with a part that no eviction can make room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TroubledChunk {
    /// The chunk's id.
    pub id: u32,
    /// The buildings of its table, or the windows of its detail.
    pub count: u64,
    /// The least capacity that holds the part, with the metadata and, for detail, the table.
    pub needs_bytes: u64,
    /// How many of this path's jobs went without it.
    pub jobs: u64,
}

impl Budget {
    /// `paths` has the same workers for each path.
    pub(super) fn new(
        city: &City,
        worker_count: u32,
        capacity: Capacity,
        paths: Vec<Vec<WorkerBudget>>,
    ) -> Self {
        let worse =
            |(a, b): (WorkerBudget, WorkerBudget)| if b.trouble() > a.trouble() { b } else { a };
        let workers = paths.into_iter().reduce(|a, b| a.into_iter().zip(b).map(worse).collect());
        let workers = workers.unwrap_or_default();

        let chunks = city.chunks().len() as u32;
        let workers_leaving = |room_bytes: u64| {
            let chunks_each =
                u64::from(capacity.bytes).checked_sub(room_bytes)? / u64::from(METADATA_BYTES);
            let chunks_each = (chunks_each as u32).min(crate::Limits::HOST_CHUNK_SLOTS);
            (chunks_each > 0).then(|| chunks.div_ceil(chunks_each).max(1))
        };
        let largest_table = (0..chunks).map(|id| ChunkInvoice::of(city, id).table_bytes).max();
        let ram = |&WorkerBudget { id, .. }: &WorkerBudget| {
            u64::from(capacity.bytes)
                + off_arena_bytes(city.owned_by(id, worker_count).count()) as u64
        };
        Self {
            capacity: capacity.bytes,
            meets_limits: workers.iter().all(WorkerBudget::meets_limits),
            ram_bytes: workers.iter().map(ram).sum(),
            workers_for_metadata: workers_leaving(0),
            workers_for_tables: workers_leaving(largest_table.unwrap_or(0)),
            workers,
        }
    }
}

impl WorkerBudget {
    /// `replay` is not called for a worker that cannot start.
    pub(super) fn new(
        city: &City,
        share: Share,
        path: usize,
        limits: Limits,
        replay: impl Fn(Share) -> Result<(Summary, Findings), Error>,
    ) -> Result<Self, Error> {
        let owned = city.owned_by(share.id, share.worker_count);
        let invoices: Vec<ChunkInvoice> = owned.map(|id| ChunkInvoice::of(city, id)).collect();
        let metadata_bytes = invoices.iter().map(|chunk| chunk.metadata_bytes).sum();
        let capacity = u64::from(share.capacity.bytes);

        let (run, findings) =
            (metadata_bytes <= capacity).then(|| replay(share)).transpose()?.unzip();
        let findings = findings.unwrap_or_default();

        let (mut never_table, mut never_detail) = (Vec::new(), Vec::new());
        for (chunk, tally) in invoices.iter().zip(&findings.chunks) {
            let with_table = metadata_bytes + chunk.table_bytes;
            let with_detail = with_table + chunk.detail_bytes();
            let troubled =
                |count, needs_bytes, jobs| TroubledChunk { id: chunk.id, count, needs_bytes, jobs };
            if with_table > capacity {
                never_table.push(troubled(chunk.buildings, with_table, tally.no_updates));
            } else if with_detail > capacity {
                never_detail.push(troubled(chunk.window_bytes, with_detail, tally.fallbacks));
            }
        }
        for chunks in [&mut never_table, &mut never_detail] {
            chunks.sort_by_key(|chunk| std::cmp::Reverse((chunk.jobs, chunk.needs_bytes)));
        }
        Ok(Self {
            id: share.id,
            path,
            metadata_bytes,
            broken: run.map(|run| limits.broken_by(&run)).unwrap_or_default(),
            replay: run,
            never_table,
            never_detail,
            worst_view_bytes: enough_for_views(share, &findings, replay)?,
            thrashing: findings.thrashing,
            evictions: findings.chunks.iter().map(|tally| tally.evictions).collect(),
            timeline: findings.timeline,
        })
    }

    /// Larger is worse.
    pub(crate) fn trouble(&self) -> (usize, u64, u32) {
        let run = self.replay.unwrap_or_default();
        let counts = Counter::ALL.into_iter().map(|counter| counter.of(&run));
        (self.broken.len(), counts.sum(), run.telemetry.peak)
    }

    pub(crate) fn meets_limits(&self) -> bool {
        self.replay.is_some() && self.broken.is_empty()
    }
}

/// Room for the heaviest view may not do, since detail that is no longer needed stays in use with its
/// table. So each figure is tried, and raised until a replay confirms it.
fn enough_for_views(
    share: Share,
    findings: &Findings,
    replay: impl Fn(Share) -> Result<(Summary, Findings), Error>,
) -> Result<Option<u64>, Error> {
    let (mut wanted, mut confirmed) = (findings.wanted_bytes(), None);
    while let Some(bytes) = wanted.filter(|&bytes| Some(bytes) > confirmed) {
        let capacity = Capacity::any(bytes.try_into().unwrap_or(u32::MAX));
        (wanted, confirmed) = (replay(Share { capacity, ..share })?.1.wanted_bytes(), Some(bytes));
    }
    Ok(confirmed)
}
