//! Runs the cache and the arena, and prints what came of it. `arena/trials/run.sh` reads that.
//!
//! Standard input is a request log. A line that begins with `same` must equal the native program's.

#![cfg_attr(not(board = "native"), no_std, no_main)]
#![cfg_attr(board = "avr", feature(asm_experimental_arch))]

mod board;
mod digest;
mod exercise;
mod log;
mod measure;
mod policy;
mod random;
#[cfg(board = "avr")]
mod register;
mod replay;
mod report;
#[cfg(board = "m4")]
mod shared;
#[cfg(board = "m4")]
mod worst;

#[cfg(not(board = "native"))]
fn run() -> ! {
    use core::mem::ManuallyDrop;

    use cellcity_cache_trial::Glyphs;

    /// The small boards have room for only one of these.
    union Memory {
        glyphs: ManuallyDrop<Glyphs>,
        bytes: [u8; board::MEMORY_BYTES],
    }
    static mut MEMORY: Memory = Memory { glyphs: ManuallyDrop::new(Glyphs::new()) };

    #[cfg(not(board = "ppc64"))]
    measure::check_stopwatch();
    let memory = &raw mut MEMORY;
    if cfg!(feature = "replay") {
        // SAFETY: this runs once, and the memory begins as a cache.
        replay::run(unsafe { &mut (*memory).glyphs });
    }
    // SAFETY: the cache is done with, and every byte is written before it is borrowed.
    let bytes = unsafe {
        memory.write_bytes(0, 1);
        &mut (*memory).bytes
    };
    if cfg!(feature = "exercise") {
        exercise::run(bytes);
    }
    #[cfg(board = "m4")]
    if cfg!(feature = "exercise") {
        worst::run();
        shared::run();
    }
    report::line(&["end"], &[]);
    board::exit(0)
}

/// The argument names the board whose glyph cache to run.
#[cfg(board = "native")]
fn main() {
    use cellcity_cache_trial::{Glyphs4KiB, Glyphs12KiB, Glyphs64KiB};

    match std::env::args().nth(1).as_deref() {
        Some("avr") => replay::run(&mut Glyphs4KiB::new()),
        Some("m0") => replay::run(&mut Glyphs12KiB::new()),
        _ => replay::run(&mut Glyphs64KiB::new()),
    }
    let mut bytes = [0; board::MEMORY_BYTES];
    exercise::run(&mut bytes);
}

#[cfg(not(board = "native"))]
#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
    let message = info.message().as_str().unwrap_or_default();
    report::line(&["end by a panic:", message, "in", file], &[("line", line.into())]);
    board::exit(1)
}
