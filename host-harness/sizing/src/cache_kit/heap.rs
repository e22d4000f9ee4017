//! The real heap of a cache, beside the bytes that it reports.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::{self, Display};
use std::hint::black_box;

use super::subject::Subject;
use crate::random::Rng;

const MAX_VALUE_BYTES: usize = 512;

thread_local! {
    /// This thread's live bytes. One thread may free what another took, so they can be negative.
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

/// The system's allocator, counted for each thread. Install it in a test to get a [`Heap`]:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: cellcity_sizing::cache_kit::CountingAllocator = cellcity_sizing::cache_kit::CountingAllocator;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

// SAFETY: it hands every call on to the system's allocator, and its counter allocates nothing.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        let block = unsafe { System.alloc(layout) };
        if !block.is_null() {
            LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add_unsigned(layout.size()));
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_sub_unsigned(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The most that a cache held between calls, while values of 1 to 512 bytes filled it eight times over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heap {
    /// By its own count.
    pub reported_bytes: usize,
    /// What it asked of the allocator on this thread. The allocator's own waste comes on top.
    pub heap_bytes: usize,
    /// Its `size_of`.
    pub inline_bytes: usize,
}

impl Heap {
    /// `None` if the allocator is not installed.
    pub(super) fn measure<S: Subject>(new: impl Fn(usize) -> S, budget: usize) -> Option<Self> {
        let without_values = LIVE_BYTES.get();
        let values = black_box(vec![0; budget.clamp(1, MAX_VALUE_BYTES)]);
        let start = Some(LIVE_BYTES.get()).filter(|&bytes| bytes != without_values)?;

        let (mut cache, mut rng) = (new(budget), Rng::new(0));
        let mut most = Self { reported_bytes: 0, heap_bytes: 0, inline_bytes: size_of::<S>() };
        for key in 0..(16 * budget / values.len()) as u32 {
            cache.insert(key, &values[..=rng.index(values.len())]);
            let live = LIVE_BYTES.get().wrapping_sub(start);
            most.heap_bytes = most.heap_bytes.max(live.try_into().unwrap_or(0));
            most.reported_bytes = most.reported_bytes.max(cache.reported_bytes());
        }
        Some(most)
    }
}

impl Display for Heap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reported_bytes, heap_bytes, inline_bytes } = self;
        write!(
            f,
            "full, it reports {reported_bytes} bytes, and takes {heap_bytes} of heap and \
             {inline_bytes} inline"
        )
    }
}
