//! A worker, the audit and the model, in step.

use std::collections::HashMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::difference::{self, Difference};
use super::{Model, rules};
use crate::protocol::{Command, Done, Reply};
use crate::{Audited, Check, Driver, Error, Limits};

/// Bounds the memory that a long run spends on remembering bands.
const MAX_REMEMBERED_UPDATES: usize = 1 << 14;

/// How much of each reply must equal the model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Comparison {
    /// What the contract fixes. Bands must have the right length, and repeat when the tick does.
    Contract,
    /// That, and this project's own lighting function and rejection codes.
    Exact,
}

/// What found a worker at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// One of the audit's checks.
    Audit(Check),
    /// The comparison with the model.
    Model,
    /// The same, on a line that only JSON can spell: see [`Program::verify`](super::Program::verify).
    Syntax,
    /// None of them: the worker panicked, crashed, hung or made no sense.
    Reply,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Audit(check) => check.fmt(f),
            Self::Model => f.write_str("model"),
            Self::Syntax => f.write_str("syntax"),
            Self::Reply => f.write_str("reply"),
        }
    }
}

/// A worker's first wrong answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Failure {
    /// Which check.
    pub cause: Cause,
    /// The command's position, from 1.
    pub number: u64,
    /// The command, in a few words.
    pub command: String,
    /// What was wrong.
    pub detail: String,
    /// The rule of the contract that was broken, as a sentence. `None` if the driver failed, as it
    /// does when a board resets or its link closes: that need not be the worker's fault.
    pub rule: Option<&'static str>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cause, number, command, detail, rule } = self;
        write!(f, "the {cause} check failed after command {number} ({command}): {detail}")?;
        rule.map_or(Ok(()), |rule| write!(f, ". The rule: {rule}"))
    }
}

/// A driver's error for which the worker alone is to blame.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct NoValidReply(pub String);

/// Audits every command, and compares its reply and the entries after it with the [`Model`]'s.
#[derive(Debug)]
pub struct Checked<D> {
    audited: Audited<Compared<D>>,
    commands: u64,
}

impl<D: Driver> Checked<D> {
    /// Either `driver` has had no `init`, or the first command sent is a valid one.
    pub fn new(driver: D, comparison: Comparison) -> Self {
        let model = match comparison {
            Comparison::Contract => Model::unlit(driver.limits()),
            Comparison::Exact => Model::new(driver.limits()),
        };
        let compared =
            Compared { driver, model, comparison, bands_seen: HashMap::new(), difference: None };
        Self { audited: Audited::new(compared), commands: 0 }
    }

    /// The driver inside.
    pub fn inner(&self) -> &D {
        &self.audited.inner().driver
    }

    /// Sends one command.
    ///
    /// # Errors
    /// If the worker is at fault. Send nothing more after that.
    pub fn send(&mut self, command: &Command) -> Result<Reply, Failure> {
        self.commands += 1;
        let outcome = catch_unwind(AssertUnwindSafe(|| self.audited.send(command)));
        let (cause, rule, detail) = match (outcome, self.audited.inner_mut().difference.take()) {
            (Ok(Ok(reply)), None) => return Ok(reply),
            (Ok(Err(Error::Audit(found))), _) => {
                (Cause::Audit(found.check), Some(rules::of_check(found.check)), found.detail)
            }
            (_, Some(Difference { rule, detail })) => (Cause::Model, Some(rule), detail),
            (Ok(Err(Error::Transport(error))), None) if error.is::<NoValidReply>() => {
                (Cause::Reply, Some(rules::ONE_REPLY), error.to_string())
            }
            (Ok(Err(error)), None) => (Cause::Reply, None, error.to_string()),
            (Err(_), None) => (Cause::Reply, Some(rules::ONE_REPLY), "the worker panicked".into()),
        };
        Err(Failure { cause, number: self.commands, command: command.to_string(), detail, rule })
    }

    pub(super) fn model(&self) -> &Model {
        &self.audited.inner().model
    }

    /// Sends each command in turn.
    ///
    /// # Errors
    /// At the first that the worker gets wrong.
    pub fn run(&mut self, commands: &[Command]) -> Result<(), Failure> {
        commands.iter().try_for_each(|command| self.send(command).map(drop))
    }
}

/// Sits inside the audit, to see its inspections, and keeps a difference until the audit has spoken.
#[derive(Debug)]
struct Compared<D> {
    driver: D,
    model: Model,
    comparison: Comparison,
    /// By chunk id, table, tick and whether they were detailed.
    bands_seen: HashMap<(u32, u64, u64, bool), Vec<u8>>,
    difference: Option<Difference>,
}

impl<D: Driver> Driver for Compared<D> {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let reply = self.driver.send(command)?;
        if self.difference.is_none() {
            self.difference = self.compare(command, &reply).err();
        }
        Ok(reply)
    }

    fn limits(&self) -> Limits {
        self.driver.limits()
    }
}

impl<D> Compared<D> {
    fn compare(&mut self, command: &Command, found: &Reply) -> Result<(), Difference> {
        let exact = self.comparison == Comparison::Exact;
        let chunks_before = self.model.partition().map(|partition| partition.chunks.clone());
        let mut expected = self.model.answer(command);
        match (found, &mut expected) {
            (Reply::Rejected(found), Reply::Rejected(expected)) => {
                if found.code.is_empty() || found.message.is_empty() {
                    return Err(Difference {
                        rule: rules::REJECTION,
                        detail: "the code or the message is empty".into(),
                    });
                }
                if exact && !self.model.faults(command).into_iter().any(|code| found.is(code)) {
                    let detail = format!("code is {} but should be {}", found.code, expected.code);
                    return Err(Difference { rule: rules::REJECTION, detail });
                }
                return Ok(());
            }
            (_, Reply::Rejected(expected)) => {
                let detail = format!("an invalid command ({}) was accepted", expected.code);
                return Err(Difference {
                    rule: rules::of_code(self.model.faults(command)[0]),
                    detail,
                });
            }
            (Reply::Done(found), Reply::Done(expected)) => {
                expected.us = found.us.max(0.0);
                if !exact && found.bands.len() == expected.bands.len() {
                    expected.bands.copy_from_slice(&found.bands);
                }
            }
            _ => {}
        }
        if *found != expected {
            return Err(difference::describe(found, &expected));
        }
        match (command, found) {
            (Command::Init { chunks, .. }, _) if chunks_before.as_ref() != Some(chunks) => {
                self.bands_seen.clear();
                Ok(())
            }
            (_, Reply::Done(done)) if !exact => self.check_bands_repeat(done),
            _ => Ok(()),
        }
    }

    fn check_bands_repeat(&mut self, done: &Done) -> Result<(), Difference> {
        if self.bands_seen.len() > MAX_REMEMBERED_UPDATES {
            self.bands_seen.clear();
        }
        let mut rest = done.bands.as_slice();
        for update in self.model.partition().iter().flat_map(|partition| &partition.updates) {
            let bands;
            (bands, rest) = rest.split_at(update.table.table_bytes as usize / 20 * 4);
            let key = (update.chunk_id, update.table.fingerprint, update.tick, update.detailed);
            if self.bands_seen.entry(key).or_insert_with(|| bands.to_vec()) != bands {
                let detail = format!(
                    "the bands of chunk {} differ from those it had before at tick {}",
                    update.chunk_id, update.tick
                );
                return Err(Difference { rule: rules::BANDS_REPEAT, detail });
            }
        }
        Ok(())
    }
}
