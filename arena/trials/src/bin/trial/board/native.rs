//! This machine, which gives the results that the others must equal, and measures nothing.

use std::io::{Read, Write, stdin, stdout};

pub const MEMORY_BYTES: usize = 32 << 10;

pub fn read(buffer: &mut [u8]) -> usize {
    stdin().read(buffer).expect("standard input should be a log")
}

pub fn write(bytes: &[u8]) {
    stdout().write_all(bytes).expect("standard output should be open");
}

pub fn start_stopwatch() -> u32 {
    0
}

pub fn instructions_since(_start: u32) -> u32 {
    0
}

pub fn stack_pointer() -> Option<usize> {
    None
}
