//! Random commands. The model runs beside the generator, so each can be aimed at the present state.

mod buildings;
mod camera;
mod cities;
mod invalid;
mod kind;
mod openings;
mod roundings;
mod script;
mod share;

use std::sync::Arc;

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

pub(super) use self::kind::Kind;
use self::script::{Resizing, Script};
use self::share::Share;
use super::shrink::Shrinking;
use crate::Limits;
use crate::city::City;
use crate::protocol::Command;
use crate::random::Rng;

/// A proptest strategy for a worker's whole life: a list of commands that keeps within its limits.
///
/// Capacities are aimed so that a request finds its bytes free, one fewer or one more. Cameras stand
/// on 560, 1,050 and 1,150 m, and planes touch corners. There are empty chunks, resent tables, second
/// `init`s, and about one invalid command in eight.
///
/// Most cities are tiny, and one in sixteen is large. Crowded workers and long lives take more
/// commands than a property test should: [`Verification`](super::Verification) runs those.
#[derive(Clone, Debug)]
pub struct Scenarios {
    limits: Limits,
    city: Option<Arc<City>>,
    length: usize,
    starts_with_init: bool,
}

impl Scenarios {
    /// Scenarios of 120 commands, on generated cities, for a worker that has had no `init`.
    pub fn new(limits: Limits) -> Self {
        Self { limits, city: None, length: 120, starts_with_init: false }
    }

    /// Uses this city's chunks and tables.
    pub fn on_city(self, city: Arc<City>) -> Self {
        Self { city: Some(city), ..self }
    }

    /// Sets how many commands a scenario has.
    pub fn with_length(self, length: usize) -> Self {
        Self { length, ..self }
    }

    /// Begins each with a valid `init`, for a worker that may have been used before.
    pub fn starting_with_init(self) -> Self {
        Self { starts_with_init: true, ..self }
    }

    /// The scenario that `seed` stands for, without proptest.
    pub fn generate(&self, seed: u64) -> Vec<Command> {
        let mut rng = Rng::new(seed);
        let kind = if rng.one_in(16) { Kind::Large } else { Kind::Tiny };
        let mut script = self.write(kind, rng);
        script.steps(self.length.saturating_sub(script.commands.len()), Resizing::Any);
        script.commands.truncate(self.length);
        script.commands
    }

    /// A scenario that takes as many commands as its kind needs to reach its goal.
    pub(super) fn generate_whole(&self, kind: Kind, seed: u64) -> Vec<Command> {
        self.write(kind, Rng::new(seed)).commands
    }

    fn write(&self, kind: Kind, mut rng: Rng) -> Script<'_> {
        let share = self.ordinary_share(&mut rng);
        let mut script = Script::new(rng, self.limits, share);
        if !self.starts_with_init {
            script.start_too_early();
        }
        match (kind, &self.city) {
            (Kind::Tiny, _) => {
                self.wander(&mut script);
                return script;
            }
            (Kind::Roundings, None) => {
                roundings::try_each(&mut script);
                return script;
            }
            (_, Some(_)) => openings::fill(&mut script),
            (Kind::Large, None) => {
                script.share = cities::large(self.limits, &mut script.rng);
                openings::fill(&mut script);
            }
            (Kind::ExactFits, None) => openings::fit_each_capacity(&mut script),
            (Kind::Crowded { entries, id }, None) => openings::crowd(&mut script, entries, id),
            (Kind::ManyUpdates, None) => openings::update_often(&mut script),
            (Kind::ManyEvictions(goal), None) => openings::evict_often(&mut script, goal),
        }
        script.steps(40, Resizing::NearLs);
        script.steps(40, Resizing::Any);
        script
    }

    /// Random steps, and now and then another `init`, perhaps of another city.
    fn wander<'a>(&'a self, script: &mut Script<'a>) {
        script.start();
        while script.commands.len() < self.length {
            if script.rng.one_in(200) {
                if script.rng.one_in(2) {
                    script.share = self.ordinary_share(&mut script.rng);
                }
                script.start();
            } else {
                script.step(Resizing::Any);
            }
        }
    }

    fn ordinary_share(&self, rng: &mut Rng) -> Share<'_> {
        match &self.city {
            Some(city) => Share::of(city, self.limits, rng),
            None => cities::tiny(self.limits, rng),
        }
    }
}

impl Strategy for Scenarios {
    type Tree = Shrinking;
    type Value = Vec<Command>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Shrinking::new(self.generate(any::<u64>().new_tree(runner)?.current())))
    }
}
