//! The cache whose keys are strings.

mod keep;
mod remove;

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_arena::Mode;

use super::observer::{Recording, WriteLine};
use super::options::CacheOptions;
use super::state::{CacheEntry, NamedCache, Object};
use super::{CacheStats, with_defaults};
use crate::block::Block;
use crate::pointer::{borrow, required};
use crate::sizes;
use crate::status::{Status, status_of};

/// Like `cellcity_cache_create_with`. `CELLCITY_NAMED_CACHE_STATE_BYTES` sizes `state`.
///
/// Each `cellcity_named_cache_` function does what its `cellcity_cache_` namesake does, for the `name_len`
/// bytes at `name`. Those must lie outside the cache's memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_create(
    state: *mut c_void,
    state_bytes: usize,
    memory: *mut c_void,
    memory_bytes: usize,
    options: Option<&CacheOptions>,
    cache: Option<&mut MaybeUninit<*mut NamedCache>>,
) -> Status {
    status_of(|| {
        let cache = required(cache)?;
        let blocks = unsafe { Block::pair((state, state_bytes), (memory, memory_bytes)) }?;
        cache.write(Object::place(
            blocks,
            &with_defaults(options),
            &sizes::NAMED_CACHE,
            NamedCache,
        )?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_set_bounded(
    cache: *mut NamedCache,
    slack: usize,
    max_move: usize,
) -> Status {
    let mode = Mode::Bounded { slack, max_move };
    status_of(|| unsafe { borrow(cache) }.map(|mut cache| cache.0.entries.set_mode(mode)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_get_entry(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    entry: Option<&mut MaybeUninit<CacheEntry>>,
) -> Status {
    unsafe { by_name(cache, name, name_len, |cache, name| cache.get(name, entry)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_get_or_fill(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    max_len: usize,
    fill: Option<extern "C" fn(context: *mut c_void, draft: *mut CacheEntry) -> bool>,
    context: *mut c_void,
    entry: Option<&mut MaybeUninit<CacheEntry>>,
) -> Status {
    unsafe {
        by_name(cache, name, name_len, |cache, name| {
            let fill = required(fill)?;
            cache.get_or_fill((name, name), max_len, |draft| fill(context, draft), entry)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_insert(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    value: *const c_void,
    len: usize,
) -> Status {
    unsafe {
        by_name(cache, name, name_len, |cache, name| {
            let bytes = cache.outside(value, len)?;
            cache.admit(|entries| entries.insert(name, bytes))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_set_deadline(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    time: u64,
) -> Status {
    unsafe { by_name(cache, name, name_len, |cache, name| cache.set_deadline(name, time)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_record(
    cache: *mut NamedCache,
    write: WriteLine,
    context: *mut c_void,
) -> Status {
    unsafe {
        with(cache, |cache| {
            *cache.entries.observer_mut() = Recording::to(write, context);
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_stats(
    cache: *const NamedCache,
    stats: Option<&mut MaybeUninit<CacheStats>>,
) -> Status {
    status_of(|| {
        required(stats)?.write(CacheStats::of(&unsafe { borrow(cache) }?.0.entries));
        Ok(())
    })
}

/// cbindgen:ignore
type Named = Object<[u8], Recording<[u8]>>;

unsafe fn with(
    cache: *mut NamedCache,
    call: impl FnOnce(&mut Named) -> Result<(), Status>,
) -> Status {
    status_of(|| call(&mut unsafe { borrow(cache) }?.0))
}

unsafe fn by_name(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    call: impl FnOnce(&mut Named, &[u8]) -> Result<(), Status>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let name = cache.outside(name, name_len)?;
            call(cache, name)
        })
    }
}
