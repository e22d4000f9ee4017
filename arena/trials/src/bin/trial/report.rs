//! Lines of output. They avoid `core::fmt`, for which the AVR has no room.

use cellcity_arena::cache::Stats;

use crate::board;
use crate::digest::Digest;

/// Prints `words`, and then each figure after its name.
pub fn line(words: &[&str], figures: &[(&str, u64)]) {
    let word = |word: &str| {
        board::write(word.as_bytes());
        board::write(b" ");
    };
    words.iter().copied().for_each(word);
    for &(name, figure) in figures {
        word(name);
        word(itoa::Buffer::new().format(figure));
    }
    board::write(b"\n");
}

pub fn cache(name: &str, stats: Stats, digest: &Digest) {
    let figures = [
        ("hits", stats.hits),
        ("misses", stats.misses),
        ("evictions", stats.evictions),
        ("moved", stats.moved_bytes),
        ("worst-move", stats.worst_move_bytes.into()),
        ("peak", stats.peak_bytes.into()),
        ("digest", digest.value().into()),
    ];
    line(&["same", name], &figures);
}
