//! A console, a stopwatch and the stack pointer, on each of QEMU's machines.
//!
//! A stopwatch counts instructions, since with `-icount shift=0` each takes one nanosecond.

#[cfg_attr(any(board = "m0", board = "m4"), path = "arm.rs")]
#[cfg_attr(board = "rv32", path = "rv32.rs")]
#[cfg_attr(board = "ppc64", path = "ppc64.rs")]
#[cfg_attr(board = "avr", path = "avr.rs")]
#[cfg_attr(board = "native", path = "native.rs")]
mod machine;
#[cfg(any(board = "m0", board = "m4", board = "rv32"))]
mod semihosted;

pub use machine::*;
