//! The settings, and the run over many sequences.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use super::heap::Heap;
use super::judge::Judge;
use super::outcome::{Failure, Report};
use super::rule::{Order, Rule};
use super::sequence::Sequence;
use super::states;
use super::subject::Subject;
use crate::random::Rng;

/// Smallest first. The last passes 16 bits.
const BUDGETS: [usize; 6] = [8, 100, 256, 1000, 4096, 66_000];

/// A check of one kind of cache. By default it promises every [`Rule`] that it has the means for.
#[derive(Clone)]
#[must_use = "nothing is checked until `assert` or `run`"]
pub struct Kit<F> {
    new: F,
    budgets: Vec<usize>,
    order: Option<Order>,
    opted_out: Vec<Rule>,
    seed: u64,
    sequences: usize,
}

impl<S: Subject, F: Fn(usize) -> S> Kit<F> {
    /// `new` makes an empty cache with a budget of that many bytes, from 8 to 66,000.
    pub fn new(new: F) -> Self {
        let budgets = BUDGETS.to_vec();
        Self { new, budgets, order: None, opted_out: Vec::new(), seed: 0, sequences: 256 }
    }

    /// Uses only this budget, as a cache of a fixed size needs.
    pub fn budget(self, bytes: usize) -> Self {
        Self { budgets: vec![bytes], ..self }
    }

    /// Declares the policy, and so promises [`Rule::Order`].
    pub fn order(self, order: Order) -> Self {
        Self { order: Some(order), ..self }
    }

    /// Opts out of a rule. The report lists it.
    pub fn without(mut self, rule: Rule) -> Self {
        self.opted_out.push(rule);
        self
    }

    /// Chooses other sequences than those of seed 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays this many sequences, in place of 256.
    pub fn sequences(self, sequences: usize) -> Self {
        Self { sequences, ..self }
    }

    /// [Runs](Self::run), and prints the report.
    ///
    /// # Panics
    /// With the failure, or if the cache never held an entry, since that shows nothing.
    #[track_caller]
    pub fn assert(&self) -> Report {
        let report = match self.run() {
            Ok(report) => report,
            Err(failure) => panic!("{failure}"),
        };
        assert!(report.reach.entries > 0, "the cache never held an entry: {report}");
        println!("{report}");
        report
    }

    /// Plays the sequences, each on a new cache.
    ///
    /// # Errors
    /// The first broken rule or panic, shrunk.
    pub fn run(&self) -> Result<Report, Failure> {
        let blank = self.blank_report();
        let without = |rule: Rule| {
            let mut blank = blank.clone();
            blank.held.remove(&rule).and_then(|_| self.play_all(&blank).err())
        };
        self.play_all(&blank).map_err(|failure| match failure.rule {
            // Victims in another order than the declared one can look like too many, so look for a
            // failure of either rule by itself.
            Some(Rule::Victims) if blank.held.contains_key(&Rule::Order) => {
                without(Rule::Order).or_else(|| without(Rule::Victims)).unwrap_or(failure)
            }
            _ => failure,
        })
    }

    /// `blank` holds the rules to check.
    fn play_all(&self, blank: &Report) -> Result<Report, Failure> {
        let (mut report, mut rng) = (blank.clone(), Rng::new(self.seed));
        for &budget in self.budgets.iter().cycle().take(self.sequences) {
            let sequence = Sequence::draw(&mut rng, budget, blank.held.contains_key(&Rule::Pins));
            if let Err(first) = self.play(&sequence, &mut report) {
                let again = |sequence: &Sequence| {
                    let failure = self.play(sequence, &mut blank.clone()).err();
                    failure.filter(|failure| failure.rule == first.rule)
                };
                let shrunk = sequence.shrink(&self.budgets, |shorter| again(shorter).is_some());
                // A cache with a random hasher may not fail twice.
                return Err(again(&shrunk).unwrap_or(first));
            }
        }
        report.heap = self.budgets.last().and_then(|&budget| Heap::measure(&self.new, budget));
        Ok(report)
    }

    fn blank_report(&self) -> Report {
        let is_promised = |rule: &Rule| match rule {
            _ if self.opted_out.contains(rule) => false,
            Rule::Order => self.order.is_some(),
            Rule::Pins => self.has_pins(),
            _ => self.has_state_for(*rule),
        };
        let (promised, not_promised): (Vec<_>, _) =
            Rule::ALL.iter().copied().partition(is_promised);
        let held = promised.into_iter().map(|rule| (rule, 0)).collect();
        Report { seed: self.seed, held, not_promised, ..Report::default() }
    }

    fn has_state_for(&self, rule: Rule) -> bool {
        let is_offered = |&budget: &usize| {
            states::is_offered(rule, || (self.new)(budget), budget) != Some(false)
        };
        panic::catch_unwind(AssertUnwindSafe(|| self.budgets.iter().any(is_offered)))
            .unwrap_or(true)
    }

    /// A panic here is left for a sequence to find.
    fn has_pins(&self) -> bool {
        let pins = |&budget: &usize| {
            let mut cache = (self.new)(budget);
            cache.insert(0, &[0]) && cache.set_pinned(0, true)
        };
        panic::catch_unwind(AssertUnwindSafe(|| self.budgets.iter().any(pins))).unwrap_or(true)
    }

    fn play(&self, sequence: &Sequence, report: &mut Report) -> Result<(), Failure> {
        let order = self.order.filter(|_| report.held.contains_key(&Rule::Order));
        let mut calls = Vec::new();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            Judge::play((self.new)(sequence.budget), sequence, order, &mut calls, report)
        }));
        report.calls += calls.len() as u64;
        let (rule, detail) = match outcome {
            Ok(Ok(())) => return Ok(()),
            Ok(Err((rule, detail))) => (Some(rule), detail),
            Err(payload) => {
                let message = payload.downcast_ref::<String>().map(String::as_str);
                let message = message.or(payload.downcast_ref::<&str>().copied());
                (None, message.unwrap_or("no message").into())
            }
        };
        Err(Failure { rule, detail, seed: self.seed, budget: sequence.budget, calls })
    }
}

impl<F> fmt::Debug for Kit<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kit").field("seed", &self.seed).finish_non_exhaustive()
    }
}
