//! Named entries that must not be evicted: pinned, locked, reserved or dirty.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_arena::cache::{EntryId, Reservation};

use super::{by_name, with};
use crate::cache::reservation::CacheReservation;
use crate::cache::state::NamedCache;
use crate::pointer::{give_bytes, required};
use crate::status::Status;

/// Stores a dirty value elsewhere, and returns whether it did.
pub type NamedWriteBack = Option<
    extern "C" fn(
        context: *mut c_void,
        name: *const c_void,
        name_len: usize,
        value: *const c_void,
        len: usize,
    ) -> bool,
>;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_pin(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
) -> Status {
    unsafe { by_name(cache, name, name_len, |cache, name| Ok(cache.entries.pin(name)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_unpin(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
) -> Status {
    unsafe { by_name(cache, name, name_len, |cache, name| Ok(cache.entries.unpin(name)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_lock(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    value: Option<&mut MaybeUninit<*mut c_void>>,
    len: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let give = give_bytes(value, len);
    unsafe { by_name(cache, name, name_len, |cache, name| Ok(cache.entries.lock(name).map(give)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_unlock_at(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    value: *const c_void,
) -> Status {
    let value = value.cast();
    unsafe {
        by_name(cache, name, name_len, |cache, name| Ok(cache.entries.unlock_at(name, value)?))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_reserve(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    max_len: usize,
    reservation: Option<&mut MaybeUninit<CacheReservation>>,
) -> Status {
    unsafe {
        by_name(cache, name, name_len, |cache, name| cache.reserve(name, max_len, reservation))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_commit(
    cache: *mut NamedCache,
    reservation: Option<&mut CacheReservation>,
    len: usize,
) -> Status {
    unsafe { with(cache, |cache| Ok(cache.resume(reservation)?.commit(len)?)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_abort(
    cache: *mut NamedCache,
    reservation: Option<&mut CacheReservation>,
) -> Status {
    unsafe { with(cache, |cache| cache.resume(reservation).map(Reservation::abort)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_insert_dirty(
    cache: *mut NamedCache,
    name: *const c_void,
    name_len: usize,
    value: *const c_void,
    len: usize,
) -> Status {
    unsafe {
        by_name(cache, name, name_len, |cache, name| {
            let bytes = cache.outside(value, len)?;
            cache.admit(|entries| entries.insert_dirty(name, bytes))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_flush(
    cache: *mut NamedCache,
    write: NamedWriteBack,
    context: *mut c_void,
) -> Status {
    unsafe { with(cache, |cache| cache.entries.flush(writer(required(write)?, context))) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_named_cache_flush_blocker(
    cache: *mut NamedCache,
    write: NamedWriteBack,
    context: *mut c_void,
) -> Status {
    unsafe {
        with(cache, |cache| {
            cache.entries.flush_entry(EntryId(cache.last_dirty), writer(required(write)?, context))
        })
    }
}

fn writer(
    write: extern "C" fn(*mut c_void, *const c_void, usize, *const c_void, usize) -> bool,
    context: *mut c_void,
) -> impl Fn(&[u8], &[u8]) -> Result<(), Status> {
    move |name, bytes| {
        let is_written =
            write(context, name.as_ptr().cast(), name.len(), bytes.as_ptr().cast(), bytes.len());
        is_written.then_some(()).ok_or(Status::WriteFailed)
    }
}
