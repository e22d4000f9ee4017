//! A small hash for seeds and identifiers. Seeds are stored, so it can never change.

/// Mixes words with the finaliser of SplitMix64.
pub fn of_words(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |hash: u64, word| {
        let mixed = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    })
}

pub fn of_text(text: &str) -> u64 {
    of_words(text.bytes().map(u64::from))
}

pub fn of_points(points: impl Iterator<Item = [f64; 2]>) -> u64 {
    // Adding zero turns -0 into 0.
    of_words(points.flatten().map(|value| (value + 0.0).to_bits()))
}
