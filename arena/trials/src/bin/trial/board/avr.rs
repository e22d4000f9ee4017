//! The ATmega2560 of `mega2560`: 8 bits, 8 KiB of RAM, and a `usize` of 16 bits.

use crate::register::registers;

pub const MEMORY_BYTES: usize = 4 << 10;

// The timer is number 5, since QEMU cannot count instructions across a store below 0x100 to another.
registers! { u8:
    STACK_POINTER_LOW = 0x5D,
    STACK_POINTER_HIGH = 0x5E,
    UART_STATUS = 0xC0,
    UART_CONTROL = 0xC1,
    UART_DATA = 0xC6,
    TIMER_CONTROL = 0x121,
    TIMER_COUNT_LOW = 0x124,
    TIMER_COUNT_HIGH = 0x125,
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    const SEND_AND_RECEIVE: u8 = 0b11 << 3;
    const UNDIVIDED_CLOCK: u8 = 1;
    UART_CONTROL.write(SEND_AND_RECEIVE);
    TIMER_CONTROL.write(UNDIVIDED_CLOCK);
    crate::run()
}

pub fn read(buffer: &mut [u8]) -> usize {
    const RECEIVED: u8 = 1 << 7;
    while UART_STATUS.read() & RECEIVED == 0 {}
    buffer[0] = UART_DATA.read();
    1
}

pub fn write(bytes: &[u8]) {
    const CAN_SEND: u8 = 1 << 5;
    for &byte in bytes {
        while UART_STATUS.read() & CAN_SEND == 0 {}
        UART_DATA.write(byte);
    }
}

/// This machine cannot end QEMU.
pub fn exit(_status: u8) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// The timer's 16 bits last for four million instructions.
#[inline(always)]
pub fn start_stopwatch() -> u32 {
    u16::from_le_bytes([TIMER_COUNT_LOW.read(), TIMER_COUNT_HIGH.read()]).into()
}

#[inline(always)]
pub fn instructions_since(start: u32) -> u32 {
    // QEMU rounds the period of 16 MHz down.
    const TICK_NS: u32 = 62;
    (start_stopwatch().wrapping_sub(start) & 0xFFFF) * TICK_NS
}

/// The register points one below the last byte that was pushed.
#[inline(always)]
pub fn stack_pointer() -> Option<usize> {
    Some(usize::from_le_bytes([STACK_POINTER_LOW.read(), STACK_POINTER_HIGH.read()]) + 1)
}
