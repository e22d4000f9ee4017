//! Making, setting and measuring a cache. These doc comments become `cellcity_cache.h`.

mod access;
mod dirty;
mod holds;
mod named;
mod observer;
mod options;
mod policy;
mod remove;
mod reservation;
mod state;

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_arena::Mode;
use cellcity_arena::cache::{Key, Observer};

use self::observer::Watchers;
use self::options::CacheOptions;
use self::state::{Cache, CacheRefusal, Entries, Object};
use crate::block::Block;
use crate::pointer::{borrow, required};
use crate::sizes;
use crate::status::{Status, status_of};

/// A cache's counters and measures.
#[repr(C)]
pub struct CacheStats {
    pub hits: u64,
    pub misses: u64,
    pub evictions: u64,
    /// Bytes copied to close holes.
    pub moved_bytes: u64,
    /// The most of those that one call copied.
    pub worst_move_bytes: u32,
    /// The most bytes that have been in use at once.
    pub peak_bytes: u32,
    pub used_bytes: u32,
    pub capacity: u32,
    pub entries: u32,
    pub max_entries: u32,
}

impl CacheStats {
    fn of<K: Key + ?Sized>(entries: &Entries<K, impl Observer<K>>) -> Self {
        let counters = entries.stats();
        Self {
            hits: counters.hits,
            misses: counters.misses,
            evictions: counters.evictions,
            moved_bytes: counters.moved_bytes,
            worst_move_bytes: counters.worst_move_bytes,
            peak_bytes: counters.peak_bytes,
            used_bytes: entries.used_bytes() as u32,
            capacity: entries.capacity() as u32,
            entries: entries.len() as u32,
            max_entries: entries.max_entries() as u32,
        }
    }
}

/// Makes an empty, exact cache whose values lie in `memory`. `CELLCITY_CACHE_STATE_BYTES` sizes `state`.
///
/// `policy` is a `CellcityPolicy`. Each value is aligned to `align`, a power of two, and so takes a
/// multiple of it. The capacity is the aligned part of `memory`: all of it, if `align` is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_create(
    state: *mut c_void,
    state_bytes: usize,
    memory: *mut c_void,
    memory_bytes: usize,
    policy: u32,
    align: usize,
    cache: Option<&mut MaybeUninit<*mut Cache>>,
) -> Status {
    let options = CacheOptions { policy, align, ..CacheOptions::default() };
    unsafe {
        cellcity_cache_create_with(state, state_bytes, memory, memory_bytes, Some(&options), cache)
    }
}

/// Like `cellcity_cache_create`, with all the options. Null gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_create_with(
    state: *mut c_void,
    state_bytes: usize,
    memory: *mut c_void,
    memory_bytes: usize,
    options: Option<&CacheOptions>,
    cache: Option<&mut MaybeUninit<*mut Cache>>,
) -> Status {
    status_of(|| {
        let cache = required(cache)?;
        let blocks = unsafe { Block::pair((state, state_bytes), (memory, memory_bytes)) }?;
        cache.write(Object::place(blocks, &with_defaults(options), &sizes::CACHE, Cache)?);
        Ok(())
    })
}

/// From now on no call copies more than `max_move` bytes: what cannot be moved is evicted out of turn.
/// Eviction keeps `slack` bytes free. `cellcity_cache_set_bounded_for` chooses both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_set_bounded(
    cache: *mut Cache,
    slack: usize,
    max_move: usize,
) -> Status {
    unsafe { change(cache, |entries| entries.set_mode(Mode::Bounded { slack, max_move })) }
}

/// Sets the bounded mode that we advise for this capacity, if the largest value has `largest` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_set_bounded_for(
    cache: *mut Cache,
    largest: usize,
) -> Status {
    unsafe {
        change(cache, |entries| entries.set_mode(Mode::bounded_for(entries.capacity(), largest)))
    }
}

/// From now on nothing is evicted while the bytes fit. One call may copy the whole capacity, and
/// `cellcity_cache_resize` twice that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_set_exact(cache: *mut Cache) -> Status {
    unsafe { change(cache, |entries| entries.set_mode(Mode::Exact)) }
}

/// Evicts until the values fit `capacity`, and leaves the rest of the memory alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_set_capacity(cache: *mut Cache, capacity: usize) -> Status {
    unsafe { with(cache, |cache| cache.admit(|entries| entries.set_capacity(capacity))) }
}

/// Reads the counters and measures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_stats(
    cache: *const Cache,
    stats: Option<&mut MaybeUninit<CacheStats>>,
) -> Status {
    unsafe { read(cache, stats, |cache| CacheStats::of(&cache.entries)) }
}

/// Counts the evictions that the policy did not choose, of entries that were in the way. If there are
/// many, raise `max_move` or the slack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_out_of_turn_evictions(
    cache: *const Cache,
    count: Option<&mut MaybeUninit<u64>>,
) -> Status {
    unsafe { read(cache, count, |cache| cache.entries.stats().out_of_turn_evictions) }
}

/// Zeroes the counters, and lowers the peak to the used bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_reset_stats(cache: *mut Cache) -> Status {
    unsafe { change(cache, |entries| entries.reset_stats()) }
}

/// The figures of the last call that ended in `_NEVER_FITS`, `_PINS_IN_THE_WAY` or `_OVER_MAX_MOVE`, or
/// zeroes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_last_refusal(
    cache: *const Cache,
    refusal: Option<&mut MaybeUninit<CacheRefusal>>,
) -> Status {
    unsafe { read(cache, refusal, |cache| cache.last_refusal) }
}

/// Recomputes the bookkeeping from the entries. No use of this API can make it fail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_check(cache: *const Cache) -> Status {
    unsafe { with(cache, |cache| cache.entries.check().map_err(|_| Status::Damaged)) }
}

fn with_defaults(options: Option<&CacheOptions>) -> CacheOptions {
    let options = options.copied().unwrap_or_default();
    CacheOptions { align: options.align.max(1), ..options }
}

unsafe fn with(
    cache: *const Cache,
    call: impl FnOnce(&mut Object<u64, Watchers>) -> Result<(), Status>,
) -> Status {
    status_of(|| call(&mut unsafe { borrow(cache) }?.0))
}

unsafe fn change(cache: *mut Cache, call: impl FnOnce(&mut Entries)) -> Status {
    status_of(|| unsafe { borrow(cache) }.map(|mut cache| call(&mut cache.0.entries)))
}

unsafe fn read<T>(
    cache: *const Cache,
    result: Option<&mut MaybeUninit<T>>,
    call: impl FnOnce(&Object<u64, Watchers>) -> T,
) -> Status {
    status_of(|| {
        required(result)?.write(call(&unsafe { borrow(cache) }?.0));
        Ok(())
    })
}
