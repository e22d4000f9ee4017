//! A request log through a bounded glyph cache.

use cellcity_arena::Config;
use cellcity_cache_trial::{GlyphCache, request};

use crate::digest::{Digest, write_pattern};
use crate::log::Log;
use crate::{measure, report};

/// Requests are read this many at a time, so that reading leaves no mark in the paint.
const BATCH: usize = 32;

#[inline(never)]
pub fn run<const BYTES: usize, const ENTRIES: usize>(
    cache: &mut GlyphCache<BYTES, ENTRIES, impl Config>,
) {
    let (mut log, mut digest, mut batch) = (Log::NEW, Digest::NEW, [(0, 0); BATCH]);
    let (mut total, mut worst, mut stack) = (0, 0, 0);
    while let count @ 1.. = batch.iter_mut().zip(&mut log).map(|(to, read)| *to = read).count() {
        stack = stack.max(measure::stack_bytes(|| {
            for &(key, len) in &batch[..count] {
                let (bitmap, instructions) = measure::instructions(|| request(cache, key, len));
                (total, worst) = (total + u64::from(instructions), worst.max(instructions));
                if let Some(bitmap) = bitmap {
                    digest.bytes(bitmap);
                    // A new glyph is all one byte, which would hide a wrong copy.
                    write_pattern(bitmap, digest.value() as u8);
                }
            }
        }));
    }
    cache.iter().for_each(|(_, bitmap)| digest.bytes(bitmap));
    assert!(cache.check().is_ok());

    let stats = cache.stats();
    report::cache("glyphs", stats, &digest);
    let requests = stats.hits + stats.misses;
    let figures = [
        ("requests", requests),
        ("ram", size_of_val(cache) as u64),
        ("stack", stack as u64),
        ("mean", total / requests.max(1)),
        ("worst", worst.into()),
        ("moved", stats.worst_move_bytes.into()),
    ];
    figures.into_iter().for_each(|figure| report::line(&[], &[figure]));
}
