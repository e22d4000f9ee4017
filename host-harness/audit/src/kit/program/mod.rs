//! A worker in another process, behind JSON Lines.

mod process;
mod syntax;

use std::io;
use std::time::{Duration, Instant};

use self::process::Process;
use super::verify::Patience;
use super::{Cause, Comparison, Counterexample, Tally, Verdict, Verification};
use crate::{Driver, Limits};

/// Any program that speaks the protocol of `cellcity session`, in any language.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// Run by the system's shell.
    pub command_line: String,
    /// How long each reply may take. The first includes the program's start.
    pub timeout: Duration,
    /// What it can take.
    pub limits: Limits,
}

impl Program {
    /// A program with a host's limits, and ten seconds for each reply.
    pub fn new(command_line: impl Into<String>) -> Self {
        let (timeout, limits) = (Duration::from_secs(10), Limits::default());
        Self { command_line: command_line.into(), timeout, limits }
    }

    /// Starts it. The driver gives an error if the program hangs, exits or prints anything but a
    /// reply. On Unix, dropping the driver ends the program's whole process group.
    ///
    /// # Errors
    /// If the shell cannot be started.
    pub fn spawn(&self) -> io::Result<impl Driver + use<>> {
        self.start(Patience::Full)
    }

    /// Runs `verification`. Then sends a fixed list of lines that lean on defaults, nulls, unknown
    /// fields and the number rules, or are no command at all; those are not tallied.
    ///
    /// # Errors
    /// If the program cannot be started.
    pub fn verify(
        &self,
        verification: &Verification,
        progress: impl FnMut(&Tally),
    ) -> io::Result<Verdict> {
        let mut verdict = verification.search(|patience| self.start(patience), progress)?;
        self.check_it_started(&verdict)?;
        if verdict.counterexample.is_none() {
            let comparison = verification.comparison;
            let found = self.replay(&syntax::lines(self.limits), comparison)?.counterexample;
            verdict.counterexample =
                found.map(|found| self.shrink(found, verification)).transpose()?;
        }
        Ok(verdict)
    }

    /// Whether `line` is in that fixed list, and so may be in a saved failure though it is no command.
    pub fn is_probed_with(&self, line: &str) -> bool {
        syntax::lines(self.limits).iter().any(|probe| probe == line)
    }

    /// Sends just these lines, as they are. None may be blank.
    ///
    /// # Errors
    /// If the program cannot be started.
    pub fn replay(&self, lines: &[String], comparison: Comparison) -> io::Result<Verdict> {
        let verdict = syntax::check(self.start(Patience::Full)?, lines, comparison);
        self.check_it_started(&verdict)?;
        Ok(verdict)
    }

    fn start(&self, patience: Patience) -> io::Result<Process> {
        Process::spawn(&self.command_line, self.timeout, self.limits, patience)
    }

    /// A program that gave no first reply is run once more, with no command that could be to blame.
    fn check_it_started(&self, verdict: &Verdict) -> io::Result<()> {
        match &verdict.counterexample {
            Some(found) if verdict.tally.commands == 0 && found.failure.cause == Cause::Reply => {
                self.start(Patience::Full)?.check_it_starts()
            }
            _ => Ok(()),
        }
    }

    fn shrink(
        &self,
        mut least: Counterexample,
        verification: &Verification,
    ) -> io::Result<Counterexample> {
        let started = Instant::now();
        let mut index = least.transcript.len() - 1;
        while index > 0 && started.elapsed() < verification.shrinking_time {
            index -= 1;
            let mut lines = least.transcript.clone();
            lines.remove(index);
            if let Some(found) = self.replay(&lines, verification.comparison)?.counterexample
                && found.transcript == lines
            {
                least = found;
            }
        }
        Ok(least)
    }
}
