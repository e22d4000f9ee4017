//! Values that take time to come.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_arena::cache::{Reservation, Ticket};

use super::state::Cache;
use super::with;
use crate::pointer::required;
use crate::status::Status;

/// Room for a value that is on its way. It is all zeroes once it has been committed or aborted.
#[derive(Default)]
#[repr(C)]
pub struct CacheReservation {
    /// The bytes to write, which keep their address.
    pub value: *mut c_void,
    pub max_len: usize,
    /// The cache's own.
    pub ticket: u16,
}

/// Makes room for up to `max_len` bytes. No look-up finds them until they are committed, and other calls
/// may be made meanwhile. Every reservation must be committed or aborted.
///
/// Any value that `key` has stays until then, if both fit. Another reservation or fill of the key gets
/// `_ON_ITS_WAY`. If the key is written or removed meanwhile, the commit gets `_CANCELLED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_reserve(
    cache: *mut Cache,
    key: u64,
    max_len: usize,
    reservation: Option<&mut MaybeUninit<CacheReservation>>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            let (place, lend) = (required(reservation)?, cache.lender());
            let mut reserved = cache.admit(|entries| entries.reserve(key, max_len))?;
            let value = lend(reserved.bytes());
            place.write(CacheReservation { value, max_len, ticket: reserved.detach().into_bits() });
            Ok(())
        })
    }
}

/// Makes an entry of a reservation's first `len` bytes. The reservation ends even if this fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_commit(
    cache: *mut Cache,
    reservation: Option<&mut CacheReservation>,
    len: usize,
) -> Status {
    unsafe {
        with(cache, |cache| {
            Ok(Reservation::resume(&mut cache.entries, take_ticket(reservation)?).commit(len)?)
        })
    }
}

/// Frees a reservation's room. One that has already ended is left as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_abort(
    cache: *mut Cache,
    reservation: Option<&mut CacheReservation>,
) -> Status {
    unsafe {
        with(cache, |cache| {
            Reservation::resume(&mut cache.entries, take_ticket(reservation)?).abort();
            Ok(())
        })
    }
}

fn take_ticket(reservation: Option<&mut CacheReservation>) -> Result<Ticket, Status> {
    Ok(Ticket::from_bits(core::mem::take(required(reservation)?).ticket))
}
