//! The glyph caches that `trial` runs and `alone` weighs.

#![no_std]

use core::convert::Infallible;

use cellcity_arena::{Adaptive, Config, FixedCache, Mode, NarrowSlot, config};

/// More slack than `Mode::bounded_for` advises, which costs a few misses and makes them quicker.
const fn quick(bytes: usize) -> Mode {
    Mode::Bounded { slack: bytes / 8, max_move: 4096 }
}

config! { pub struct In4KiB { policy: Adaptive, slot: NarrowSlot, mode: quick(3_060) } }
config! { pub struct In12KiB { policy: Adaptive, slot: NarrowSlot, mode: quick(10_000) } }
config! { pub struct In64KiB { policy: Adaptive, slot: NarrowSlot, mode: quick(56_800) } }

/// All that a cache takes is within the number in its name.
pub type Glyphs4KiB = FixedCache<u32, 3_060, 20, In4KiB>;
pub type Glyphs12KiB = FixedCache<u32, 10_000, 72, In12KiB>;
pub type Glyphs64KiB = FixedCache<u32, 56_800, 340, In64KiB>;

const _: () = assert!(size_of::<Glyphs4KiB>() <= 4 << 10 && size_of::<Glyphs12KiB>() <= 12 << 10);
#[cfg(not(board = "avr"))]
const _: () = assert!(size_of::<Glyphs64KiB>() <= 64 << 10);

/// The largest that the board has room for.
pub type Glyphs = cfg_select! {
    board = "avr" => { Glyphs4KiB }
    board = "m0" => { Glyphs12KiB }
    _ => { Glyphs64KiB }
};

pub type GlyphCache<const BYTES: usize, const ENTRIES: usize, C> =
    FixedCache<u32, BYTES, ENTRIES, C, (), u8>;

/// The call that is measured. A miss fills the glyph with the low byte of its key.
#[inline(never)]
pub fn request<const BYTES: usize, const ENTRIES: usize>(
    cache: &mut GlyphCache<BYTES, ENTRIES, impl Config>,
    key: u32,
    len: usize,
) -> Option<&mut [u8]> {
    let fill = |bitmap: &mut [u8]| {
        bitmap.fill(key as u8);
        Ok::<(), Infallible>(())
    };
    cache.get_or_insert_with(key, len, fill).ok()
}
