//! Scrolls through a page of text on an emulated Cortex-M4F, with a cache for the glyphs.

#![no_std]
#![no_main]

mod console;
mod font;

use semihosting::println;

const PAGE: &str = include_str!("page.txt");
const LINES_ON_SCREEN: usize = 4;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The declaration begins here.
    use cellcity_arena::cache::Recorder;
    use cellcity_arena::{FixedCache, Lru};

    use crate::console::Console;

    let cache = &mut FixedCache::<u32, 4096, 32, Lru, _>::with_observer(Recorder::new(Console));
    // The declaration ends here.

    let mut ink = 0;
    for top in 0..PAGE.lines().count() {
        for line in PAGE.lines().skip(top).take(LINES_ON_SCREEN) {
            let pixels = if line.starts_with('#') { 28 } else { 16 };
            for letter in line.chars() {
                let (key, len) = (pixels << 24 | u32::from(letter), font::len(letter, pixels));
                let bitmap = cache.get_or_insert_with(key, len, |to| font::rasterise(letter, to));
                // A real firmware would send the bitmap to its display.
                ink += bitmap.expect("a glyph fits").iter().filter(|&&byte| byte != 0).count();
            }
        }
    }
    let stats = cache.stats();
    println!(
        "{} misses in {} glyphs, with {ink} pixels of ink",
        stats.misses,
        stats.hits + stats.misses
    );
    semihosting::process::exit(0)
}
