//! The contract, transcribed as plainly as it can be.
//!
//! This shares data types with the worker and no logic or constant. It keeps no running total: each
//! figure is summed afresh when it is needed.

mod lighting;
mod partition;
mod validity;

use cellcity_core::Code;

pub(super) use self::partition::{Partition, Table, columns, distance_m, floors, hides};
pub(super) use self::validity::PRESETS_KIB;
use crate::protocol::{Command, Rejected, Reply};
use crate::{Driver, Error, Limits};

/// A naive worker with no arena: what every reply must be, but for `us` and a rejection's words.
#[derive(Clone, Debug)]
pub struct Model {
    limits: Limits,
    computes_bands: bool,
    partition: Option<Partition>,
}

impl Model {
    /// A worker that has had no `init`, and rejects a capacity or a partition beyond `limits`.
    pub fn new(limits: Limits) -> Self {
        Self { limits, computes_bands: true, partition: None }
    }

    /// The same, but every band is 0, which is much quicker.
    pub(super) fn unlit(limits: Limits) -> Self {
        Self { computes_bands: false, ..Self::new(limits) }
    }

    pub(super) fn partition(&self) -> Option<&Partition> {
        self.partition.as_ref()
    }

    /// Every reason that there is to reject `command` now. A worker may give any one of them.
    pub fn faults(&self, command: &Command) -> Vec<Code> {
        validity::faults(command, self.partition(), self.limits)
    }

    /// Runs one command.
    pub fn answer(&mut self, command: &Command) -> Reply {
        if let Some(&code) = self.faults(command).first() {
            return Reply::Rejected(Rejected::new(code, "the model finds this command invalid"));
        }
        match (command, &mut self.partition) {
            (Command::Init { config, chunks }, partition) => {
                Reply::Ready(partition.insert(Partition::new(*config, chunks)).telemetry())
            }
            (_, None) => unreachable!("only init is valid before init"),
            (Command::Table { chunk_id, floats, bytes }, Some(partition)) => {
                let admitted = partition.admit_table(*chunk_id, floats, bytes);
                Reply::Ack { admitted, telemetry: partition.telemetry() }
            }
            (Command::Configure(capacity), Some(partition)) => {
                partition.resize(capacity.bytes);
                Reply::Configured(partition.telemetry())
            }
            (Command::Jobs { frame, view, jobs }, Some(partition)) => {
                let mut done = partition.run_batch(*frame, view, jobs);
                if self.computes_bands {
                    done.bands.clear();
                    partition.updates.iter().for_each(|update| update.light(&mut done.bands));
                }
                Reply::Done(done)
            }
            (Command::Inspect, Some(partition)) => {
                Reply::Inspected { entries: partition.entries(), telemetry: partition.telemetry() }
            }
        }
    }
}

impl Driver for Model {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        Ok(self.answer(command))
    }

    fn limits(&self) -> Limits {
        self.limits
    }
}
