//! The formulas of `window.rs` again, 32 bytes at a time.
//!
//! Everything is `inline(always)`, because it must land in the function that `dispatch!` compiles
//! for the processor's instructions.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i16x16, u8x16, u8x32, u16x16, u32x4, u32x8};

use super::window::{CODE_STEP, DIMMEST_LAMP, LEAST_OCCUPANCY, MIX, PERIOD_BITS, PERIOD_TICKS};
use super::{Building, Dimensions, Lanes, Tick};
use crate::Sink;
use crate::table::Tenant;

const WIDTH: usize = 32;

/// Read from offset `WIDTH - n`, it keeps the first `n` bytes of a vector.
static KEEP_FIRST: [[u8; WIDTH]; 2] = [[0xFF; WIDTH], [0; WIDTH]];

#[derive(Clone, Copy)]
pub(super) struct Vector<S>(pub S);

impl<S: Simd> Lanes for Vector<S> {
    const MAX_STEP_TICKS: u32 = 4;

    #[inline(always)]
    fn fill(self, building: Building, onward: &mut [u8], windows: usize, now: Tick) {
        let Self(simd) = self;
        // Even and odd windows have a vector each, which become the low and high bytes of the result.
        let mut even = u16x16::from_fn(simd, |lane| CODE_STEP.wrapping_mul(2 * lane as u16))
            + building.first_code;
        let occupancy = u8x32::splat(simd, building.occupancy);
        let mut at = 0;
        while at < windows {
            let odd = even + CODE_STEP;
            let lots = high_bytes(self.lots(even, now), self.lots(odd, now));
            let lamps = high_bytes(even >> (PERIOD_BITS - 8), odd >> (PERIOD_BITS - 8))
                | DIMMEST_LAMP as u8;
            self.store(lots.simd_ge(occupancy).select(u8x32::splat(simd, 0), lamps), onward, at);
            even += CODE_STEP.wrapping_mul(WIDTH as u16);
            at += WIDTH;
        }
    }

    #[inline(always)]
    fn bands(self, dimensions: Dimensions, onward: &[u8]) -> [u8; 4] {
        let Self(simd) = self;
        let quarters = [
            dimensions.quarter(0),
            dimensions.quarter(1),
            dimensions.quarter(2),
            dimensions.quarter(3),
        ];
        let lens = [quarters[0].len(), quarters[1].len(), quarters[2].len(), quarters[3].len()];

        // One loop for all four, so that a building costs one mispredicted exit. The top quarter is the longest.
        let mut sums = [u16x16::splat(simd, 0); 4];
        let mut done = 0;
        while done < lens[3] {
            for band in 0..4 {
                let kept = lens[band].saturating_sub(done).min(WIDTH);
                let keep = self.load(KEEP_FIRST.as_flattened(), WIDTH - kept);
                sums[band] +=
                    (self.load(onward, quarters[band].start + done) & keep).pairwise_widening_add();
            }
            done += WIDTH;
        }

        // A quotient of at most 1,440 windows is never so near a whole number that f32 rounds up to it.
        let [a, b, c, d] = sums;
        let totals = add_pairs(add_pairs(fold(a), fold(b)), add_pairs(fold(c), fold(d)));
        let lens = u32x4::from_fn(simd, |band| lens[band] as u32);
        let means: f32x4<S> =
            totals.cast_signed().to_float::<f32x4<S>>() / lens.cast_signed().to_float::<f32x4<S>>();
        let means: u8x16<S> = means.to_int::<fearless_simd::i32x4<S>>().bitcast();
        let means =
            means.swizzle_dyn_within_blocks(u8x16::from_fn(simd, |band| (4 * band % 16) as u8));
        [means[0], means[1], means[2], means[3]]
    }

    #[inline(always)]
    fn analytic(self, tenants: &[Tenant], sink: &mut impl Sink) {
        let Self(simd) = self;
        let least = u8x32::from_fn(simd, |lane| LEAST_OCCUPANCY[(lane % 16).min(4)]);
        let usage_lanes = u8x32::from_fn(simd, |lane| (lane % 16 / 4 * 4) as u8);
        let mut piece = [0; 8 * WIDTH];
        for tenants in bytemuck::cast_slice::<_, u8>(tenants).chunks(piece.len()) {
            let mut at = 0;
            while at < tenants.len() {
                // The last vector steps back over bytes already done, which is cheaper than padding it.
                let from = at.min(tenants.len().saturating_sub(WIDTH));
                let bytes = self.load(tenants, from);
                let usage = bytes.swizzle_dyn_within_blocks(usage_lanes);
                let seed = bytes.swizzle_dyn_within_blocks(usage_lanes + 1);
                let occupancy = least.swizzle_dyn_within_blocks(usage.min(4)) + (seed & 63);
                self.store(occupancy - (occupancy >> 2), &mut piece, from);
                at += WIDTH;
            }
            sink.bands(piece.get(..tenants.len()).unwrap_or_default());
        }
    }
}

impl<S: Simd> Vector<S> {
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

    /// Bytes past the end read as zero.
    #[inline(always)]
    fn load(self, bytes: &[u8], at: usize) -> u8x32<S> {
        match bytes.get(at..at + WIDTH) {
            Some(whole) => u8x32::from_slice(self.0, whole),
            None => u8x32::load_array(self.0, padded(bytes, at)),
        }
    }

    /// Bytes past the end are dropped.
    #[inline(always)]
    fn store(self, vector: u8x32<S>, bytes: &mut [u8], at: usize) {
        match bytes.get_mut(at..at + WIDTH) {
            Some(whole) => vector.store_slice(whole),
            None => store_tail(vector.to_array(), bytes, at),
        }
    }
}

#[cold]
fn padded(bytes: &[u8], at: usize) -> [u8; WIDTH] {
    let mut vector = [0; WIDTH];
    vector
        .iter_mut()
        .zip(bytes.get(at..).unwrap_or_default())
        .for_each(|(lane, &byte)| *lane = byte);
    vector
}

#[cold]
fn store_tail(vector: [u8; WIDTH], bytes: &mut [u8], at: usize) {
    bytes
        .get_mut(at..)
        .unwrap_or_default()
        .iter_mut()
        .zip(vector)
        .for_each(|(byte, lane)| *byte = lane);
}

/// The high byte of each lane, from `even` and `odd` in turn.
#[inline(always)]
fn high_bytes<S: Simd>(even: u16x16<S>, odd: u16x16<S>) -> u8x32<S> {
    ((even >> 8) | (odd & 0xFF00)).bitcast()
}

/// Four lanes with the same total as these sixteen.
#[inline(always)]
fn fold<S: Simd>(sums: u16x16<S>) -> u32x4<S> {
    let wide: u32x8<S> = sums.pairwise_widening_add();
    let (low, high) = wide.split();
    low + high
}

/// The sums of neighbouring lanes: those of `first`, then those of `second`.
#[inline(always)]
fn add_pairs<S: Simd>(first: u32x4<S>, second: u32x4<S>) -> u32x4<S> {
    first.unzip_low(second) + first.unzip_high(second)
}
