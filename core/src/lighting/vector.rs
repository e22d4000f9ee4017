//! The formulas of `window.rs` again, 32 bytes at a time.
//!
//! Everything is `inline(always)`, because it must land in the function that `dispatch!` compiles
//! for the processor's instructions.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i16x16, i32x4, u8x16, u8x32, u16x16, u32x4, u32x8};

use super::dimensions::Quarter;
use super::scalar::Scalar;
use super::window::{
    CODE_STEP, CODE_STEP_INVERSE, DIMMEST_LAMP, LEAST_OCCUPANCY, MIX, PERIOD_BITS, PERIOD_TICKS,
    TENANT_STEP,
};
use super::{Building, Dimensions, Lanes, Tick};
use crate::Sink;
use crate::table::Tenant;

const WIDTH: usize = 32;
const TENANTS_WIDE: usize = WIDTH / size_of::<Tenant>();

/// A power of two above the 1,440 windows of the longest quarter, so that a mask replaces bounds checks.
const REACH: usize = 2048;
/// Read from offset `REACH - n`, it keeps the first `n` bytes of a run of vectors.
static KEEP_FIRST: [[u8; REACH]; 2] = [[0xFF; REACH], [0; REACH]];

#[derive(Clone, Copy)]
pub(super) struct Vector<S>(pub S);

impl<S: Simd> Lanes for Vector<S> {
    const MAX_STEP_TICKS: u32 = 4;

    #[inline(always)]
    fn fill(self, building: Building, onward: &mut [u8], windows: usize, now: Tick) {
        let mut even = u16x16::from_fn(self.0, |lane| CODE_STEP.wrapping_mul(2 * lane as u16))
            + building.first_code;
        let vectors = windows.div_ceil(WIDTH);
        let (whole, tail) = onward.as_chunks_mut::<WIDTH>();
        for stored in whole.iter_mut().take(vectors) {
            *stored = self.windows(building, even, now);
            even += CODE_STEP.wrapping_mul(WIDTH as u16);
        }
        if vectors > whole.len() {
            for (stored, window) in tail.iter_mut().zip(self.windows(building, even, now)) {
                *stored = window;
            }
        }
    }

    #[inline(always)]
    fn bands(self, dimensions: Dimensions, onward: &[u8]) -> [u8; 4] {
        match self.means(dimensions, onward) {
            Some(means) => means,
            None => Scalar.bands(dimensions, onward),
        }
    }

    #[inline(always)]
    fn visit_drawing(
        self,
        tenants: &[Tenant],
        dimensions: &[Dimensions],
        only_at: Option<Tick>,
        mut visit: impl FnMut(usize) -> Option<()>,
    ) {
        // Bits are gathered first, because a branch on each building is one that cannot be predicted.
        for first in (0..tenants.len()).step_by(u64::BITS as usize) {
            let count = (tenants.len() - first).min(u64::BITS as usize);
            let mut drawing = u64::MAX >> (u64::BITS as usize - count);
            if let Some((tick, last_group)) = only_at.zip(tenants.len().checked_sub(TENANTS_WIDE)) {
                for group in (first..first + count).step_by(TENANTS_WIDE) {
                    // The last group steps back over buildings that are done.
                    let from = group.min(last_group);
                    let idle = self.idle(tenants, dimensions, from, tick).unwrap_or(0);
                    drawing &= !(idle >> (group - from) << (group - first));
                }
            }
            while drawing != 0 {
                visit(first + drawing.trailing_zeros() as usize);
                drawing &= drawing - 1;
            }
        }
    }

    #[inline(always)]
    fn analytic(self, tenants: &[Tenant], sink: &mut impl Sink) {
        let bytes: &[u8] = bytemuck::cast_slice(tenants);
        let Some(last) = bytes.last_chunk() else { return Scalar.analytic(tenants, sink) };
        let (whole, tail) = bytes.as_chunks();
        for group in whole {
            sink.bands(&self.expected_brightness(group));
        }
        sink.bands(self.expected_brightness(last).get(WIDTH - tail.len()..).unwrap_or_default());
    }
}

impl<S: Simd> Vector<S> {
    /// Even and odd windows have a vector of codes each, and become the low and high bytes of the result.
    #[inline(always)]
    fn windows(self, building: Building, even: u16x16<S>, now: Tick) -> [u8; WIDTH] {
        let odd = even + CODE_STEP;
        let lots = high_bytes(self.lots(even, now), self.lots(odd, now));
        let lamps =
            high_bytes(even >> (PERIOD_BITS - 8), odd >> (PERIOD_BITS - 8)) | DIMMEST_LAMP as u8;
        let is_dark = lots.simd_ge(u8x32::splat(self.0, building.occupancy));
        is_dark.select(u8x32::splat(self.0, 0), lamps).to_array()
    }

