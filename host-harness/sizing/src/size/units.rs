//! Amounts of memory in words.

use crate::input::words::{count, size};

/// "2 MiB", "64 KiB" or "1,000 bytes", whichever is exact.
pub fn memory(bytes: u32) -> String {
    match bytes {
        1.. if bytes.is_multiple_of(1 << 20) => format!("{} MiB", count(bytes >> 20)),
        _ => size(bytes),
    }
}
