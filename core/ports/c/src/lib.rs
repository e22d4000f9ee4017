//! The worker, the cache, the arena and the link as a C library. These doc comments become its headers.

#![no_std]
#![expect(
    clippy::undocumented_unsafe_blocks,
    reason = "the header's first lines give the rules for every pointer that C passes"
)]

#[cfg(all(target_arch = "arm", target_os = "none"))]
mod aeabi;
mod arena;
mod block;
mod cache;
mod link;
mod pointer;
mod sizes;
mod status;
mod worker;

/// Only the link's encoder refers to this, from bounds checks that cannot fail. On a board, `abort`
/// would make the linker ask the firmware for `_exit`, `_kill` and `_getpid`.
#[cfg(not(test))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    if cfg!(not(target_os = "none")) {
        abort()
    }
    loop {
        core::hint::spin_loop();
    }
}
