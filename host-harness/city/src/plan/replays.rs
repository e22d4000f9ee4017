//! The audited replays that a plan is made of.

use cellcity_core::Capacity;

use super::watch::{Findings, Watched};
use crate::city::City;
use crate::invoice::{ChunkInvoice, WorkerInvoice};
use crate::replay::{Share, Summary, replay};
use crate::sweep::Meter;
use crate::trace::Trace;
use crate::{Audited, Error, Limits, Native, Refusals};

/// Replays one path.
pub struct Replayer<'a> {
    pub city: &'a City,
    pub trace: &'a Trace,
    pub worker_count: u32,
    pub meter: &'a Meter<'a>,
}

impl Replayer<'_> {
    pub fn plain(&self, share: Share) -> Result<Summary, Error> {
        let worker = Audited::new(Native::new(share.capacity.bytes));
        replay(worker, self.city, share, self.meter.count(self.trace.views()))
    }

    pub fn watched(&self, share: Share) -> Result<(Summary, Findings), Error> {
        let owned = self.city.owned_by(share.id, share.worker_count);
        let invoices: Vec<ChunkInvoice> = owned.map(|id| ChunkInvoice::of(self.city, id)).collect();
        let mut watched = Watched::new(self.city, share, &invoices, self.trace.poses().len());
        let views = self.meter.count(self.trace.views());
        Ok((replay(Audited::new(&mut watched), self.city, share, views)?, watched.findings))
    }

    pub fn roomy(&self, id: u32) -> Result<Roomy, Error> {
        let invoice = WorkerInvoice::of(self.city, id, self.worker_count);
        if invoice.chunks > Limits::HOST_CHUNK_SLOTS.into() {
            return Ok(Roomy::default());
        }
        let capacity = Capacity::any(invoice.upper_bound.try_into().unwrap_or(u32::MAX));
        let (summary, findings) =
            self.watched(Share { id, worker_count: self.worker_count, capacity })?;
        Ok(Roomy { summary: Some(summary), findings })
    }
}

/// A replay in an arena that holds everything.
///
/// Until its first refusal a worker behaves the same in any arena. So this replay's peak is enough,
/// one byte less is not, and every larger capacity has the same result.
#[derive(Default)]
pub struct Roomy {
    /// `None` if the worker owns more chunks than the host has slots for.
    pub summary: Option<Summary>,
    pub findings: Findings,
}

impl Roomy {
    pub fn exact_bytes(&self) -> Option<u32> {
        let run = self.summary.filter(|run| run.refusals == Some(Refusals::default()))?;
        Some(run.telemetry.peak)
    }

    /// The replay at another capacity, if it follows from this one.
    pub fn at(&self, capacity: u32) -> Option<Summary> {
        let mut run = self.summary?;
        (run.telemetry.capacity, run.telemetry.arena.size) = (capacity, capacity);
        (self.exact_bytes()? <= capacity).then_some(run)
    }
}
