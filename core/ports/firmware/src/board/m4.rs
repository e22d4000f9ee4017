//! Arm's MPS2 with the AN386 image: a Cortex-M4F with an MPU.

pub use cortex_m::asm::wfi;
use cortex_m::asm::{dsb, isb};
pub use cortex_m_rt::entry;
use cortex_m_rt::{ExceptionFrame, exception};

use crate::register::registers;

registers! { u32:
    TIMER_CONTROL = 0x4000_0000,
    TIMER_VALUE = 0x4000_0004,
    TIMER_RELOAD = 0x4000_0008,
    UART_DATA = 0x4000_4000,
    UART_STATE = 0x4000_4004,
    UART_CONTROL = 0x4000_4008,
    UART_DIVISOR = 0x4000_4010,
    FAULT_STATUS = 0xE000_ED28,
    FAULT_ADDRESS = 0xE000_ED34,
    MPU_CONTROL = 0xE000_ED94,
    MPU_REGION = 0xE000_ED98,
    MPU_BASE = 0xE000_ED9C,
    MPU_ATTRIBUTES = 0xE000_EDA0,
}

pub const CLOCK_HZ: u32 = 25_000_000;

pub fn start() {
    const SEND_AND_RECEIVE: u32 = 0b11;
    UART_DIVISOR.write(CLOCK_HZ / 115_200);
    UART_CONTROL.write(SEND_AND_RECEIVE);
    // QEMU delivers no input until this has been read once.
    UART_DATA.read();
    TIMER_RELOAD.write(u32::MAX);
    TIMER_CONTROL.write(1);
}

pub fn uart_read() -> u8 {
    const RX_FULL: u32 = 1 << 1;
    while UART_STATE.read() & RX_FULL == 0 {}
    UART_DATA.read() as u8
}

pub fn uart_write(byte: u8) {
    const TX_FULL: u32 = 1 << 0;
    while UART_STATE.read() & TX_FULL != 0 {}
    UART_DATA.write(byte.into());
}

/// The timer counts down.
pub fn ticks() -> u32 {
    !TIMER_VALUE.read()
}

/// Forbids the arena's megabyte from `arena_bytes` on, rounded up to the MPU's 32 bytes.
///
/// A region is a power of two, aligned, with eight parts that can each be switched off. One region
/// forbids the megabyte, and five on top of it allow the arena: one for each octal digit of its length.
pub fn guard(arena_bytes: u32) {
    const FORBID: u32 = 1 << 28;
    const ALLOW_AS_RAM: u32 = 1 << 28 | 0b011 << 24 | 0b001_011 << 16;
    const ENABLED_OVER_DEFAULT_MAP: u32 = 0b101;
    let edge = crate::arena_address() + arena_bytes.next_multiple_of(32);
    let set_region = |number: u32, size_bits: u32, access: u32, parts: u32| {
        MPU_REGION.write(number);
        MPU_BASE.write(edge >> size_bits << size_bits);
        MPU_ATTRIBUTES.write(access | ((0xFF << parts) & 0xFF) << 8 | (size_bits - 1) << 1 | 1);
    };
    dsb();
    MPU_CONTROL.write(0);
    set_region(0, crate::GUARDED_BYTES.ilog2(), FORBID, 8);
    for (number, size_bits) in (1..).zip([20, 17, 14, 11, 8]) {
        set_region(number, size_bits, ALLOW_AS_RAM, (edge >> (size_bits - 3)) % 8);
    }
    MPU_CONTROL.write(ENABLED_OVER_DEFAULT_MAP);
    dsb();
    isb();
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    const ADDRESS_VALID: u32 = 1 << 7;
    let refused = FAULT_STATUS.read() & ADDRESS_VALID != 0;
    crate::trapped(frame.pc(), refused.then(|| FAULT_ADDRESS.read()))
}
