//! QEMU's own standard streams and exit status.

use semihosting::io::{Read, Write, stdin, stdout};
pub use semihosting::process::exit;

pub fn read(buffer: &mut [u8]) -> usize {
    stdin().and_then(|mut input| input.read(buffer)).unwrap_or(0)
}

pub fn write(bytes: &[u8]) {
    if stdout().and_then(|mut output| output.write_all(bytes)).is_err() {
        exit(1);
    }
}
