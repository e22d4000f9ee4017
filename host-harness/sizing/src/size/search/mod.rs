//! Choosing the runs that answer a question, for one policy.

mod fewest;
mod least;
mod sizes;

use cellcity_arena::Mode;

pub use self::sizes::Sizes;
use super::bound::Bound;
use super::play::play;
use super::run::Split;
use super::shape::Shape;
use super::{Error, Log, MAX_RAM_BYTES, Question, Run};

/// A guess at the entries is run again if its own run shows it to be off by more than this factor.
const TOLERANCE: f64 = 1.1;
const MAX_CURVE_POINTS: u32 = 12;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub log: &'a Log,
    pub sizes: &'a Sizes,
    pub bound: &'a Bound,
    pub question: &'a Question,
    pub shape: Shape,
    /// The least room for values.
    pub least_bytes: u32,
    pub on_played: &'a (dyn Fn(u64) + Sync),
}

/// The free choices that lead to a [`Split`].
#[derive(Clone, Copy, Debug)]
struct Choice {
    entries: u32,
    /// One part in this many is slack. By default it is as advised.
    slack_divisor: Option<u32>,
    /// Values get what the entries leave, but no more than this.
    max_bytes: u32,
}

impl Choice {
    const NO_SLACK: Option<u32> = Some(u32::MAX);
}

impl Search<'_> {
    /// The memories that the curves are drawn at: powers of two, from one that holds a few values to one
    /// that holds all.
    pub fn curve_memories(&self) -> Vec<u32> {
        let power = |bytes: u64| bytes.min(MAX_RAM_BYTES.into()).next_power_of_two().ilog2();
        let least = power(self.least_ram_bytes().into());
        let highest = power(self.ram_for_all().into()).max(least);
        let lowest = power(4 * u64::from(self.sizes.median())).max(10).min(highest - 3).max(least);
        let step = (highest - lowest + 1).div_ceil(MAX_CURVE_POINTS);
        let is_drawn = |power: &u32| power.is_multiple_of(step) || *power == highest;
        (lowest..=highest).filter(is_drawn).map(|power| 1 << power).collect()
    }

    /// The first guess at each memory, which a search within that memory can only improve on.
    pub fn curve(&self, memories: &[u32]) -> Result<Vec<Run>, Error> {
        memories.iter().map(|&ram| Ok(self.guess(ram)?.1)).collect()
    }

    pub fn least_ram_bytes(&self) -> u32 {
        self.shape.ram_bytes(self.least_bytes, self.question.entries.unwrap_or(1))
    }

    /// The memory beyond which nothing is gained.
    pub fn ram_for_all(&self) -> u32 {
        let all = self.split(MAX_RAM_BYTES, self.choice_for_all());
        self.shape.ram_bytes(all.bytes, all.entries)
    }

    /// A good split in one or two runs: that in which entries and bytes run out together.
    fn guess(&self, ram: u32) -> Result<(Choice, Run), Error> {
        let all = self.choice_for_all();
        if ram >= self.ram_for_all() && self.question.bytes.is_none() {
            return Ok((all, self.play(self.split(ram, all))?));
        }
        let advised = Choice { slack_divisor: None, max_bytes: ram, ..all };
        if self.question.bytes.is_some() {
            return Ok((advised, self.play(self.split(ram, advised))?));
        }

        let balanced = |mean_len: f64| {
            let fixed = self.shape.ram_bytes(0, 0);
            let entry_bytes =
                f64::from(self.shape.ram_bytes(ram, 1000) - self.shape.ram_bytes(ram, 0)) / 1000.0;
            Choice {
                entries: (f64::from(ram.saturating_sub(fixed)) / (mean_len + entry_bytes)) as u32,
                ..advised
            }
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

    /// With room for every value nothing is evicted, so no slack is needed.
    fn choice_for_all(&self) -> Choice {
        let (max_bytes, entries) = self.sizes.room_for_all(self.question);
        Choice { entries: entries.into(), slack_divisor: Choice::NO_SLACK, max_bytes }
    }

    /// The split nearest to `choice` that fits `ram` and keeps what the question fixes.
    fn split(&self, ram: u32, choice: Choice) -> Split {
        let Question { bytes, entries, slack, max_move, exact, align, .. } = *self.question;
        let fits = |bytes, entries| self.shape.ram_bytes(bytes, entries) <= ram;
        let entries = entries.unwrap_or_else(|| {
            let wanted = choice.entries.min(self.sizes.room_for_all_entries().into());
            largest(1, wanted, |entries| fits(self.least_bytes, entries as u16)) as u16
        });
        let bytes = bytes.unwrap_or_else(|| {
            let (low, high) = (self.least_bytes / align, choice.max_bytes.min(ram) / align);
            align * largest(low, high, |units| fits(units * align, entries))
        });
        let advice = Mode::bounded_for(bytes as usize, self.sizes.longest_up_to(bytes) as usize);
        match advice {
            Mode::Bounded { slack: advised_slack, max_move: advised_move } if !exact => {
                let chosen =
                    choice.slack_divisor.map_or(advised_slack as u32, |divisor| bytes / divisor);
                let max_move = max_move.unwrap_or(advised_move.min(2 * bytes as usize) as u32);
                Split { bytes, entries, slack: slack.unwrap_or(chosen), max_move: Some(max_move) }
            }
            _ => Split { bytes, entries, slack: 0, max_move: None },
        }
    }

    fn play(&self, split: Split) -> Result<Run, Error> {
        play(self.log, self.shape, split, self.on_played)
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
