//! The mean of each quarter of a building's stored windows.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4, u8x16, u8x32, u16x8, u16x16, u32x4};

use super::WIDTH;
use crate::lighting::Dimensions;

/// A power of two above the 1,440 windows of the longest quarter, so that a mask replaces bounds checks.
const REACH: usize = 2048;
/// Read from offset `REACH - n`, it keeps the first `n` bytes of a run of vectors.
static KEEP_FIRST: [[u8; REACH]; 2] = [[0xFF; REACH], [0; REACH]];

/// `None` if whole vectors would run past the end of `onward`.
#[inline(always)]
pub fn means<S: Simd>(simd: S, dimensions: Dimensions, onward: &[u8]) -> Option<[u8; 4]> {
    // `Dimensions::quarter` for all four: their lengths in the low lanes, and their starts in the high.
    let below =
        (u16x8::from_slice(simd, &[1, 2, 3, 4, 0, 1, 2, 3]) * u16::from(dimensions.floors)) >> 2;
    let floors = below - below.slide::<4>(u16x8::splat(simd, 0));
    let floors = floors.max(u16x8::from_slice(simd, &[1, 1, 1, 1, 0, 0, 0, 0]));
    let spans = (floors * u16::from(dimensions.columns)).to_array();
    let (lens, starts) = spans.split_at(4);

    // One loop for all four, so that a building costs one mispredicted exit. The top quarter is the longest.
    let mut sums = [u16x16::splat(simd, 0); 4];
    for vector in 0..usize::from(lens[3]).div_ceil(WIDTH) % (REACH / WIDTH) {
        for band in 0..4 {
            let windows = load(simd, onward, usize::from(starts[band]) + vector * WIDTH)?;
            let skipped = usize::from(lens[band]).wrapping_neg() % REACH;
            let keep = load(simd, KEEP_FIRST.as_flattened(), skipped + vector * WIDTH)?;
            sums[band] += (windows & keep).pairwise_widening_add();
        }
    }

    // A quotient of at most 1,440 windows is never so near a whole number that f32 rounds up to it.
    let [a, b, c, d] = sums;
    let totals = add_pairs(add_pairs(fold(a), fold(b)), add_pairs(fold(c), fold(d)));
    let lens = i32x4::from_fn(simd, |band| lens[band].into());
    let means = totals.to_float::<f32x4<S>>() / lens.to_float::<f32x4<S>>();
    let means: u8x16<S> = means.to_int::<i32x4<S>>().bitcast();
    let means = means.swizzle_dyn_within_blocks(u8x16::from_fn(simd, |band| (4 * band % 16) as u8));
    Some(means.bitcast::<u32x4<S>>()[0].to_le_bytes())
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], start: usize) -> Option<u8x32<S>> {
    Some(u8x32::from_slice(simd, bytes.get(start..start + WIDTH)?))
}

/// Four lanes with the same total as these sixteen, none of which has reached 2¹⁵.
#[inline(always)]
fn fold<S: Simd>(sums: u16x16<S>) -> i32x4<S> {
    let (low, high) = sums.cast_signed().pairwise_widening_add().split();
    low + high
}

/// The sums of neighbouring lanes: those of `first`, then those of `second`.
#[inline(always)]
fn add_pairs<S: Simd>(first: i32x4<S>, second: i32x4<S>) -> i32x4<S> {
    first.unzip_low(second) + first.unzip_high(second)
}
