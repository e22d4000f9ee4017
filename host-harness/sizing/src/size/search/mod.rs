//! Choosing the runs that answer a question, for one policy.

mod fewest;
mod least;
mod sizes;

use cellcity_arena::cache::{MAX_ENTRIES, Slot};

pub use self::sizes::Sizes;
use super::bound::Bound;
use super::play::play;
use super::run::Split;
use super::{Error, Log, MAX_RAM_BYTES, Policy, Question, Run};

/// A first guess keeps one part in this many as slack.
const SLACK_DIVISOR: u32 = 16;
/// A guess at the entries is run again if its own run shows it to be off by more than this factor.
const TOLERANCE: f64 = 1.1;
const MAX_CURVE_POINTS: u32 = 12;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub log: &'a Log,
    pub sizes: &'a Sizes,
    pub bound: &'a Bound,
    pub question: &'a Question,
    pub policy: Policy,
    pub on_played: &'a (dyn Fn(u64) + Sync),
}

/// The free choices that lead to a [`Split`].
#[derive(Clone, Copy, Debug)]
struct Choice {
    entries: u32,
    slack_divisor: u32,
    /// Values get what the entries leave, but no more than this.
    max_bytes: u32,
}

impl Choice {
    const NO_SLACK: u32 = u32::MAX;
}

impl Search<'_> {
    /// The memories that the curves are drawn at: powers of two, from one that holds a few values to one
    /// that holds all.
    pub fn curve_memories(sizes: &Sizes, question: &Question) -> Vec<u32> {
        let power = |bytes: u64| bytes.min(MAX_RAM_BYTES.into()).next_power_of_two().ilog2();
        let (bytes, entries) = sizes.room_for_all(question);
        let all = Policy::Sieve.ram_bytes(question.key_bytes, bytes, entries);
        let least = power(question.least_ram_bytes().into());
        let highest = power(all.into()).max(least);
        let lowest = power(4 * u64::from(sizes.median())).max(10).min(highest - 3).max(least);
        let step = (highest - lowest + 1).div_ceil(MAX_CURVE_POINTS);
        let is_drawn = |power: &u32| power.is_multiple_of(step) || *power == highest;
        (lowest..=highest).filter(is_drawn).map(|power| 1 << power).collect()
    }

    /// The first guess at each memory, which a search within that memory can only improve on.
    pub fn curve(&self, memories: &[u32]) -> Result<Vec<Run>, Error> {
        memories.iter().map(|&ram| Ok(self.guess(ram)?.1)).collect()
    }

    /// A good split in one or two runs: that in which entries and bytes run out together.
    fn guess(&self, ram: u32) -> Result<(Choice, Run), Error> {
        let all = self.choice_for_all();
        if self.split(ram, all) == self.split(MAX_RAM_BYTES, all) || self.question.bytes.is_some() {
            return Ok((all, self.play(self.split(ram, all))?));
        }

        let balanced = |mean_len: f64| {
            let entry_bytes = (size_of::<Slot>() + usize::from(self.question.key_bytes)) as f64;
            let spare = f64::from(ram.saturating_sub(self.ram_bytes(0, 0)));
            let entries = (spare / (mean_len + entry_bytes)) as u32;
            Choice { entries, slack_divisor: SLACK_DIVISOR, max_bytes: ram }
        };
        let choice = balanced(self.sizes.mean_up_to(ram));
        let first = self.play(self.split(ram, choice))?;
        let corrected = balanced(first.mean_len);
        let ratio = f64::from(self.split(ram, corrected).entries) / f64::from(first.entries);
        if ratio.max(ratio.recip()) <= TOLERANCE {
            return Ok((choice, first));
        }
        let second = self.play(self.split(ram, corrected))?;
        Ok(if second.rank() < first.rank() { (corrected, second) } else { (choice, first) })
    }

    /// The split beyond which memory gains nothing.
    fn choice_for_all(&self) -> Choice {
        let (max_bytes, entries) = self.sizes.room_for_all(self.question);
        Choice { entries: entries.into(), slack_divisor: Choice::NO_SLACK, max_bytes }
    }

    /// The split nearest to `choice` that fits `ram` and keeps what the question fixes.
    fn split(&self, ram: u32, choice: Choice) -> Split {
        let Question { bytes, entries, slack, max_move, .. } = *self.question;
        let least_bytes = self.question.least_bytes();
        let entries = entries.unwrap_or_else(|| {
            let wanted = choice.entries.min(self.sizes.key_count().min(MAX_ENTRIES) as u32);
            largest(1, wanted, |entries| self.ram_bytes(least_bytes, entries as u16) <= ram) as u16
        });
        let bytes = bytes.unwrap_or_else(|| {
            largest(least_bytes, choice.max_bytes.min(ram), |bytes| {
                self.ram_bytes(bytes, entries) <= ram
            })
        });
        let slack = max_move.map_or(0, |_| slack.unwrap_or(bytes / choice.slack_divisor));
        Split { bytes, entries, slack }
    }

    fn ram_bytes(&self, bytes: u32, entries: u16) -> u32 {
        self.policy.ram_bytes(self.question.key_bytes, bytes, entries)
    }

    fn play(&self, split: Split) -> Result<Run, Error> {
        play(self.log, self.question, self.policy, split, self.on_played)
    }
}

/// The largest number up to `high` that `fits`, as all below it do, and no less than `low`.
fn largest(mut low: u32, mut high: u32, fits: impl Fn(u32) -> bool) -> u32 {
    while low < high {
        match high - (high - low) / 2 {
            middle if fits(middle) => low = middle,
            middle => high = middle - 1,
        }
    }
    low
}
