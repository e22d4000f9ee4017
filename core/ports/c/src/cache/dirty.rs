//! Write-back.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_arena::cache::EntryId;

use super::state::Cache;
use super::with;
use crate::pointer::{give_bytes, required};
use crate::status::Status;

/// Stores a dirty value elsewhere, and returns whether it did.
pub type WriteBack =
    Option<extern "C" fn(context: *mut c_void, key: u64, value: *const c_void, len: usize) -> bool>;

/// Like `cellcity_cache_insert`, for a value that must be written back. A dirty entry is never evicted,
/// removed, cleared or expired, and only a newer dirty value replaces it. When one is in the way of a
/// call, that returns `_DIRTY`: call `cellcity_cache_flush_blocker`, and try again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_insert_dirty(
    cache: *mut Cache,
    key: u64,
    value: *const c_void,
    len: usize,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let bytes = cache.outside(value, len)?;
            cache.admit(|entries| entries.insert_dirty(key, bytes))
        })
    }
}

/// Makes an entry dirty, and gives its value to change. `value` and `len` are optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_mark_dirty(
    cache: *mut Cache,
    key: u64,
    value: Option<&mut MaybeUninit<*mut c_void>>,
    len: Option<&mut MaybeUninit<usize>>,
) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.mark_dirty(&key).map(give_bytes(value, len))?)) }
}

/// Makes an entry clean, once you have written it yourself or to give its changes up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_mark_clean(cache: *mut Cache, key: u64) -> Status {
    unsafe { with(cache, |cache| Ok(cache.entries.mark_clean(&key)?)) }
}

/// Has `write` store each dirty entry, and makes it clean. The first that fails ends the call with
/// `_WRITE_FAILED`. It stays dirty, as do those not yet reached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_flush(
    cache: *mut Cache,
    write: WriteBack,
    context: *mut c_void,
) -> Status {
    unsafe { with(cache, |cache| cache.entries.flush(writer(write, context)?)) }
}

/// Like `cellcity_cache_flush`, for the one entry that was in the way of the last call to be refused room
/// with `_DIRTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_flush_blocker(
    cache: *mut Cache,
    write: WriteBack,
    context: *mut c_void,
) -> Status {
    unsafe {
        with(cache, |cache| {
            cache.entries.flush_entry(EntryId(cache.last_dirty), writer(write, context)?)
        })
    }
}

fn writer(
    write: WriteBack,
    context: *mut c_void,
) -> Result<impl Fn(&u64, &[u8]) -> Result<(), Status>, Status> {
    let write = required(write)?;
    Ok(move |&key: &u64, bytes: &[u8]| {
        let is_written = write(context, key, bytes.as_ptr().cast(), bytes.len());
        is_written.then_some(()).ok_or(Status::WriteFailed)
    })
}
