//! Taking named entries out.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::{by_name, with};
use crate::cache::state::NamedCache;
use crate::pointer::{give, required};
use crate::status::Status;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_remove(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
) -> Status {
    unsafe {
        by_name(cache, name, name_len, |cache, name| Ok(cache.entries.remove(name).map(drop)?))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_invalidate(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
) -> Status {
    unsafe { by_name(cache, name, name_len, |cache, name| Ok(cache.entries.invalidate(name)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_clear(cache: *mut NamedCache) -> Status {
    unsafe {
        with(cache, |cache| {
            cache.entries.clear();
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_invalidate_where(
    cache: *mut NamedCache,
    is_stale: Option<
        extern "C" fn(context: *mut c_void, name: *const c_void, name_len: usize) -> bool,
    >,
    context: *mut c_void,
    stayed: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let is_stale = required(is_stale)?;
            let is_stale = |name: &[u8]| is_stale(context, name.as_ptr().cast(), name.len());
            give(stayed, cache.entries.invalidate_where(is_stale));
            Ok(())
        })
    }
}
