//! What is remembered of one key's uses, in four bytes.

use bytemuck::{Pod, Zeroable};

use super::table::{AGES, Cell};

/// Ages stop here, so that a tick that has wrapped does not make an old key look new.
const MAX_AGE: u16 = 1 << 15;

/// Keys used once are one class, and keys used two or three times are two. The rest are classed by their wait. A row is
/// a count of reuses, and each column a doubling of the wait.
const CLASS_BY_USES: &[u8] = [
    [0; 16],
    [1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2],
    [1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2],
    [3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 7, 7, 7, 7, 7],
]
.as_flattened();

#[derive(Clone, Copy)]
pub(super) struct History {
    /// The tick of the last use.
    tick: u16,
    /// The uses after the first, up to 3.
    reuses: u8,
    /// The smoothed wait between uses, as a [logarithm](log_scale).
    wait: u8,
    /// Eight bits of the key's hash, never 0.
    pub tag: u8,
}

/// What [`Adaptive`](super::Adaptive) remembers of a key that has left: four bytes, all zeroes for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ghost(pub(super) u32);

impl History {
    pub fn first_use(now: u16, tag: u8) -> Self {
        Self { tick: now, reuses: 0, wait: 0, tag }
    }

    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        let [_, _, uses, tag] = bits.to_le_bytes();
        Self { tick: bits as u16, reuses: uses >> 6, wait: uses & 63, tag }
    }

    #[inline]
    pub fn to_bits(self) -> u32 {
        let [low, high] = self.tick.to_le_bytes();
        u32::from_le_bytes([low, high, self.uses(), self.tag])
    }

    #[inline]
    pub fn age(self, now: u16) -> u16 {
        now.wrapping_sub(self.tick)
    }

    #[inline]
    pub fn with_age_capped(self, now: u16) -> Self {
        Self { tick: now.wrapping_sub(self.age(now).min(MAX_AGE)), ..self }
    }

    /// After one more use. The new wait counts for a quarter, and `dither` rounds it up or down.
    #[inline]
    pub fn reused(self, now: u16, dither: u8) -> Self {
        let latest = log_scale(self.age(now).min(MAX_AGE));
        let wait = match self.reuses {
            0 => latest,
            _ => (3 * self.wait + latest + dither % 4) / 4,
        };
        Self { tick: now, reuses: (self.reuses + 1).min(3), wait, ..self }
    }

    #[inline]
    pub fn cell(self, now: u16) -> Cell {
        let age = (u32::from(self.age(now) / 2) + 1).ilog2() as usize;
        Cell { class: CLASS_BY_USES[usize::from(self.uses() >> 2)].into(), age: age.min(AGES - 1) }
    }

    #[inline]
    fn uses(self) -> u8 {
        self.reuses << 6 | self.wait
    }

    /// The ghost that is least worth keeping has the highest.
    pub fn staleness(self, now: u16) -> u32 {
        if self.tag == 0 { u32::MAX } else { u32::from(self.age(now)) << 2 >> self.reuses.min(2) }
    }
}

/// Four steps for each doubling of `ticks`: 60 for [`MAX_AGE`].
#[inline]
const fn log_scale(ticks: u16) -> u8 {
    let count = ticks as u32 + 1;
    let doublings = count.ilog2();
    (4 * doublings + (count << 2 >> doublings & 3)) as u8
}
