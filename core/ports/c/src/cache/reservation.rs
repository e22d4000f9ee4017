//! Values that take time to come.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use cellcity_arena::cache::{Key, Observer, Reservation, Ticket};

use super::state::{Cache, Entries, Object};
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
    unsafe { with(cache, |cache| cache.reserve(key, max_len, reservation)) }
}

/// Makes an entry of a reservation's first `len` bytes. The reservation ends even if this fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_commit(
    cache: *mut Cache,
    reservation: Option<&mut CacheReservation>,
    len: usize,
) -> Status {
    unsafe { with(cache, |cache| Ok(cache.resume(reservation)?.commit(len)?)) }
}

/// Frees a reservation's room. One that has already ended is left as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cellcity_cache_abort(
    cache: *mut Cache,
    reservation: Option<&mut CacheReservation>,
) -> Status {
    unsafe { with(cache, |cache| cache.resume(reservation).map(Reservation::abort)) }
}

impl<K: Key + ?Sized, O: Observer<K>> Object<K, O> {
    pub fn reserve(
        &mut self,
        key: K::Arg<'_>,
        max_len: usize,
        reservation: Option<&mut MaybeUninit<CacheReservation>>,
    ) -> Result<(), Status> {
        let (place, lend) = (required(reservation)?, self.lender());
        let mut reserved = self.admit(|entries| entries.reserve(key, max_len))?;
        let value = lend(reserved.bytes());
        place.write(CacheReservation { value, max_len, ticket: reserved.detach().into_bits() });
        Ok(())
    }

    /// Takes the caller's reservation over, and leaves zeroes in its place.
    pub fn resume(
        &mut self,
        reservation: Option<&mut CacheReservation>,
    ) -> Result<Reservation<&mut Entries<K, O>>, Status> {
        let ticket = Ticket::from_bits(core::mem::take(required(reservation)?).ticket);
        Ok(Reservation::resume(&mut self.entries, ticket))
    }
}