    #[inline(always)]
    fn lots(self, codes: u16x16<S>, now: Tick) -> u16x16<S> {
        // All phases fall in one of two epochs, so two salts serve.
        let (early, late) = (now.salt(0), now.salt(PERIOD_TICKS - 1));
        let last_early_phase =
            i16x16::splat(self.0, (!(now.0 as u16) % PERIOD_TICKS).cast_signed());
        let is_late = (codes & (PERIOD_TICKS - 1)).cast_signed().simd_gt(last_early_phase);
        let lots = codes ^ early ^ (is_late.to_vector().cast_unsigned() & (early ^ late));
        let lots = (lots ^ (lots >> 8)) * MIX[0];
        (lots ^ (lots >> 7)) * MIX[1]
    }

    /// `None` if whole vectors would run past the end of `onward`.
    #[inline(always)]
    fn means(self, dimensions: Dimensions, onward: &[u8]) -> Option<[u8; 4]> {
        let Self(simd) = self;
        let quarters = [
            dimensions.quarter(0),
            dimensions.quarter(1),
            dimensions.quarter(2),
            dimensions.quarter(3),
        ];
        // One loop for all four, so that a building costs one mispredicted exit. The top quarter is the longest.
        let mut sums = [u16x16::splat(simd, 0); 4];
        for vector in 0..quarters[3].len.div_ceil(WIDTH) % (REACH / WIDTH) {
            for (sum, Quarter { start, len }) in sums.iter_mut().zip(quarters) {
                let windows = vector_at(onward, start + vector * WIDTH)?;
                let skipped = len.wrapping_neg() % REACH;
                let keep = vector_at(KEEP_FIRST.as_flattened(), skipped + vector * WIDTH)?;
                *sum += (self.load(windows) & self.load(keep)).pairwise_widening_add();
            }
        }

        // A quotient of at most 1,440 windows is never so near a whole number that f32 rounds up to it.
        let [a, b, c, d] = sums;
        let totals = add_pairs(add_pairs(fold(a), fold(b)), add_pairs(fold(c), fold(d)));
        let lens = i32x4::from_fn(simd, |band| quarters[band].len as i32);
        let means = totals.to_float::<f32x4<S>>() / lens.to_float::<f32x4<S>>();
        let means: u8x16<S> = means.to_int::<i32x4<S>>().bitcast();
        let means =
            means.swizzle_dyn_within_blocks(u8x16::from_fn(simd, |band| (4 * band % 16) as u8));
        Some(means.bitcast::<u32x4<S>>()[0].to_le_bytes())
    }

    /// A bit for each of the eight buildings at `from` that has no window among those that draw lots at `tick`.
    #[inline(always)]
    fn idle(
        self,
        tenants: &[Tenant],
        dimensions: &[Dimensions],
        from: usize,
        tick: Tick,
    ) -> Option<u64> {
        let tenants: &[_; TENANTS_WIDE] = tenants.get(from..)?.first_chunk()?;
        let dimensions: &[_; TENANTS_WIDE] = dimensions.get(from..)?.first_chunk()?;
        let [low, high]: &[[u8; WIDTH]; 2] = bytemuck::cast_ref(dimensions);
        let low: u32x8<S> = self.load(low).bitcast();
        let window_counts = low.unzip_low(self.load(high).bitcast::<u32x8<S>>()) >> 16;

        let class_limit = u8x32::from_fn(self.0, |lane| if lane % 4 == 0 { 4 } else { u8::MAX });
        let keys: u16x16<S> = self.load(bytemuck::cast_ref(tenants)).min(class_limit).bitcast();
        let code = u16x16::splat(self.0, (tick.0 as u16).wrapping_neg());
        let first_to_draw: u32x8<S> =
            ((code - keys.swap_bytes() * TENANT_STEP) * CODE_STEP_INVERSE).bitcast();
        let first_to_draw = first_to_draw & u32::from(PERIOD_TICKS - 1);
        Some(first_to_draw.cast_signed().simd_ge(window_counts.cast_signed()).to_bitmask())
    }

    /// Four equal bands for each of eight tenants.
    #[inline(always)]
    fn expected_brightness(self, tenants: &[u8; WIDTH]) -> [u8; WIDTH] {
        let least = u8x32::from_fn(self.0, |lane| LEAST_OCCUPANCY[(lane % 16).min(4)]);
        let usage_lanes = u8x32::from_fn(self.0, |lane| (lane % 16 / 4 * 4) as u8);
        let usage = self.load(tenants).swizzle_dyn_within_blocks(usage_lanes);
        let seed = self.load(tenants).swizzle_dyn_within_blocks(usage_lanes + 1);
        let occupancy = least.swizzle_dyn_within_blocks(usage.min(4)) + (seed & 63);
        (occupancy - (occupancy >> 2)).to_array()
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; WIDTH]) -> u8x32<S> {
        u8x32::from_slice(self.0, bytes)
    }
}

#[inline(always)]
fn vector_at(bytes: &[u8], start: usize) -> Option<&[u8; WIDTH]> {
    bytes.get(start..start + WIDTH)?.try_into().ok()
}

/// The high byte of each lane, from `even` and `odd` in turn.
#[inline(always)]
fn high_bytes<S: Simd>(even: u16x16<S>, odd: u16x16<S>) -> u8x32<S> {
    ((even >> 8) | (odd & 0xFF00)).bitcast()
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
