//! What a call costs.

use core::hint::black_box;
use core::ptr::with_exposed_provenance_mut;

use crate::board;

const PAINT: u8 = 0xA7;
const PAINTED_BYTES: usize = if cfg!(board = "ppc64") { 1536 } else { 640 };

#[inline(always)]
pub fn instructions<T>(call: impl FnOnce() -> T) -> (T, u32) {
    let start = board::start_stopwatch();
    let result = black_box(call());
    (result, board::instructions_since(start))
}

/// Fails unless the stopwatch counts a known number of instructions.
#[cfg(not(any(board = "native", board = "ppc64")))]
pub fn check_stopwatch() {
    #[inline(never)]
    fn thousand_instructions() {
        // SAFETY: they do nothing.
        unsafe { core::arch::asm!(".rept 1000", "nop", ".endr") };
    }
    let (_, counted) = instructions(|| (0..20).for_each(|_| thousand_instructions()));
    assert!((20_000..20_400).contains(&counted), "the stopwatch does not count instructions");
}

/// How far below the caller's frame `calls` wrote.
#[inline(always)]
pub fn stack_bytes(calls: impl FnOnce()) -> usize {
    let Some(top) = board::stack_pointer() else {
        calls();
        return 0;
    };
    // Plain loops, since a call here would have its own frame painted over.
    let mut depth = PAINTED_BYTES;
    while depth > 0 {
        // SAFETY: every board has this much stack to spare, and no interrupt is enabled.
        unsafe { with_exposed_provenance_mut::<u8>(top - depth).write_volatile(PAINT) };
        depth -= 1;
    }
    calls();
    depth = PAINTED_BYTES;
    // SAFETY: as above. The search ends at the caller's frame, if not before.
    while unsafe { with_exposed_provenance_mut::<u8>(top - depth).read_volatile() } == PAINT {
        depth -= 1;
    }
    assert!(depth < PAINTED_BYTES, "the stack went past the paint");
    depth
}
