//! A small hash for seeds and identifiers. Seeds are stored, so it can never change.

use crate::random::Rng;

pub fn of_words(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |hash, word| Rng::new(hash ^ word).next_u64())
}

pub fn of_text(text: &str) -> u64 {
    of_words(text.bytes().map(u64::from))
}

pub fn of_points(points: impl Iterator<Item = [f64; 2]>) -> u64 {
    // Adding zero turns -0 into 0.
    of_words(points.flatten().map(|value| (value + 0.0).to_bits()))
}
