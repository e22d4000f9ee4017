//! Moving a block within its buffer.

use crate::DebugExpect;

/// Copies the `len` bytes at `from` to `to`, which may overlap them.
///
/// This is the platform's `memmove`, so it makes only aligned accesses if all three are aligned.
#[inline]
pub(crate) fn slide(bytes: &mut [u8], from: usize, to: usize, len: usize) {
    let last_start = bytes.len().checked_sub(len).filter(|&last| from <= last && to <= last);
    if last_start.debug_expect("a block stays in the buffer").is_some() {
        bytes.copy_within(from..from + len, to);
    }
}
