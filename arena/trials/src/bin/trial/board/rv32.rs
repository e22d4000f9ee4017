//! The RV32IMC of `virt`.

use riscv::register::minstret;

pub use super::semihosted::*;

pub const MEMORY_BYTES: usize = 32 << 10;

#[riscv_rt::entry]
fn main() -> ! {
    crate::run()
}

#[inline(always)]
pub fn start_stopwatch() -> u32 {
    minstret::read() as u32
}

#[inline(always)]
pub fn instructions_since(start: u32) -> u32 {
    start_stopwatch().wrapping_sub(start)
}

#[inline(always)]
pub fn stack_pointer() -> Option<usize> {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { core::arch::asm!("mv {}, sp", out(reg) pointer) };
    Some(pointer)
}
