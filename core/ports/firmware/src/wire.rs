//! The bytes to and from the host: the UART, unless the harness offers semihosting, which is far faster.

use core::cell::OnceCell;
use core::mem::MaybeUninit;
use core::ops::Range;

use critical_section::Mutex;
use semihosting::fs::File;
use semihosting::io::{Read, Write};

use crate::board;

/// The harness has QEMU store [`OFFER`] here before the first instruction. Without an emulator or a
/// debugger, a semihosting call would trap.
#[unsafe(no_mangle)]
#[unsafe(link_section = ".uninit.semihosting")]
static mut CELLCITY_SEMIHOSTING: MaybeUninit<u64> = MaybeUninit::uninit();
const OFFER: u64 = u64::from_le_bytes(*b"semihost");

/// The console, if it is in use. It is a static because logs and traps write too.
static OUTPUT: Mutex<OnceCell<File>> = Mutex::new(OnceCell::new());

pub enum Input {
    Uart,
    Console { file: File, buffer: [u8; 32], unread: Range<u8> },
}

pub fn open() -> Input {
    // SAFETY: this is RAM that only the emulator writes, and any bits in it are a `u64`.
    if unsafe { (&raw const CELLCITY_SEMIHOSTING).cast::<u64>().read_volatile() } == OFFER
        && let (Ok(file), Ok(output)) = (File::open(c":tt"), File::create(c":tt"))
        && critical_section::with(|token| OUTPUT.borrow(token).set(output)).is_ok()
    {
        return Input::Console { file, buffer: [0; _], unread: 0..0 };
    }
    Input::Uart
}

impl Input {
    /// Waits for a byte. `None` once the host has closed the console.
    pub fn read(&mut self) -> Option<u8> {
        let Self::Console { file, buffer, unread } = self else { return Some(board::uart_read()) };
        if Range::is_empty(unread) {
            *unread = 0..file.read(buffer).ok()? as u8;
        }
        buffer.get(usize::from(unread.next()?)).copied()
    }
}

pub fn write(frame: &[u8]) {
    critical_section::with(|token| match OUTPUT.borrow(token).get() {
        // If the host has gone, the next read says so.
        Some(mut console) => _ = console.write_all(frame),
        None => frame.iter().copied().for_each(board::uart_write),
    });
}
