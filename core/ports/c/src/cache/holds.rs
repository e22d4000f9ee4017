//! Pins, locks and holds.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::state::Cache;
use super::with;
use crate::pointer::give_bytes;
use crate::status::Status;

/// Keeps an entry until it has been unpinned as often. It may still move, expire or be invalidated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_pin(cache: *mut Cache, key: u64) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.pin(&key)?)) }
}

/// Undoes one `cellcity_cache_pin`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_unpin(cache: *mut Cache, key: u64) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.unpin(&key)?)) }
}

/// Keeps a value's bytes at their address until it has been unlocked as often, as DMA needs. `value` and
/// `len` are optional.
///
/// A lock does not keep the key: an entry that is removed, cleared or replaced is absent at once, and
/// its bytes are freed by the last unlock. A lock splits the memory, so that no value can span it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_lock(
    cache: *mut Cache,
    key: u64,
    value: Option<&mut MaybeUninit<*mut c_void>>,
    len: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.lock(&key).map(give_bytes(value, len))?)) }
}

/// Undoes one `cellcity_cache_lock`. If the key was replaced and locked again, all its values stay until
/// it has no lock left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_unlock(cache: *mut Cache, key: u64) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.unlock(&key)?)) }
}

/// Undoes the `cellcity_cache_lock` that gave `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_unlock_at(
    cache: *mut Cache,
    key: u64,
    value: *const c_void,
) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.unlock_at(&key, value.cast())?)) }
}

/// Keeps an entry from eviction until `cellcity_cache_release_holds`. It may still move. To use several
/// values together, load and hold each of them, and then peek at them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_hold(cache: *mut Cache, key: u64) -> Status {
    unsafe {
        with(cache, |cache| {
            let mut scope = core::mem::ManuallyDrop::new(cache.entries.scope());
            Ok(scope.hold(&key).map(drop)?)
        })
    }
}

/// Ends every hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_release_holds(cache: *mut Cache) -> Status {
    unsafe {
        with(cache, |cache| {
            cache.entries.end_scope();
            Ok(())
        })
    }
}
