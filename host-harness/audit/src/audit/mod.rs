//! The contract's audit: after every command, three separate accounts of the bytes must agree.

mod bill;
mod finding;

use cellcity_core::{Entry, Telemetry};

use self::bill::Bill;
pub(crate) use self::finding::Finding;
use crate::protocol::{Command, Reply};
use crate::{Check, Driver, Error, Limits, Refusals, json_diff};

/// Follows each command with `inspect`, and fails unless
///
/// ```text
/// ls   == arena.highWater == metadataBytes + the sum of the entries' bytes
/// peak == arena.peak <= arena.size == capacity
/// ```
///
/// It prices each entry afresh from the tables that were sent, and checks that victims went oldest
/// first and that a rejected command changed nothing. It must see the worker's `init`.
#[derive(Debug)]
pub struct Audited<D> {
    driver: D,
    commands: u64,
    /// `None` until an `init` succeeds.
    bill: Option<Bill>,
    last: Inspection,
}

#[derive(Debug, Default, PartialEq)]
struct Inspection {
    telemetry: Telemetry,
    entries: Vec<Entry>,
}

impl<D: Driver> Audited<D> {
    /// Audits every command that is sent to `driver` from now on.
    pub fn new(driver: D) -> Self {
        Self { driver, commands: 0, bill: None, last: Inspection::default() }
    }

    /// How many commands have been audited, not counting the audit's own inspections.
    pub fn commands(&self) -> u64 {
        self.commands
    }

    /// The driver inside.
    pub fn inner(&self) -> &D {
        &self.driver
    }

    /// The driver inside. What is sent to it directly is not audited.
    pub fn inner_mut(&mut self) -> &mut D {
        &mut self.driver
    }

    fn check(&mut self, command: &Command, reply: &Reply, inspected: Reply) -> Result<(), Finding> {
        let accepted = !matches!(reply, Reply::Rejected(_));
        if accepted {
            check_reply_type(command, reply)?;
            Bill::note(&mut self.bill, command);
        }
        let (bill, now) = match (&self.bill, inspected) {
            (Some(bill), Reply::Inspected { entries, telemetry }) => {
                (bill, Inspection { telemetry, entries })
            }
            (None, Reply::Rejected(_)) if !accepted => return Ok(()),
            (None, _) => {
                return Err(Finding::new(
                    Check::Protocol,
                    "a command was accepted before any init",
                ));
            }
            (_, other) => {
                return Err(Finding::new(
                    Check::Protocol,
                    format!("inspect was answered with {}", other.name()),
                ));
            }
        };

        now.check_accounts(bill)?;
        if let Some(reported) = reply.telemetry() {
            check_same(Check::Telemetry, ("the reply", reported), ("inspect", &now.telemetry))?;
        }
        if !accepted || matches!(command, Command::Inspect) {
            now.check_unchanged_from(&self.last)?;
        } else if !matches!(command, Command::Init { .. })
            && now.telemetry.evict != self.last.telemetry.evict
        {
            now.check_victims_since(&self.last)?;
        }
        self.last = now;
        Ok(())
    }
}

impl<D: Driver> Driver for Audited<D> {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let reply = self.driver.send(command)?;
        let inspected = self.driver.send(&Command::Inspect)?;
        self.commands += 1;
        match self.check(command, &reply, inspected) {
            Ok(()) => Ok(reply),
            Err(finding) => Err(finding.after(self.commands, command)),
        }
    }

    fn limits(&self) -> Limits {
        self.driver.limits()
    }

    fn refusals(&self) -> Option<Refusals> {
        self.driver.refusals()
    }
}

