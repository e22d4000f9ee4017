//! Following the pointers that C passes.

#![warn(clippy::undocumented_unsafe_blocks)]

use core::cell::{RefCell, RefMut};
use core::ffi::c_void;
use core::mem::MaybeUninit;

use crate::status::Status;

pub(crate) fn required<T>(pointer: Option<T>) -> Result<T, Status> {
    pointer.ok_or(Status::NullPointer)
}

/// Writes an optional result.
pub(crate) fn give<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(place) = place {
        place.write(value);
    }
}

/// What writes a value's optional address and length.
pub(crate) fn give_bytes(
    value: Option<&mut MaybeUninit<*mut c_void>>,
    len: Option<&mut MaybeUninit<usize>>,
) -> impl FnOnce(&mut [u8]) {
    move |bytes| {
        give(len, bytes.len());
        give(value, address_of(bytes));
    }
}

pub(crate) fn address_of(bytes: &mut [u8]) -> *mut c_void {
    bytes.as_mut_ptr().cast()
}

/// An object, unless a call on it is under way.
///
/// # Safety
/// Unless it is null, `handle` must come from [`Place::write`](crate::block::Place::write).
pub(crate) unsafe fn borrow<'a, T>(handle: *const T) -> Result<RefMut<'a, T>, Status> {
    // SAFETY: promised by the caller.
    let cell = unsafe { handle.cast::<RefCell<T>>().as_ref() };
    required(cell)?.try_borrow_mut().map_err(|_| Status::Busy)
}

/// # Safety
/// Unless it is null, `first` must begin `len` values that outlive the slice.
pub(crate) unsafe fn array<'a, T>(first: *const T, len: usize) -> Result<&'a [T], Status> {
    match len {
        0 => Ok(&[]),
        _ if first.is_null() => Err(Status::NullPointer),
        _ if core::alloc::Layout::array::<T>(len).is_err() => Err(Status::TooLong),
        // SAFETY: promised by the caller.
        _ => Ok(unsafe { core::slice::from_raw_parts(first, len) }),
    }
}
