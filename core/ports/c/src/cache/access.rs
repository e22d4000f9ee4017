//! Reading and writing a cache's entries.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::options::Meta;
use super::state::{Cache, CacheEntry};
use super::with;
use crate::pointer::{address_of, give, give_bytes, required};
use crate::status::Status;

/// Gives the value for `key`, to read or write, and its length. Both are optional. This counts as a
/// use, and `_ABSENT` as a miss.
///
/// The address of any value holds until the next call that stores, fills, reserves or resizes a value,
/// or sets the capacity. That of a locked value holds until it is unlocked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_get(
    cache: *mut Cache,
    key: u64,
    value: Option<&mut MaybeUninit<*mut c_void>>,
    len: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            cache.entries.get_mut(&key).map(give_bytes(value, len)).ok_or(Status::Absent)
        })
    }
}

/// Like `cellcity_cache_get`, with the metadata and the deadline. `entry` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_get_entry(
    cache: *mut Cache,
    key: u64,
    entry: Option<&mut MaybeUninit<CacheEntry>>,
) -> Status {
    unsafe { with(cache, |cache| cache.get(&key, entry)) }
}

/// Like `cellcity_cache_get`, without telling the policy, the counters or the observer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_peek(
    cache: *const Cache,
    key: u64,
    value: Option<&mut MaybeUninit<*const c_void>>,
    len: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let bytes = cache.entries.peek(&key).ok_or(Status::Absent)?;
            give(len, bytes.len());
            give(value, bytes.as_ptr().cast());
            Ok(())
        })
    }
}

/// Gives the value for `key`; `value` is optional. On a miss it makes room for `len` bytes, which start
/// as zeroes, and has `fill` write them in place.
///
/// An entry of another length counts as a miss and is replaced, unless `cellcity_cache_resize` gave it
/// that length. If `fill` returns false, what was evicted for it is gone, and the key's old value stays
/// whenever both fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_get_or_insert(
    cache: *mut Cache,
    key: u64,
    len: usize,
    fill: Option<
        extern "C" fn(context: *mut c_void, key: u64, value: *mut c_void, len: usize) -> bool,
    >,
    context: *mut c_void,
    value: Option<&mut MaybeUninit<*mut c_void>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let (fill, lend) = (required(fill)?, cache.lender());
            let fill =
                |bytes: &mut [u8]| fill(context, key, lend(bytes), len).then_some(()).ok_or(());
            let bytes = cache.admit_filled(|entries| entries.get_or_insert_with(key, len, fill))?;
            give(value, address_of(bytes));
            Ok(())
        })
    }
}

/// Gives the entry for `key`, when its length is known only once it is made. `entry` is optional.
///
/// On a miss, `fill` gets a draft of `max_len` zeroes. It writes them, lowers `len`, and may set `meta`
/// and `deadline`. Setting one that the cache's options do not keep ends in `_FILL_FAILED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_get_or_fill(
    cache: *mut Cache,
    key: u64,
    max_len: usize,
    fill: Option<extern "C" fn(context: *mut c_void, key: u64, draft: *mut CacheEntry) -> bool>,
    context: *mut c_void,
    entry: Option<&mut MaybeUninit<CacheEntry>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let fill = required(fill)?;
            cache.get_or_fill((key, &key), max_len, |draft| fill(context, key, draft), entry)
        })
    }
}

/// Stores a copy of `value` in place of any that `key` had, and evicts as needed. Making room moves
/// the cache's own bytes, so a `value` among them is an `_OVERLAP`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_insert(
    cache: *mut Cache,
    key: u64,
    value: *const c_void,
    len: usize,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let bytes = cache.outside(value, len)?;
            cache.admit(|entries| entries.insert(key, bytes))
        })
    }
}

/// Changes an entry's length, evicting others as needed, and gives its value; `value` is optional.
/// It keeps its first bytes, and gains zeroes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_resize(
    cache: *mut Cache,
    key: u64,
    len: usize,
    value: Option<&mut MaybeUninit<*mut c_void>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            cache.admit(|entries| entries.resize(&key, len)).map(give_bytes(value, None))
        })
    }
}

/// Sets an entry's metadata. The cache's options must have `keep_meta`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_set_meta(
    cache: *mut Cache,
    key: u64,
    meta: Option<&Meta>,
) -> Status {
    unsafe { with(cache, |cache| cache.set_meta(&key, required(meta)?)) }
}

/// Makes an entry expire when the options' clock reaches `time`. It then misses, and goes before any
/// other is evicted, even if it is pinned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_set_deadline(
    cache: *mut Cache,
    key: u64,
    time: u64,
) -> Status {
    unsafe { with(cache, |cache| cache.set_deadline(&key, time)) }
}

/// Shows `visit` each entry, from the oldest if the policy keeps a queue. This is no use of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_visit(
    cache: *const Cache,
    visit: Option<extern "C" fn(context: *mut c_void, key: u64, value: *const c_void, len: usize)>,
    context: *mut c_void,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let visit = required(visit)?;
            for (&key, bytes) in cache.entries.iter() {
                visit(context, key, bytes.as_ptr().cast(), bytes.len());
            }
            Ok(())
        })
    }
}

/// Like `cellcity_cache_visit`, to write, and in no particular order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_visit_mut(
    cache: *mut Cache,
    visit: Option<extern "C" fn(context: *mut c_void, key: u64, value: *mut c_void, len: usize)>,
    context: *mut c_void,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let visit = required(visit)?;
            for (&key, bytes) in cache.entries.iter_mut() {
                visit(context, key, address_of(bytes), bytes.len());
            }
            Ok(())
        })
    }
}
