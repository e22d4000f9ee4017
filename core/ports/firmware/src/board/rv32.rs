//! QEMU's `virt` board with an RV32IMC core, which has a PMP.

pub use riscv::asm::wfi;
use riscv::interrupt::{Exception, Trap};
use riscv::register::{
    mcause, mcycle, mepc, mstatus, mtval, pmpaddr0, pmpaddr1, pmpaddr2, pmpcfg0,
};
pub use riscv_rt::entry;

use crate::register::registers;

registers! { u8:
    UART_DATA = 0x1000_0000,
    UART_LINE_CONTROL = 0x1000_0003,
    UART_LINE_STATUS = 0x1000_0005,
}

/// Under QEMU's instruction counter, a cycle is one instruction and one nanosecond.
pub const CLOCK_HZ: u32 = 1_000_000_000;

pub fn start() {
    const EIGHT_BITS: u8 = 0b11;
    UART_LINE_CONTROL.write(EIGHT_BITS);
}

pub fn uart_read() -> u8 {
    const RX_READY: u8 = 1 << 0;
    while UART_LINE_STATUS.read() & RX_READY == 0 {}
    UART_DATA.read()
}

pub fn uart_write(byte: u8) {
    const TX_EMPTY: u8 = 1 << 5;
    while UART_LINE_STATUS.read() & TX_EMPTY == 0 {}
    UART_DATA.write(byte);
}

pub fn ticks() -> u32 {
    mcycle::read() as u32
}

/// Forbids the arena's megabyte from `arena_bytes` on, rounded up to the PMP's 4 bytes.
///
/// An entry binds machine mode only once it is locked, and then it could never move. So loads and
/// stores are made with user mode's rights instead.
pub fn guard(arena_bytes: u32) {
    const FORBID_FROM_ENTRY_BELOW: usize = 0x08;
    const ALLOW_POWER_OF_TWO: usize = 0x1F;
    let arena = crate::arena_address() as usize;
    // SAFETY: all memory stays open but what the worker has promised not to touch.
    unsafe {
        pmpaddr0::write((arena + arena_bytes as usize).div_ceil(4));
        pmpaddr1::write((arena + crate::GUARDED_BYTES as usize) / 4);
        pmpaddr2::write(usize::MAX);
        pmpcfg0::write(ALLOW_POWER_OF_TWO << 16 | FORBID_FROM_ENTRY_BELOW << 8);
        mstatus::set_mpp(mstatus::MPP::User);
        mstatus::set_mprv();
    }
}

#[unsafe(export_name = "ExceptionHandler")]
fn exception(_: &riscv_rt::TrapFrame) -> ! {
    const REFUSALS: [usize; 2] = [Exception::LoadFault as usize, Exception::StoreFault as usize];
    let refused =
        matches!(mcause::read().cause(), Trap::Exception(code) if REFUSALS.contains(&code));
    crate::trapped(mepc::read() as u32, refused.then(|| mtval::read() as u32))
}
