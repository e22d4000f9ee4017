//! The random comparison: scenario after scenario, and the least that fails if one does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use proptest::strategy::ValueTree;

use super::generate::Kind;
use super::{Cause, Checked, Comparison, Failure, Model, Scenarios, Shrinking, Tally};
use crate::Driver;
use crate::city::City;
use crate::protocol::Command;
use crate::random::Rng;

const SCENARIO_LENGTH: usize = 250;

/// The settings of one run. The same settings and limits give the same commands, and a longer run
/// begins with those of a shorter one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// Chooses the commands.
    pub seed: u64,
    /// How many to send, not counting the audit's inspections.
    pub commands: u64,
    /// How much must agree.
    pub comparison: Comparison,
    /// The city to use instead of generated ones.
    pub city: Option<Arc<City>>,
    /// Whether a worker just opened has had no `init`. A board that stays powered may have.
    pub opens_fresh: bool,
    /// How long a failure may be shrunk for: 20 seconds unless changed.
    pub shrinking_time: Duration,
}

/// How a run ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// What the worker got right.
    pub tally: Tally,
    /// What it got wrong, if anything.
    pub counterexample: Option<Counterexample>,
}

/// Commands that a worker gets wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// One command a line, as `cellcity session` reads them. The last is the one that fails.
    pub transcript: Vec<String>,
    /// How it fails.
    pub failure: Failure,
    /// Whether a newly opened worker failed on them too. If not, they could not be shrunk.
    pub reproduced: bool,
}

/// How long a worker is given for a reply.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patience {
    Full,
    /// For the trials that shrink a hang, each of which would otherwise wait it out.
    Short,
}

impl Verification {
    /// The contract's comparison, on generated cities.
    pub fn new(seed: u64, commands: u64) -> Self {
        Self {
            seed,
            commands,
            comparison: Comparison::Contract,
            city: None,
            opens_fresh: true,
            shrinking_time: Duration::from_secs(20),
        }
    }

    /// Opens one worker and runs until it fails or the commands are spent. To shrink a failure, it
    /// opens a new worker for each trial.
    ///
    /// # Errors
    /// If the first `open` does.
    pub fn run<D: Driver, E>(
        &self,
        mut open: impl FnMut() -> Result<D, E>,
        progress: impl FnMut(&Tally),
    ) -> Result<Verdict, E> {
        self.search(|_| open(), progress)
    }

    /// Sends just these commands.
    pub fn replay(&self, driver: impl Driver, commands: &[Command]) -> Verdict {
        let (mut checked, mut tally) = (Checked::new(driver, self.comparison), Tally::default());
        let failure = tally.follow(&mut checked, commands).err();
        let counterexample = failure.map(|failure| Counterexample::new(commands, failure, true));
        Verdict { tally, counterexample }
    }

    pub(super) fn search<D: Driver, E>(
        &self,
        mut open: impl FnMut(Patience) -> Result<D, E>,
        mut progress: impl FnMut(&Tally),
    ) -> Result<Verdict, E> {
        let driver = open(Patience::Full)?;
        let mut first = Scenarios::new(driver.limits()).with_length(SCENARIO_LENGTH);
        if let Some(city) = &self.city {
            first = first.on_city(Arc::clone(city));
        }
        let later = first.clone().starting_with_init();
        let mut checked = Checked::new(driver, self.comparison);
        let (mut tally, mut seeds, mut previous) =
            (Tally::default(), Rng::new(self.seed), Vec::new());
        for position in 0.. {
            let before = tally.commands;
            if before >= self.commands {
                break;
            }
            let scenarios = if before == 0 && self.opens_fresh { &first } else { &later };
            let mut commands =
                scenarios.generate_whole(Kind::at(position, &mut seeds), seeds.next_u64());
            commands.truncate((self.commands - before).try_into().unwrap_or(usize::MAX));
            if let Err(failure) = tally.follow(&mut checked, &commands) {
                drop(checked);
                commands.truncate((tally.commands - before + 1) as usize);
                // An `init` that fails to clear something shows only after another scenario.
                let with_history = [previous, commands.clone()].concat();
                let shrunk = [&commands, &with_history]
                    .into_iter()
                    .find_map(|commands| self.shrink(commands, failure.cause, &mut open));
                let counterexample = shrunk.or_else(|| {
                    let failure = Failure { number: with_history.len() as u64, ..failure };
                    Some(Counterexample::new(&with_history, failure, false))
                });
                return Ok(Verdict { tally, counterexample });
            }
            progress(&tally);
            previous = commands;
        }
        Ok(Verdict { tally, counterexample: None })
    }

    /// `None` unless `commands` fail again.
    fn shrink<D: Driver, E>(
        &self,
        commands: &[Command],
        cause: Cause,
        open: &mut impl FnMut(Patience) -> Result<D, E>,
    ) -> Option<Counterexample> {
        let mut attempt = |commands: &[Command], patience: Patience| {
            let driver = open(patience).ok()?;
            let clears_history = Model::new(driver.limits()).faults(commands.first()?).is_empty();
            if !self.opens_fresh && !clears_history {
                return None;
            }
            let failure = Checked::new(driver, self.comparison).run(commands).err()?;
            (failure.cause == cause).then_some(failure)
        };
        let patience = if cause == Cause::Reply { Patience::Short } else { Patience::Full };
        let started = Instant::now();
        attempt(commands, patience)?;
        let (mut tree, mut least) = (Shrinking::new(commands.to_vec()), commands.to_vec());
        let mut has_trial = tree.simplify();
        while has_trial && started.elapsed() < self.shrinking_time {
            let mut trial = tree.current();
            has_trial = if let Some(failure) = attempt(&trial, patience) {
                trial.truncate(failure.number as usize);
                tree.truncate(trial.len());
                least = trial;
                tree.simplify()
            } else {
                tree.complicate()
            };
        }
        attempt(&least, Patience::Full).map(|failure| Counterexample::new(&least, failure, true))
    }
}

impl Counterexample {
    fn new(commands: &[Command], failure: Failure, reproduced: bool) -> Self {
        let sent = commands.iter().take(failure.number as usize);
        Self { transcript: sent.map(line_of).collect(), failure, reproduced }
    }
}

pub(super) fn line_of(command: &Command) -> String {
    serde_json::to_string(command).expect("a command has only strings for keys")
}