impl Inspection {
    fn check_accounts(&self, bill: &Bill) -> Result<(), Finding> {
        let Telemetry { ls, peak, capacity, metadata_bytes, cache_bytes, arena, .. } =
            self.telemetry;
        Finding::equal(
            Check::Capacity,
            ("capacity", capacity),
            ("the capacity sent", bill.capacity),
        )?;
        Finding::equal(Check::Capacity, ("arena.size", arena.size), ("capacity", capacity))?;
        Finding::at_most(Check::Capacity, ("peak", peak), ("capacity", capacity))?;
        Finding::equal(Check::HighWater, ("ls", ls), ("arena.highWater", arena.high_water))?;
        Finding::equal(Check::Peak, ("peak", peak), ("arena.peak", arena.peak))?;
        Finding::at_most(Check::Peak, ("ls", ls), ("peak", peak))?;
        Finding::equal(
            Check::Price,
            ("metadataBytes", metadata_bytes),
            ("45 for each owned chunk", bill.metadata_bytes),
        )?;

        let (mut sum, mut least_id) = (0, 0);
        for entry in &self.entries {
            if u64::from(entry.id) < least_id {
                return Err(Finding::new(
                    Check::Protocol,
                    format!("entry {} is out of order, or listed twice", entry.id),
                ));
            }
            bill.check(entry)?;
            sum += u64::from(entry.bytes);
            least_id = u64::from(entry.id) + 1;
        }
        Finding::equal(
            Check::Sum,
            ("ls", ls),
            ("metadataBytes + the entries' bytes", u64::from(metadata_bytes) + sum),
        )?;
        Finding::equal(Check::Sum, ("cacheBytes", cache_bytes), ("the entries' bytes", sum))
    }

    fn check_unchanged_from(&self, before: &Self) -> Result<(), Finding> {
        check_same(
            Check::Unchanged,
            ("the state before", &before.telemetry),
            ("the state after", &self.telemetry),
        )?;
        if before.entries == self.entries {
            return Ok(());
        }
        Err(Finding::new(
            Check::Unchanged,
            format!("the entries were {:?} but are now {:?}", before.entries, self.entries),
        ))
    }

    /// No entry may go while an older one stays unused.
    fn check_victims_since(&self, before: &Self) -> Result<(), Finding> {
        let (mut newest_gone, mut oldest_idle) = (None::<&Entry>, None::<&Entry>);
        let mut remaining = self.entries.iter().peekable();
        for old in &before.entries {
            while remaining.next_if(|entry| entry.id < old.id).is_some() {}
            match remaining.next_if(|entry| entry.id == old.id) {
                None if newest_gone.is_none_or(|gone| gone.serial < old.serial) => {
                    newest_gone = Some(old)
                }
                Some(entry)
                    if entry.serial == old.serial
                        && oldest_idle.is_none_or(|idle| old.serial < idle.serial) =>
                {
                    oldest_idle = Some(old);
                }
                _ => {}
            }
        }
        match newest_gone.zip(oldest_idle) {
            Some((gone, idle)) if idle.serial < gone.serial => Err(Finding::new(
                Check::Victim,
                format!(
                    "chunk {} with serial {} was evicted, but chunk {} with serial {} stayed",
                    gone.id, gone.serial, idle.id, idle.serial
                ),
            )),
            _ => Ok(()),
        }
    }
}

fn check_reply_type(command: &Command, reply: &Reply) -> Result<(), Finding> {
    match (command, reply) {
        (Command::Init { .. }, Reply::Ready(_))
        | (Command::Table { .. }, Reply::Ack { .. })
        | (Command::Configure(_), Reply::Configured(_))
        | (Command::Jobs { .. }, Reply::Done(_))
        | (Command::Inspect, Reply::Inspected { .. }) => Ok(()),
        _ => Err(Finding::new(
            Check::Protocol,
            format!("{} was answered with {}", command.name(), reply.name()),
        )),
    }
}

fn check_same(
    check: Check,
    (first_name, first): (&str, &Telemetry),
    (second_name, second): (&str, &Telemetry),
) -> Result<(), Finding> {
    if first == second {
        return Ok(());
    }
    let (first, second) = (serde_json::json!(first), serde_json::json!(second));
    let differences: Vec<String> = (json_diff::between(&first, &second).iter())
        .map(|json_diff::Unequal { path, left, right }| {
            format!("{path} is {left} in {first_name} but {right} in {second_name}")
        })
        .collect();
    Err(Finding::new(check, differences.join("; ")))
}
