//! A counting allocator around every call to the worker.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use cellcity::kit::Scenarios;
use cellcity::protocol::Command;
use cellcity::worker::{DEFAULT_CAPACITY, JobResult, Kernel, Sink, Worker};
use cellcity::{Driver, Native};

use crate::for_scenarios;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to `System`. The default `realloc` goes through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in<T>(work: impl FnOnce() -> T) -> u64 {
    let before = ALLOCATIONS.get();
    black_box(work());
    ALLOCATIONS.get() - before
}

/// Counts the bytes of bands, and keeps none.
struct Drain(usize);

impl Sink for Drain {
    fn bands(&mut self, bands: &[u8]) {
        self.0 += bands.len();
    }

    fn result(&mut self, _: JobResult) {}
}

fn is_accepted(mut worker: Worker, command: &Command, sink: &mut Drain) -> bool {
    match command {
        Command::Init { config, chunks } => worker.init(*config, chunks).is_ok(),
        Command::Table { chunk_id, floats, bytes } => {
            worker.table(*chunk_id, floats, bytes).is_ok()
        }
        Command::Configure(capacity) => worker.configure(*capacity).is_ok(),
        Command::Jobs { view, jobs, .. } => worker.jobs(view, jobs, sink).is_ok(),
        _ => worker.inspect(drop).is_ok(),
    }
}

#[test]
fn the_worker_never_uses_the_heap() {
    assert_eq!(allocations_in(|| Box::new(1)), 1, "the counter does not count");
    let band_bytes = Cell::new(0);
    for_scenarios(60, Scenarios::new(Native::new(DEFAULT_CAPACITY).limits()), |commands| {
        let vector = Native::new(DEFAULT_CAPACITY);
        for mut native in [vector.clone().with_kernel(Kernel::SCALAR), vector] {
            let mut sink = Drain(0);
            for command in &commands {
                assert_eq!(allocations_in(|| is_accepted(native.worker(), command, &mut sink)), 0);
            }
            band_bytes.set(band_bytes.get() + sink.0);
        }
        Ok(())
    });
    assert!(band_bytes.get() > 0, "nothing was lit");
}
