//! Moving a block within its buffer.

use crate::DebugExpect;

/// Copies the `len` bytes at `from` to `to`, which may overlap them.
///
/// This is the platform's `memmove`, so it makes only aligned accesses if all three are aligned.
// With this one caller, `copy_within` is inlined beside the test that shows that it cannot panic.
#[inline(never)]
pub(crate) fn slide(bytes: &mut [u8], from: usize, to: usize, len: usize) {
    let end = from.checked_add(len).filter(|&end| end <= bytes.len() && to <= bytes.len() - len);
    if let Some(end) = end.debug_expect("a block stays in the buffer") {
        bytes.copy_within(from..end, to);
    }
}
