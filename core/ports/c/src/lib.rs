//! The worker as a C library. These doc comments become `cellcity.h`.

#![no_std]
#![expect(clippy::missing_safety_doc, reason = "the header's first lines give the rules for all")]

mod handle;
mod status;
mod types;

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_core::Capacity;

use self::handle::Worker;
use self::status::{Rejection, Status};
use self::types::{Chunk, Config, Entry, Sink, Telemetry, View};

/// Makes a worker that waits for `cellcity_init`. Its arena is the first `capacity` bytes of
/// `memory`; all else that it keeps lies in `state`, which `CELLCITY_STATE_BYTES` sizes.
///
/// Neither needs any alignment or contents, and `memory` is cleared. They must not overlap, and must stay in place and
/// untouched for as long as the worker is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_create(
    state: *mut c_void,
    state_bytes: usize,
    memory: *mut c_void,
    memory_bytes: usize,
    worker: Option<&mut MaybeUninit<*mut Worker>>,
) -> Status {
    status_of(|| {
        let worker = required(worker)?;
        if state.is_null() || (memory.is_null() && memory_bytes > 0) {
            return Err(Status::NullPointer);
        }
        if state_bytes < handle::LEAST_STATE_BYTES {
            return Err(Status::StateTooSmall);
        }
        // SAFETY: the caller gives both blocks up to the worker. Rust may not borrow uninitialised
        // bytes, so the memory is cleared first.
        unsafe {
            let memory = if memory_bytes == 0 {
                &mut []
            } else {
                memory.cast::<u8>().write_bytes(0, memory_bytes);
                core::slice::from_raw_parts_mut(memory.cast(), memory_bytes)
            };
            worker.write(Worker::place(state.cast(), state_bytes, memory)?);
        }
        Ok(())
    })
}

/// Takes the worker's share of the whole city, and clears all state and counters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_init(
    worker: Option<&mut Worker>,
    config: Option<&Config>,
    chunks: *const Chunk,
    chunk_count: usize,
) -> Status {
    status_of(|| {
        // SAFETY: the caller's array has this length, and the two chunk types have one layout.
        let city = unsafe { array(chunks.cast::<cellcity_core::Chunk>(), chunk_count) }?;
        let config = required(config)?.into();
        required(worker)?.run(|worker| worker.init(config, city)).map(drop)
    })
}

/// Caches a chunk's table, evicting as needed. For each building, `floats` holds x, z, height and
/// radius, and `bytes` holds usage, seed and two spare bytes.
///
/// `admitted` is optional. It is set to false if the table can never fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_table(
    worker: Option<&mut Worker>,
    chunk_id: u32,
    floats: *const f32,
    bytes: *const u8,
    building_count: usize,
    admitted: Option<&mut MaybeUninit<bool>>,
) -> Status {
    status_of(|| {
        let len = building_count.saturating_mul(4);
        // SAFETY: the caller's arrays have four values a building.
        let (floats, bytes) = unsafe { (array(floats, len)?, array(bytes, len)?) };
        let ack = required(worker)?.run(|worker| worker.table(chunk_id, floats, bytes))?;
        if let Some(admitted) = admitted {
            admitted.write(ack.admitted);
        }
        Ok(())
    })
}

/// Changes the capacity: evicts until the cache fits, clears the unavailable flags and resets the peak.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_configure(
    worker: Option<&mut Worker>,
    capacity: u32,
    any_capacity: bool,
) -> Status {
    let capacity = Capacity { bytes: capacity, any: any_capacity };
    status_of(|| required(worker)?.run(|worker| worker.configure(capacity)).map(drop))
}

/// Lights the chunks whose ids are in `jobs`, in that order. A rejected batch gives `sink` nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_jobs(
    worker: Option<&mut Worker>,
    view: Option<&View>,
    jobs: *const u32,
    job_count: usize,
    sink: Option<&Sink>,
) -> Status {
    status_of(|| {
        // SAFETY: the caller's array has this length.
        let jobs = unsafe { array(jobs, job_count) }?;
        let (view, mut sink) = (required(view)?.into(), *required(sink)?);
        required(worker)?.run(|worker| worker.jobs(&view, jobs, &mut sink)).map(drop)
    })
}

/// Reads the counters, and shows `visit` each entry by ascending id. Both are optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_inspect(
    worker: Option<&mut Worker>,
    telemetry: Option<&mut MaybeUninit<Telemetry>>,
    visit: Option<extern "C" fn(context: *mut c_void, entry: *const Entry)>,
    context: *mut c_void,
) -> Status {
    status_of(|| {
        let show = |entry| visit.map_or((), |visit| visit(context, &Entry::from(entry)));
        let counters = required(worker)?.run(|worker| worker.inspect(show))?;
        if let Some(telemetry) = telemetry {
            telemetry.write(counters.into());
        }
        Ok(())
    })
}

/// The field and value of the last command that the worker rejected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_last_rejection(
    worker: Option<&Worker>,
    rejection: Option<&mut MaybeUninit<Rejection>>,
) -> Status {
    status_of(|| {
        required(rejection)?.write(required(worker)?.last_rejection());
        Ok(())
    })
}

fn status_of(call: impl FnOnce() -> Result<(), Status>) -> Status {
    call().err().unwrap_or(Status::Ok)
}

fn required<T>(pointer: Option<T>) -> Result<T, Status> {
    pointer.ok_or(Status::NullPointer)
}

/// # Safety
/// Unless it is null, `first` must begin `len` values that outlive the slice.
unsafe fn array<'a, T>(first: *const T, len: usize) -> Result<&'a [T], Status> {
    match len {
        0 => Ok(&[]),
        _ if first.is_null() => Err(Status::NullPointer),
        _ if core::alloc::Layout::array::<T>(len).is_err() => Err(Status::TooLong),
        // SAFETY: promised by the caller.
        _ => Ok(unsafe { core::slice::from_raw_parts(first, len) }),
    }
}

#[cfg(not(test))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
