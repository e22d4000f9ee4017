//! The kinds of scenario, and their order in a long run.

use crate::random::Rng;

#[derive(Clone, Copy, Debug)]
pub(in crate::kit) enum Kind {
    /// Random steps in a small city, where edges are close and failures shrink well.
    Tiny,
    /// The same numbers in every run, on the last bit of each formula.
    Roundings,
    /// A city that the largest capacity cannot hold.
    Large,
    /// Each preset and the largest capacity, filled to the byte and to one byte more.
    ExactFits,
    /// More than this many entries, and an id above this one.
    Crowded { entries: u32, id: u32 },
    /// One life that takes serials and `fallbacks` past 8, 12 and 16 bits.
    ManyUpdates,
    /// One life with more than this many evictions.
    ManyEvictions(u64),
}

const CROWDED: Kind = Kind::Crowded { entries: 255, id: 255 };

/// A tiny city comes first, so that a plain fault is found where it shrinks best. Updates come
/// last, since a port with short batches needs thousands of commands for them.
const FIRST: [Kind; 7] = [
    Kind::Tiny,
    Kind::Roundings,
    Kind::ExactFits,
    Kind::Large,
    Kind::ManyEvictions(255),
    CROWDED,
    Kind::ManyUpdates,
];

/// About a million commands.
const SCENARIOS_A_ROUND: u64 = 3600;

impl Kind {
    /// Each goal has a fixed position, so that reaching it does not depend on the seed.
    pub fn at(position: u64, rng: &mut Rng) -> Self {
        let position = position % SCENARIOS_A_ROUND;
        match (position, rng.below(2000)) {
            (0..7, _) => FIRST[position as usize],
            (12, _) => Self::Large,
            // Past the default run on a program, and then past that on the native worker.
            (100, _) => Self::Crowded { entries: 5000, id: 65_535 },
            (400, _) => Self::ManyEvictions(65_535),
            (_, 0..6) => Self::Large,
            (_, 6..10) => CROWDED,
            (_, 10) => Self::ExactFits,
            (_, 11) => Self::ManyUpdates,
            _ => Self::Tiny,
        }
    }
}
