//! How deep the stack has been, by painting it.

use core::arch::asm;

const PAINT: u32 = 0xC0DE_57AC;

unsafe extern "C" {
    /// The lowest word, from the board's memory map.
    static mut _stack_end: u32;
    /// One past the highest.
    static _stack_start: u32;
}

/// Paints everything below its own frame.
#[inline(never)]
pub fn paint() {
    let stack_pointer: usize;
    // SAFETY: it only reads a register.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) stack_pointer);
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) stack_pointer);
    }
    let mut word = &raw mut _stack_end;
    while word.addr() < stack_pointer {
        // SAFETY: the word is below the stack pointer, and no interrupt is enabled.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
}

pub fn deepest_bytes() -> u32 {
    let mut word = &raw const _stack_end;
    // SAFETY: the search ends within the stack, at a live frame if not before.
    while unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    ((&raw const _stack_start).addr() - word.addr()) as u32
}
