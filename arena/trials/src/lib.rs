//! The glyph caches that `trial` runs and `alone` weighs.

#![no_std]

use core::convert::Infallible;

use cellcity_arena::{FixedCache, Mode, Sieve};

/// All that a cache takes is within the number in its name.
pub type Glyphs4KiB = FixedCache<u32, 3_440, 20, Sieve>;
pub type Glyphs12KiB = FixedCache<u32, 10_512, 60, Sieve>;
pub type Glyphs64KiB = FixedCache<u32, 56_480, 320, Sieve>;

const _: () = assert!(size_of::<Glyphs4KiB>() <= 4 << 10 && size_of::<Glyphs12KiB>() <= 12 << 10);
#[cfg(not(board = "avr"))]
const _: () = assert!(size_of::<Glyphs64KiB>() <= 64 << 10);

/// The largest that the board has room for.
pub type Glyphs = cfg_select! {
    board = "avr" => { Glyphs4KiB }
    board = "m0" => { Glyphs12KiB }
    _ => { Glyphs64KiB }
};

pub type GlyphCache<const BYTES: usize, const ENTRIES: usize> =
    FixedCache<u32, BYTES, ENTRIES, Sieve>;

pub fn bound<const BYTES: usize, const ENTRIES: usize>(cache: &mut GlyphCache<BYTES, ENTRIES>) {
    cache.set_mode(Mode::Bounded { slack: BYTES / 8, max_move: 4096 });
}

/// The call that is measured. A miss fills the glyph with the low byte of its key.
#[inline(never)]
pub fn request<const BYTES: usize, const ENTRIES: usize>(
    cache: &mut GlyphCache<BYTES, ENTRIES>,
    key: u32,
    len: usize,
) -> Option<&mut [u8]> {
    let fill = |bitmap: &mut [u8]| {
        bitmap.fill(key as u8);
        Ok::<(), Infallible>(())
    };
    cache.get_or_insert_with(key, len, fill).ok()
}
