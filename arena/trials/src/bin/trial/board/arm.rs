//! The Cortex-M0 of `microbit` and the Cortex-M4F of `mps2-an386`.

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;

pub use super::semihosted::*;

pub const MEMORY_BYTES: usize = if cfg!(board = "m0") { 13 << 10 } else { 32 << 10 };
const CLOCK_MHZ: u32 = if cfg!(board = "m0") { 16 } else { 25 };
const MAX_TICKS: u32 = (1 << 24) - 1;

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: nothing else takes the peripherals.
    let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(MAX_TICKS);
    timer.clear_current();
    timer.enable_counter();
    crate::run()
}

#[inline(always)]
pub fn start_stopwatch() -> u32 {
    SYST::get_current()
}

#[inline(always)]
pub fn instructions_since(start: u32) -> u32 {
    (start.wrapping_sub(SYST::get_current()) & MAX_TICKS) * (2000 / CLOCK_MHZ) / 2
}

#[inline(always)]
pub fn stack_pointer() -> Option<usize> {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { core::arch::asm!("mov {}, sp", out(reg) pointer) };
    Some(pointer)
}
