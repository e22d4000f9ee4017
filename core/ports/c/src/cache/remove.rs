//! Taking entries out.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::state::Cache;
use super::with;
use crate::pointer::{give, required};
use crate::status::Status;

/// Removes an entry that is not pinned or dirty. It is absent at once. If it is locked or held, its
/// bytes stay until their last release. A reservation for its key is cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_remove(cache: *mut Cache, key: u64) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.remove(&key).map(drop)?)) }
}

/// Like `cellcity_cache_remove`, for a value that is no longer true. It goes even if it is pinned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_invalidate(cache: *mut Cache, key: u64) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.invalidate(&key)?)) }
}

/// Removes the entry that the policy would evict next, and gives it. All three results are optional,
/// and the value lasts until the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_pop(
    cache: *mut Cache,
    key: Option<&mut MaybeUninit<u64>>,
    value: Option<&mut MaybeUninit<*const c_void>>,
    len: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let (&popped, bytes) = cache.entries.pop().ok_or(Status::Absent)?;
            give(key, popped);
            give(value, bytes.as_ptr().cast());
            give(len, bytes.len());
            Ok(())
        })
    }
}

/// Removes every entry that is not pinned or dirty. `cellcity_cache_stats` then counts those that were
/// kept. The counters carry on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_clear(cache: *mut Cache) -> Status {
    unsafe {
        with(cache, |cache| {
            cache.entries.clear();
            Ok(())
        })
    }
}

/// Removes every entry for which `keep` returns false, in one pass. `stayed` is optional, and counts
/// those of them that are pinned or dirty. A reservation is shown as an empty value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_retain(
    cache: *mut Cache,
    keep: Option<
        extern "C" fn(context: *mut c_void, key: u64, value: *const c_void, len: usize) -> bool,
    >,
    context: *mut c_void,
    stayed: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let keep = required(keep)?;
            let keep =
                |&key: &u64, bytes: &[u8]| keep(context, key, bytes.as_ptr().cast(), bytes.len());
            give(stayed, cache.entries.retain(keep));
            Ok(())
        })
    }
}

/// Invalidates every key for which `is_stale` returns true, in one pass. `stayed` is optional, and counts
/// those of them that are dirty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_invalidate_where(
    cache: *mut Cache,
    is_stale: Option<extern "C" fn(context: *mut c_void, key: u64) -> bool>,
    context: *mut c_void,
    stayed: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let is_stale = required(is_stale)?;
            give(stayed, cache.entries.invalidate_where(|&key| is_stale(context, key)));
            Ok(())
        })
    }
}
