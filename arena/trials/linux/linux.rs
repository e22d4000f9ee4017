//! Start-up and system calls, without a C library.

use core::arch::{asm, global_asm};

const _: () = assert!(cfg!(all(target_arch = "powerpc64", target_endian = "big")));

// Points r2 at the table of contents, and opens a first stack frame.
global_asm!(
    ".globl _start",
    "_start:",
    "lis 2, .TOC.@ha",
    "addi 2, 2, .TOC.@l",
    "clrrdi 1, 1, 4",
    "stdu 1, -128(1)",
    "bl main",
    "nop",
);

const EXIT: usize = 1;
const READ: usize = 3;
const WRITE: usize = 4;
const CLOCK_GETTIME: usize = 246;

/// The call's result, or 0 if it failed.
///
/// # Safety
/// The arguments must be valid for the call.
unsafe fn system_call(number: usize, [mut first, second, third]: [usize; 3]) -> usize {
    // SAFETY: promised by the caller. The kernel clobbers no more than a C function may.
    unsafe {
        asm!(
            "sc",
            "bns+ 2f",
            "li 3, 0",
            "2:",
            in("r0") number,
            inlateout("r3") first,
            in("r4") second,
            in("r5") third,
            clobber_abi("C"),
        );
    }
    first
}

/// Reads standard input. 0 is its end.
pub fn read(buffer: &mut [u8]) -> usize {
    // SAFETY: the kernel writes within `buffer`.
    unsafe { system_call(READ, [0, buffer.as_mut_ptr() as usize, buffer.len()]) }
}

/// Writes to standard output, or ends the process if nobody listens.
pub fn write_all(mut bytes: &[u8]) {
    while !bytes.is_empty() {
        // SAFETY: the kernel reads within `bytes`.
        match unsafe { system_call(WRITE, [1, bytes.as_ptr() as usize, bytes.len()]) } {
            0 => exit(1),
            written => bytes = bytes.get(written..).unwrap_or_default(),
        }
    }
}

pub fn monotonic_ns() -> u64 {
    const CLOCK_MONOTONIC: usize = 1;
    let mut time = [0u64; 2];
    // SAFETY: a `timespec` is these two words.
    unsafe { system_call(CLOCK_GETTIME, [CLOCK_MONOTONIC, time.as_mut_ptr() as usize, 0]) };
    let [seconds, nanoseconds] = time;
    seconds * 1_000_000_000 + nanoseconds
}

pub fn exit(status: usize) -> ! {
    loop {
        // SAFETY: it takes no pointer.
        unsafe { system_call(EXIT, [status, 0, 0]) };
    }
}
