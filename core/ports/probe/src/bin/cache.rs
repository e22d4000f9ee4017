//! What a glyph cache adds to firmware. Its size is the cache's footprint.

#![no_std]
#![no_main]

use cellcity_probe::cache::Glyphs;

type Policy = cfg_select! {
    feature = "adaptive" => { cellcity_arena::Adaptive }
    _ => { cellcity_arena::Sieve }
};

#[unsafe(no_mangle)]
extern "C" fn _start() {
    cellcity_probe::cache::keep_everyday_calls::<Glyphs, Policy, ()>();
    #[cfg(feature = "whole-cache")]
    cellcity_probe::cache::keep_other_calls::<Glyphs, Policy, ()>();
}
