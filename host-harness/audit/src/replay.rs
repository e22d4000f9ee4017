//! One worker's run through a trace, in the order that the contract fixes.

use cellcity_core::{Capacity, NO_UPDATE_FROM_M, Telemetry, View};
use serde::{Deserialize, Serialize};

use crate::city::City;
use crate::protocol::{Command, Done, Reply};
use crate::{Driver, Error, Refusals};

/// The second batch lights the chunks whose tables the first one missed.
pub const BATCHES_PER_POSE: usize = 2;

/// Which worker to replay, and in how much memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// The worker's id.
    pub id: u32,
    /// How many workers share the city.
    pub worker_count: u32,
    /// Its capacity.
    pub capacity: Capacity,
}

/// A replay's final telemetry and its totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// The counters after the last command.
    #[serde(flatten)]
    pub telemetry: Telemetry,
    /// Evictions while the tables were first loaded, which `evict` includes.
    pub init_evict: u64,
    /// Jobs that were visible and in range, but got no bands.
    pub no_update: u64,
    /// Tables that the worker asked for again.
    pub misses: u64,
    /// Jobs lit from their windows.
    pub full_detail: u64,
    /// Jobs lit from their table alone.
    pub analytic: u64,
    /// Commands sent.
    pub commands: u64,
    /// The arena's refusals, if the driver can see them.
    pub refusals: Option<Refusals>,
}

/// Sends `init` and every owned table. Then for each view it sends two batches over all owned
/// chunks, each followed by the tables that it missed.
///
/// Wrap the driver in [`Audited`](crate::Audited) to have every command checked.
///
/// # Errors
/// If the driver fails, or the worker rejects a command, as it does `init` when its metadata cannot fit.
pub fn replay(
    driver: impl Driver,
    city: &City,
    share: Share,
    views: impl IntoIterator<Item = View>,
) -> Result<Summary, Error> {
    let earlier_refusals = driver.refusals().unwrap_or_default();
    let mut run = Run { driver, summary: Summary::default() };
    run.send(&city.init(share.id, share.worker_count, share.capacity))?;

    let owned: Vec<u32> = city.owned_by(share.id, share.worker_count).collect();
    let tables: Vec<Command> = owned.iter().map(|&id| city.table(id)).collect();
    for table in &tables {
        run.send(table)?;
    }
    run.summary.init_evict = run.summary.telemetry.evict;

    let views = views.into_iter().flat_map(|view| [view; BATCHES_PER_POSE]);
    for (frame, view) in views.enumerate() {
        let done = run.batch(&Command::Jobs { frame: frame as u32, view, jobs: owned.clone() })?;
        for id in done.misses {
            let slot = owned.binary_search(&id).map_err(|_| {
                Error::transport(format!("the worker missed chunk {id}, which it does not own"))
            })?;
            run.send(&tables[slot])?;
        }
    }

    let refusals = run.driver.refusals().map(|now| Refusals {
        full: now.full - earlier_refusals.full,
        never_fits: now.never_fits - earlier_refusals.never_fits,
    });
    Ok(Summary { refusals, ..run.summary })
}

/// Whether a job's chunk was visible and near enough to be lit.
pub fn wants_light(&[_, visible, distance_m, _]: &[i32; 4]) -> bool {
    visible == 1 && f64::from(distance_m) < NO_UPDATE_FROM_M
}

/// Whether a job wanted light and got none.
pub fn is_no_update(job @ &[.., bands_offset]: &[i32; 4]) -> bool {
    wants_light(job) && bands_offset == -1
}

struct Run<D> {
    driver: D,
    summary: Summary,
}

impl<D: Driver> Run<D> {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let reply = self.driver.send(command)?;
        let Some(&telemetry) = reply.telemetry() else {
            return Err(Error::unexpected(command, reply));
        };
        self.summary.telemetry = telemetry;
        self.summary.commands += 1;
        Ok(reply)
    }

    fn batch(&mut self, command: &Command) -> Result<Done, Error> {
        let done = match self.send(command)? {
            Reply::Done(done) => done,
            other => return Err(Error::unexpected(command, other)),
        };
        self.summary.no_update += done.jobs().iter().filter(|job| is_no_update(job)).count() as u64;
        self.summary.misses += done.misses.len() as u64;
        self.summary.full_detail += u64::from(done.full_detail);
        self.summary.analytic += u64::from(done.analytic);
        Ok(done)
    }
}
