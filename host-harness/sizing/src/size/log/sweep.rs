//! A `retain`, for a cache that holds other keys than the recording one did.

use std::collections::HashMap;

/// What the firmware's own function said of the keys that it was shown, and a rule for the others.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    pub overrides_pins: bool,
    /// Whether each key was dropped.
    pub verdicts: HashMap<u32, bool>,
    rule: Option<Rule>,
}

/// The keys go whose number at `place` has these bits.
#[derive(Clone, Copy, Debug)]
struct Rule {
    place: usize,
    mask: u64,
    bits: u64,
}

impl Sweep {
    /// Looks for the plainest rule that explains every verdict: one of the key's numbers, or failing that
    /// the fewest of its top or bottom bits. A font or a zoom level is such a part of a key.
    pub fn learn(&mut self, numbers_of: impl Fn(u32) -> Vec<u64>) {
        let shown: Vec<_> =
            self.verdicts.iter().map(|(&key, &goes)| (numbers_of(key), goes)).collect();
        let Some((dropped, _)) = shown.iter().find(|(_, goes)| *goes) else { return };
        let tops = (1..64).rev().map(|shift| u64::MAX << shift);
        let bottoms = (1..64).rev().map(|shift| u64::MAX >> shift);
        // A key's only number is the key itself, and says nothing of others.
        let whole = (dropped.len() > 1).then_some(u64::MAX);
        let mut rules = whole.into_iter().chain(tops).chain(bottoms).flat_map(|mask| {
            dropped.iter().enumerate().map(move |(place, number)| Rule {
                place,
                mask,
                bits: number & mask,
            })
        });
        self.rule =
            rules.find(|rule| shown.iter().all(|(numbers, goes)| rule.drops(numbers) == *goes));
    }

    /// For a key that has no verdict.
    pub fn would_drop(&self, numbers: &[u64]) -> bool {
        self.rule.is_some_and(|rule| rule.drops(numbers))
    }
}

impl Rule {
    fn drops(self, numbers: &[u64]) -> bool {
        numbers.get(self.place).is_some_and(|number| number & self.mask == self.bits)
    }
}
