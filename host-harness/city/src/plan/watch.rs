//! A worker that is watched through a replay, chunk by chunk and pose by pose.

use cellcity_core::{Event, Part};

use super::still::{Stop, Thrashing};
use crate::city::City;
use crate::invoice::ChunkInvoice;
use crate::protocol::{Command, Reply};
use crate::replay::{BATCHES_PER_POSE, Share, is_no_update};
use crate::{Driver, Error, Native, Refusals};

/// More than a chart can show. Longer paths share a sample among several poses.
const MAX_SAMPLES: usize = 300;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// For each owned chunk.
    pub chunks: Vec<Tally>,
    pub timeline: Vec<Sample>,
    pub thrashing: Vec<Thrashing>,
    heaviest_view_bytes: u64,
}

impl Findings {
    /// If a still camera would thrash anywhere, the most that any view was seen to need.
    pub fn wanted_bytes(&self) -> Option<u64> {
        let most = self.thrashing.iter().map(|stretch| stretch.needs_bytes).max();
        most.map(|bytes| bytes.max(self.heaviest_view_bytes))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub evictions: u64,
    pub fallbacks: u64,
    pub no_updates: u64,
}

/// A stretch of the path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub first_pose: usize,
    /// The highest at any instant.
    pub ls: u32,
    pub evictions: u64,
}

pub struct Watched<'a> {
    worker: Native,
    city: &'a City,
    worker_count: u32,
    invoices: &'a [ChunkInvoice],
    poses_per_sample: usize,
    /// Followed from event to event, since a reply tells only how a batch ended.
    ls: u32,
    pub findings: Findings,
}

impl<'a> Watched<'a> {
    pub fn new(city: &'a City, share: Share, invoices: &'a [ChunkInvoice], poses: usize) -> Self {
        let chunks = vec![Tally::default(); invoices.len()];
        Self {
            worker: Native::new(share.capacity.bytes),
            city,
            worker_count: share.worker_count,
            invoices,
            poses_per_sample: poses.div_ceil(MAX_SAMPLES).max(1),
            ls: 0,
            findings: Findings { chunks, ..Findings::default() },
        }
    }
}

impl Driver for Watched<'_> {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let Findings { chunks, timeline, thrashing, heaviest_view_bytes } = &mut self.findings;
        let slot = |id: u32| (id / self.worker_count) as usize;
        let batch = match command {
            Command::Jobs { frame, view, .. } => {
                let frame = *frame as usize;
                Some((frame / BATCHES_PER_POSE, frame.is_multiple_of(BATCHES_PER_POSE), view))
            }
            _ => None,
        };
        if let Some((pose, true, _)) = batch
            && pose % self.poses_per_sample == 0
        {
            timeline.push(Sample { first_pose: pose, ls: self.ls, evictions: 0 });
        }

        let mut before_the_path = Sample::default();
        let sample = timeline.last_mut().unwrap_or(&mut before_the_path);
        let evictions_before = sample.evictions;
        let reply = self.worker.run(command, |event: Event| match event {
            Event::Admitted { bytes, .. } => {
                self.ls += bytes;
                sample.ls = sample.ls.max(self.ls);
            }
            Event::Released { bytes, .. } | Event::Replaced { bytes, .. } => self.ls -= bytes,
            Event::Evicted { id, bytes, .. } => {
                self.ls -= bytes;
                chunks[slot(id)].evictions += 1;
                sample.evictions += 1;
            }
            Event::Declined { part: Part::Detail(id), .. } => chunks[slot(id)].fallbacks += 1,
            _ => {}
        });

        if let (Some((pose, is_first, view)), Reply::Done(done)) = (batch, &reply) {
            for (tally, job) in chunks.iter_mut().zip(done.jobs()) {
                tally.no_updates += u64::from(is_no_update(job));
            }
            let stop = Stop { city: self.city, invoices: self.invoices, batch: command, done };
            *heaviest_view_bytes = stop.view_bytes().max(*heaviest_view_bytes);
            let has_settled = done.misses.is_empty() && sample.evictions == evictions_before;
            if !is_first
                && !has_settled
                && let Some(needs_bytes) = stop.thrashes(&mut self.worker)
            {
                Thrashing::extend(thrashing, pose, view.time_s, needs_bytes);
            }
        }
        Ok(reply)
    }

    fn refusals(&self) -> Option<Refusals> {
        self.worker.refusals()
    }
}
