//! The split with the fewest misses in a given memory.

use std::collections::HashSet;

use super::{Choice, Search};
use crate::size::run::Split;
use crate::size::{Error, Run};

/// These are tried only for a `max_move` that was given, which the advised slack may not suit.
const SLACK_DIVISORS: [Option<u32>; 5] = [Some(4), Some(8), Some(16), Some(48), Choice::NO_SLACK];
/// The entries are first tried at these multiples of the guess, since misses may have several dips.
const WIDE_FACTORS: [f64; 4] = [0.25, 0.5, 0.75, 1.5];
/// Then they are moved by these, for as long as that helps.
const FINE_FACTORS: [f64; 2] = [1.12, 1.04];

impl Search<'_> {
    /// Stops early at a run with no more than `enough` misses. It tries the same splits in the same
    /// order whatever `enough` is, so a longer search never ends on a worse one.
    pub fn fewest_misses(&self, ram: u32, enough: u64) -> Result<Run, Error> {
        let (choice, run) = self.guess(ram)?;
        let tried = HashSet::from([self.split(ram, choice)]);
        let enough = enough.max(self.bound.unavoidable);
        let mut climb = Climb { search: self, ram, enough, tried, choice, run };

        // A long value that just fits empties the cache, so fewer bytes may miss less.
        for share in [2, 4, 8, 16] {
            let len = self
                .sizes
                .shortest_above(ram / share)
                .filter(|&len| len <= ram && len > self.least_bytes);
            if let Some(len) = len.filter(|_| self.question.bytes.is_none()) {
                let entries = (f64::from(len) / self.sizes.mean_up_to(len - 1).max(1.0)) as u32;
                climb.tries(Choice { max_bytes: len - 1, entries, ..choice })?;
            }
        }
        let start = climb.choice;
        for factor in WIDE_FACTORS {
            climb.tries(climb.scaled(start, factor))?;
        }
        for slack_divisor in SLACK_DIVISORS.into_iter().filter(|_| self.question.max_move.is_some())
        {
            climb.tries(Choice { slack_divisor, ..climb.choice })?;
        }
        for factor in FINE_FACTORS {
            while climb.tries(climb.scaled(climb.choice, factor))?
                || climb.tries(climb.scaled(climb.choice, factor.recip()))?
            {}
        }
        // Where the bytes are fixed, entries that were never used only cost memory.
        if self.question.bytes.is_some() {
            climb.enough = 0;
            // With one to spare, not even a victim changes.
            let peak = u32::from(climb.run.peak_entries);
            for entries in [peak, peak + 1] {
                if entries < climb.run.entries.into() {
                    climb.tries(Choice { entries, ..climb.choice })?;
                }
            }
        }
        Ok(climb.run)
    }
}

/// The best so far.
struct Climb<'a> {
    search: &'a Search<'a>,
    ram: u32,
    enough: u64,
    tried: HashSet<Split>,
    choice: Choice,
    run: Run,
}

impl Climb<'_> {
    /// Tells whether `choice` is the new best.
    fn tries(&mut self, choice: Choice) -> Result<bool, Error> {
        let split = self.search.split(self.ram, choice);
        if self.run.misses <= self.enough || !self.tried.insert(split) {
            return Ok(false);
        }
        let run = self.search.play(split)?;
        let is_better = run.rank() < self.run.rank();
        if is_better {
            (self.choice, self.run) = (choice, run);
        }
        Ok(is_better)
    }

    /// With at least one entry more or less, unless the bytes are fixed and entries are to spare.
    fn scaled(&self, choice: Choice, factor: f64) -> Choice {
        let entries = f64::from(self.search.split(self.ram, choice).entries) * factor;
        let entries = if factor > 1.0 { entries.ceil() } else { entries.floor() };
        match self.search.question.bytes {
            Some(_) => choice,
            None => Choice { entries: entries as u32, ..choice },
        }
    }
}
