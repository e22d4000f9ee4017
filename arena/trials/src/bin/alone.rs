//! The code of a glyph cache and the memory routines that it calls, with nothing else. It is linked to
//! be weighed, and never run.

#![no_std]
#![no_main]

#[cfg(board = "ppc64")]
#[path = "../../linux/memory.rs"]
mod memory;

use cellcity_cache_trial::Glyphs;

#[unsafe(no_mangle)]
extern "C" fn request(cache: &mut Glyphs, key: u32, len: usize) -> Option<&mut u8> {
    cellcity_cache_trial::request(cache, key, len)?.first_mut()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
