//! Sequences of steps: drawing one from a seed, and shrinking one that fails.
//!
//! A size is an aim, such as "one more than the free bytes", so that it stays on its edge when
//! shrinking takes earlier steps away.

use std::collections::HashMap;

use crate::random::Rng;

#[derive(Clone, Debug)]
pub struct Sequence {
    pub budget: usize,
    /// Whether an insert may replace an entry. If not, that is removed first.
    pub replaces: bool,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Insert(u32, Aim),
    Get(u32),
    Remove(u32),
    TogglePin(u32),
}

/// What a value should be charged. A signed number is the bytes to add to that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// In 65,536ths of the budget.
    Share(u16),
    /// The free bytes, once the key's own entry and this many of the oldest are gone.
    Free(u8, i8),
    /// All that the pinned entries leave.
    Unpinned(i8),
    Budget(i8),
}

impl Sequence {
    pub fn draw(rng: &mut Rng, budget: usize, has_pins: bool) -> Self {
        let keys = rng.pick(&[3, 8, 24, 96]);
        let pin_odds = Some(rng.pick(&[2, 8])).filter(|_| has_pins && rng.one_in(2));
        // Large values empty a cache, so some sequences have few of them and grow crowded.
        let edge_odds = rng.pick(&[2, 4, 32]);
        let step = |rng: &mut Rng| {
            let key = rng.below(keys);
            match rng.below(16) {
                _ if pin_odds.is_some_and(|odds| rng.one_in(odds)) => Step::TogglePin(key),
                0 => Step::Remove(key),
                1..7 => Step::Get(key),
                _ if rng.one_in(edge_odds) => Step::Insert(key, Aim::edge(rng)),
                _ => Step::Insert(key, Aim::Share(rng.below(3 * 65_536 / (keys + 1)) as u16)),
            }
        };
        let steps = (0..16 + 3 * keys).map(|_| step(rng)).collect();
        Self { budget, replaces: rng.one_in(2), steps }
    }

    /// Drops steps, makes aims plain and takes the first of `budgets` that will do, for as long as it `fails`.
    pub fn shrink(mut self, budgets: &[usize], fails: impl Fn(&Self) -> bool) -> Self {
        loop {
            let before = self.complexity();
            let lengths = (0..=self.steps.len().max(1).ilog2()).rev().map(|power| 1 << power);
            for length in lengths {
                for start in (0..self.steps.len()).step_by(length).rev() {
                    let mut shorter = self.clone();
                    shorter.steps.drain(start..(start + length).min(self.steps.len()));
                    if fails(&shorter) {
                        self = shorter;
                    }
                }
            }
            for at in 0..self.steps.len() {
                if let Some(key) = self.steps[at].aimed_key() {
                    let mut plainer = Aim::PLAIN.iter().map(|&aim| {
                        let mut plainer = self.clone();
                        plainer.steps[at] = Step::Insert(key, aim);
                        plainer
                    });
                    self = plainer.find(&fails).unwrap_or(self);
                }
            }
            let smaller = budgets.iter().filter(|&&budget| budget < self.budget);
            let found = smaller.map(|&budget| Self { budget, ..self.clone() }).find(&fails);
            self = found.unwrap_or(self);
            if self.complexity() == before {
                return Some(self.renumbered()).filter(&fails).unwrap_or(self);
            }
        }
    }

    fn complexity(&self) -> [usize; 3] {
        let aimed = self.steps.iter().filter_map(|step| step.aimed_key()).count();
        [self.steps.len(), aimed, self.budget]
    }

    /// With the keys counted from 0, as they first appear.
    fn renumbered(&self) -> Self {
        let (mut renumbered, mut numbers) = (self.clone(), HashMap::new());
        for step in &mut renumbered.steps {
            let (Step::Insert(key, _) | Step::Get(key) | Step::Remove(key) | Step::TogglePin(key)) =
                step;
            let next = numbers.len() as u32;
            *key = *numbers.entry(*key).or_insert(next);
        }
        renumbered
    }
}

impl Step {
    /// The key of an insert whose aim is not yet plain.
    fn aimed_key(self) -> Option<u32> {
        match self {
            Self::Insert(key, aim) if !Aim::PLAIN.contains(&aim) => Some(key),
            _ => None,
        }
    }
}

impl Aim {
    /// These depend on no earlier step, so more of those can go.
    const PLAIN: [Self; 5] = [
        Self::Share(0),
        Self::Share(1 << 14),
        Self::Share(1 << 15),
        Self::Budget(0),
        Self::Budget(1),
    ];

    fn edge(rng: &mut Rng) -> Self {
        let offset = rng.pick(&[-1, 0, 0, 1, 1]);
        match rng.below(12) {
            0 => Self::Budget(offset),
            1 => Self::Unpinned(offset),
            2 => Self::Share(0),
            3..6 => Self::Free(1 + rng.below(3) as u8, offset),
            _ => Self::Free(0, offset),
        }
    }
}
