//! A big-endian, 64-bit Linux process.

#[expect(dead_code, reason = "its clock does not count instructions")]
#[path = "../../../../linux/linux.rs"]
mod linux;
#[path = "../../../../linux/memory.rs"]
mod memory;

use core::arch::asm;

pub use linux::{exit, read, write_all as write};

pub const MEMORY_BYTES: usize = 32 << 10;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    crate::run()
}

// `qemu-ppc64` has no counter, so `run.sh` counts the steps between these two in its trace.

#[unsafe(no_mangle)]
#[inline(never)]
pub fn start_stopwatch() -> u32 {
    // SAFETY: it does nothing, but keeps the call.
    unsafe { asm!("nop") };
    0
}

#[unsafe(no_mangle)]
#[inline(never)]
pub fn instructions_since(_start: u32) -> u32 {
    // SAFETY: as above. It differs, so that the two are not merged.
    unsafe { asm!("nop", "nop") };
    0
}

#[inline(always)]
pub fn stack_pointer() -> Option<usize> {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mr {}, 1", out(reg) pointer) };
    Some(pointer)
}
