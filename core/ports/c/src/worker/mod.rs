//! The worker's five commands.

mod event;
mod init_stream;
mod state;
mod types;

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_core::{Capacity, MAX_CHUNK_SLOTS};

use self::event::{Event, Observer};
pub(crate) use self::state::Worker;
use self::types::{Chunk, Config, Entry, Rejection, Sink, Telemetry, View};
use crate::block::Block;
use crate::pointer::{array, borrow, give, required};
use crate::sizes;
use crate::status::{Status, status_of};

/// Makes a worker that waits for `cellcity_init`. Its arena is the first `capacity` bytes of `memory`.
/// All else that it keeps lies in `state`, which `CELLCITY_STATE_BYTES` sizes.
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
        let (state, memory) = unsafe { Block::pair((state, state_bytes), (memory, memory_bytes)) }?;
        let slots = state.items(&sizes::WORKER, 0)?.min(MAX_CHUNK_SLOTS);
        worker.write(Worker::place(state, memory, slots)?);
        Ok(())
    })
}

/// Takes the worker's share of the whole city, and clears all state and counters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_init(
    worker: *mut Worker,
    config: Option<&Config>,
    chunks: *const Chunk,
    chunk_count: usize,
) -> Status {
    status_of(|| {
        let city = unsafe { array(chunks.cast::<cellcity_core::Chunk>(), chunk_count) }?;
        let config = required(config)?.into();
        unsafe { borrow(worker) }?.run(|worker| worker.init(config, city)).map(drop)
    })
}

/// Caches a chunk's table, evicting as needed. For each building, `floats` holds x, z, height and
/// radius, and `bytes` holds usage, seed and two spare bytes.
///
/// `admitted` is optional. It is set to false if the table can never fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_table(
    worker: *mut Worker,
    chunk_id: u32,
    floats: *const f32,
    bytes: *const u8,
    building_count: usize,
    admitted: Option<&mut MaybeUninit<bool>>,
) -> Status {
    status_of(|| {
        let len = building_count.saturating_mul(4);
        let (floats, bytes) = unsafe { (array(floats, len)?, array(bytes, len)?) };
        let ack = unsafe { borrow(worker) }?.run(|worker| worker.table(chunk_id, floats, bytes))?;
        give(admitted, ack.admitted);
        Ok(())
    })
}

/// Changes the capacity: evicts until the cache fits, clears the unavailable flags and resets the peak.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_configure(
    worker: *mut Worker,
    capacity: u32,
    any_capacity: bool,
) -> Status {
    let capacity = Capacity { bytes: capacity, any: any_capacity };
    status_of(|| unsafe { borrow(worker) }?.run(|worker| worker.configure(capacity)).map(drop))
}

/// Lights the chunks whose ids are in `jobs`, in that order. A rejected batch gives `sink` nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_jobs(
    worker: *mut Worker,
    view: Option<&View>,
    jobs: *const u32,
    job_count: usize,
    sink: Option<&Sink>,
) -> Status {
    status_of(|| {
        let jobs = unsafe { array(jobs, job_count) }?;
        let (view, mut sink) = (required(view)?.into(), *required(sink)?);
        unsafe { borrow(worker) }?.run(|worker| worker.jobs(&view, jobs, &mut sink)).map(drop)
    })
}

/// Reads the counters, and shows `visit` each entry by ascending id. Both are optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_inspect(
    worker: *mut Worker,
    telemetry: Option<&mut MaybeUninit<Telemetry>>,
    visit: Option<extern "C" fn(context: *mut c_void, entry: *const Entry)>,
    context: *mut c_void,
) -> Status {
    status_of(|| {
        let show = |entry| visit.map_or((), |visit| visit(context, &Entry::from(entry)));
        let counters = unsafe { borrow(worker) }?.run(|worker| worker.inspect(show))?;
        give(telemetry, counters.into());
        Ok(())
    })
}

/// The field and value of the last command that the worker rejected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_last_rejection(
    worker: *const Worker,
    rejection: Option<&mut MaybeUninit<Rejection>>,
) -> Status {
    status_of(|| {
        let last = unsafe { borrow(worker) }?.last_rejection;
        required(rejection)?.write(last.map(Rejection::from).unwrap_or_default());
        Ok(())
    })
}

/// Shows `observe` each step of the worker's cache from now on, as it happens. Null ends that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_observe(
    worker: *mut Worker,
    observe: Option<extern "C" fn(context: *mut c_void, event: *const Event)>,
    context: *mut c_void,
) -> Status {
    status_of(|| {
        unsafe { borrow(worker) }?.observer = Observer { callback: observe, context };
        Ok(())
    })
}
