use cellcity_core::Telemetry;
use serde::Serialize;

use super::{Checked, Failure};
use crate::Driver;
use crate::protocol::{Command, Reply};

/// What a run exercised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Tally {
    /// Commands answered correctly.
    pub commands: u64,
    /// Those that were rightly rejected.
    pub rejected: u64,
    /// Those that left `ls` equal to the capacity.
    pub exact_fits: u64,
    /// Tables that could never fit.
    pub declined_tables: u64,
    /// Entries evicted.
    pub evictions: u64,
    /// Jobs whose detail could never fit.
    pub fallbacks: u64,
    /// Jobs lit from their windows.
    pub full_detail: u64,
    /// Jobs lit from their table.
    pub analytic: u64,
    /// Jobs whose table was missing.
    pub misses: u64,
    #[serde(skip)]
    last: Telemetry,
}

impl Tally {
    /// Sends each command in turn, and counts those that are answered correctly.
    pub(super) fn follow(
        &mut self,
        checked: &mut Checked<impl Driver>,
        commands: &[Command],
    ) -> Result<(), Failure> {
        commands
            .iter()
            .try_for_each(|command| checked.send(command).map(|reply| self.count(&reply)))
    }

    pub(super) fn count(&mut self, reply: &Reply) {
        self.commands += 1;
        match reply {
            Reply::Rejected(_) => self.rejected += 1,
            Reply::Ready(telemetry) => self.last = *telemetry,
            Reply::Ack { admitted, .. } => self.declined_tables += u64::from(!admitted),
            Reply::Done(done) => {
                self.full_detail += u64::from(done.full_detail);
                self.analytic += u64::from(done.analytic);
                self.misses += done.misses.len() as u64;
            }
            Reply::Configured(_) | Reply::Inspected { .. } => {}
        }
        if let Some(&now) = reply.telemetry() {
            self.exact_fits += u64::from(now.ls == now.capacity);
            self.evictions += now.evict - self.last.evict;
            self.fallbacks += now.fallbacks - self.last.fallbacks;
            self.last = now;
        }
    }
}
