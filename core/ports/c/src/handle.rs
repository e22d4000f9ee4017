//! A worker laid out in the caller's bytes.

use cellcity_core::{State, blocks_for};

use crate::status::{Rejection, Status};

/// A worker. It lies in the state given to `cellcity_create`, and needs no freeing.
pub struct Worker {
    core: cellcity_core::Worker<'static>,
    last_rejection: Rejection,
}

struct Storage<const CHUNKS: usize, const BLOCKS: usize> {
    worker: Worker,
    state: State<CHUNKS, BLOCKS>,
}

/// `CELLCITY_STATE_BYTES`, for a power of two.
const fn state_bytes(slots: usize) -> usize {
    512 + 48 * slots
}

pub(crate) const LEAST_STATE_BYTES: usize = state_bytes(16);

impl Worker {
    /// Builds the worker with the most slots that `len` bytes hold.
    ///
    /// # Safety
    /// The bytes must be writable, and like `memory` be the worker's alone for as long as it is used.
    pub(crate) unsafe fn place(
        bytes: *mut u8,
        len: usize,
        memory: &'static mut [u8],
    ) -> Result<*mut Self, Status> {
        macro_rules! first_that_fits {
            ($($slots:literal)*) => {
                $(if len >= state_bytes($slots) {
                    // SAFETY: promised by the caller, and the length has been checked.
                    return Ok(unsafe { Storage::<$slots, { blocks_for($slots) }>::place(bytes, memory) });
                })*
            };
        }
        first_that_fits!(8192 4096 2048 1024 512 256 128 64 32 16);
        Err(Status::StateTooSmall)
    }

    pub(crate) fn run<T>(
        &mut self,
        command: impl FnOnce(&mut cellcity_core::Worker<'static>) -> Result<T, cellcity_core::Rejection>,
    ) -> Result<T, Status> {
        command(&mut self.core).map_err(|rejection| {
            self.last_rejection = rejection.into();
            rejection.code.into()
        })
    }

    pub(crate) fn last_rejection(&self) -> Rejection {
        self.last_rejection
    }
}

impl<const CHUNKS: usize, const BLOCKS: usize> Storage<CHUNKS, BLOCKS> {
    /// # Safety
    /// As for [`Worker::place`], with [`state_bytes`] for `CHUNKS` at any alignment.
    unsafe fn place(bytes: *mut u8, memory: &'static mut [u8]) -> *mut Worker {
        const { assert!(size_of::<Self>() + align_of::<Self>() <= state_bytes(CHUNKS)) };
        let padding = bytes.addr().wrapping_neg() % align_of::<Self>();
        // SAFETY: the assertion leaves room for the padding, and each field is written before it is used.
        // A new `State` is all zeroes; writing `State::new()` would build it on the stack first.
        unsafe {
            let storage = bytes.add(padding).cast::<Self>();
            let (state, worker) = (&raw mut (*storage).state, &raw mut (*storage).worker);
            state.write_bytes(0, 1);
            let core = cellcity_core::Worker::new(memory, &mut *state);
            worker.write(Worker { core, last_rejection: Rejection::default() });
            worker
        }
    }
}
