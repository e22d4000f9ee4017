//! Values that take time to come: reserve, write, and commit or abort.

use core::fmt;
use core::ops::DerefMut;

use super::KeyArg;
use crate::cache::clock::Due;
use crate::cache::config::DeadlineOf;
use crate::cache::engine::Purpose;
use crate::cache::slot::{Packed, State, States};
use crate::cache::{
    AdmitError, CacheInner, Call, Config, EntryError, Filled, Key, Observer, Storage,
};
use crate::link::Link;

/// # Values that take time
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Makes room for up to `max_len` bytes, which start as zeroes and keep their address. No look-up
    /// finds them until they are committed, and dropping the reservation frees them.
    ///
    /// Any value that `key` has stays until then, if both fit. If the key is written or removed
    /// meanwhile, the reservation is cancelled, and its commit fails. This counts no miss.
    ///
    /// The reservation borrows the cache. [`Reservation::new`] shares it with other tasks.
    ///
    /// # Errors
    /// As for [`insert`](Self::insert), or if the key already has a value on its way.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// let mut tile = cache.reserve(1, 10)?;
    /// tile.bytes()[..4].copy_from_slice(b"tile");
    /// assert_eq!(tile.cache().get(&1), None);
    /// tile.commit(4)?;
    /// assert_eq!(cache.get(&1), Some(&b"tile"[..]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn reserve(
        &mut self,
        key: KeyArg<'_, S>,
        max_len: usize,
    ) -> Result<Reservation<&mut Self>, AdmitError> {
        Reservation::new(self, key, max_len)
    }

    /// Whether `key` has a reservation that is neither finished nor cancelled.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// let mut tile = cache.reserve(1, 10)?;
    /// assert!(tile.cache().is_on_its_way(&1));
    /// drop(tile);
    /// assert!(!cache.is_on_its_way(&1));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn is_on_its_way(&self, key: &S::Key) -> bool {
        self.table().find(key, key.digest(), States::of(State::FILLING)) != Link::NONE
    }

    fn begin(&mut self, key: &S::Key, max_len: usize) -> Result<Link, AdmitError> {
        let hash = key.digest();
        let old = self.find(key, hash);
        self.observer.on_call(Some(key), Call::Reserve(max_len));
        let mut store = self.store_for(key);
        let reserved = store.reserve(key, hash, max_len, old, Purpose::Fill);
        reserved.inspect_err(|&why| store.observer.on_call(Some(key), Call::Refused(why)))?;
        Ok(core::mem::take(&mut store.unfinished))
    }

    /// Ends a reservation, with a value or without.
    fn finish(
        &mut self,
        ticket: &mut Ticket,
        filled: Option<Filled<C::Meta, DeadlineOf<C>>>,
    ) -> Result<(), EntryError> {
        if filled.is_some() {
            self.expire();
        }
        let block = self.reserved(core::mem::take(&mut ticket.0)).ok_or(EntryError::Cancelled)?;
        let mut store = self.store();
        store.unfinished = block;
        store.report(block, filled.map_or(Call::Abort, |filled| Call::Commit(filled.len)));
        let Some(filled) = filled else { return Ok(()) };

        let table = store.blocks.table::<S::Key>(store.keys);
        let (key, lent) = table.entry(block).ok_or(EntryError::Cancelled)?;
        let hash = key.digest();
        let old = table.find(key, hash, States::VISIBLE);
        match store.blocks.slot(old) {
            _ if store.state(block) == State::CANCELLED => return Err(EntryError::Cancelled),
            _ if filled.len > lent.len() => return Err(EntryError::TooLong),
            Some(slot) if slot.has(C::Slot::PINS) => return Err(EntryError::Pinned),
            _ => store.observer.on_request(key, filled.len),
        }
        let entry = store.commit(hash, old, filled, State::CLEAN);
        if let Some(time) = filled.deadline.due() {
            store.report(entry, Call::SetDeadline(time));
        }
        Ok(())
    }

    /// A ticket may be another cache's.
    fn reserved(&self, block: Link) -> Option<Link> {
        self.table().slots.get(block.position())?.is(States::RESERVED).then_some(block)
    }

    fn reserved_bytes(&mut self, ticket: &Ticket) -> &mut [u8] {
        match self.reserved(ticket.0) {
            Some(block) => self.value_mut(block),
            None => &mut [],
        }
    }
}

/// A way to reach a cache for a moment: a `&mut` to it, a closure that locks it and returns the guard,
/// or your own type.
pub trait Access {
    /// The cache's storage.
    type Storage: Storage;
    /// Its configuration.
    type Config: Config;
    /// Its observer.
    type Observer: Observer<<Self::Storage as Storage>::Key>;

    /// Lends the cache to `call`.
    fn with<T>(
        &mut self,
        call: impl FnOnce(&mut CacheInner<Self::Storage, Self::Config, Self::Observer>) -> T,
    ) -> T;
}

impl<S: Storage, C: Config, O: Observer<S::Key>> Access for &mut CacheInner<S, C, O> {
    type Storage = S;
    type Config = C;
    type Observer = O;

    fn with<T>(&mut self, call: impl FnOnce(&mut CacheInner<S, C, O>) -> T) -> T {
        call(self)
    }
}

impl<F, G, S: Storage, C: Config, O: Observer<S::Key>> Access for F
where
    F: FnMut() -> G,
    G: DerefMut<Target = CacheInner<S, C, O>>,
{
    type Storage = S;
    type Config = C;
    type Observer = O;

    fn with<T>(&mut self, call: impl FnOnce(&mut CacheInner<S, C, O>) -> T) -> T {
        call(&mut self())
    }
}

/// Room for a value that is on its way. Dropping it frees the room.
#[must_use = "dropping a reservation aborts it"]
pub struct Reservation<A: Access> {
    access: A,
    ticket: Ticket,
}

/// A reservation that borrows nothing, to be kept in a static while a transfer runs. Its room stays
/// taken until it is [resumed](Reservation::resume).
#[derive(Debug, PartialEq, Eq)]
#[must_use = "a ticket that is never resumed keeps its room for ever"]
pub struct Ticket(Link);

impl Ticket {
    /// The ticket as a number, for another language to hold. No ticket's is 0.
    pub const fn into_bits(self) -> u16 {
        self.0.0
    }

    /// Undoes [`into_bits`](Self::into_bits). Any other number gives a cancelled reservation, or another's.
    pub const fn from_bits(bits: u16) -> Self {
        Self(Link(bits))
    }
}

impl<A: Access> Reservation<A> {
    /// Like [`CacheInner::reserve`], in a cache that is shared. It is reached only for the moment of each
    /// step, so the reservation can be kept across an `await`.
    ///
    /// # Errors
    /// As for `reserve`.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// # use core::cell::RefCell;
    /// # use cellcity_arena::cache::Reservation;
    /// let cache = RefCell::new(FixedCache::<u8, 16, 4>::new());
    /// let mut tile = Reservation::new(|| cache.borrow_mut(), 1, 10)?;
    /// cache.borrow_mut().insert(2, b"other")?;
    /// tile.write(|bytes| bytes[..4].copy_from_slice(b"tile"));
    /// tile.commit(4)?;
    /// assert_eq!(cache.borrow().len(), 2);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn new(
        mut access: A,
        key: KeyArg<'_, A::Storage>,
        max_len: usize,
    ) -> Result<Self, AdmitError> {
        let block = access.with(|cache| cache.begin(Key::of(&key), max_len))?;
        Ok(Self { access, ticket: Ticket(block) })
    }

    /// Lends the reserved bytes to `write`. [`new`](Self::new) has an example.
    pub fn write<T>(&mut self, write: impl FnOnce(&mut [u8]) -> T) -> T {
        self.access.with(|cache| write(cache.reserved_bytes(&self.ticket)))
    }

    /// Makes an entry of the first `len` bytes, in place of any that the key has.
    ///
    /// # Errors
    /// If the reservation was cancelled, `len` is more than was reserved, or the key's entry has been
    /// pinned meanwhile. The room is freed all the same.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// let mut tile = cache.reserve(1, 10)?;
    /// tile.cache().insert(1, b"newer")?;
    /// assert_eq!(tile.commit(10), Err(EntryError::Cancelled));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn commit(self, len: usize) -> Result<(), EntryError> {
        self.commit_entry(Filled::plain(len))
    }

    /// Like [`commit`](Self::commit), for a cache with metadata or deadlines.
    ///
    /// # Errors
    /// As for `commit`.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// # use cellcity_arena::cache::Filled;
    /// cellcity_arena::config! { struct WithZoom { meta: u8 } }
    /// let mut cache = FixedCache::<u8, 16, 4, WithZoom>::new();
    /// cache.reserve(1, 10)?.commit_entry(Filled::new(4).meta(17))?;
    /// assert_eq!(cache.meta(&1), Some(17));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn commit_entry(
        mut self,
        filled: Filled<<A::Config as Config>::Meta, DeadlineOf<A::Config>>,
    ) -> Result<(), EntryError> {
        self.access.with(|cache| cache.finish(&mut self.ticket, Some(filled)))
    }

    /// Frees the room, as dropping does.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.reserve(1, 10)?.abort();
    /// assert_eq!(cache.used_bytes(), 0);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn abort(self) {}

    /// Lets go of the cache, and keeps the room.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// # use cellcity_arena::cache::Reservation;
    /// let ticket = cache.reserve(1, 10)?.detach();
    /// cache.insert(2, b"other")?;
    /// Reservation::resume(&mut cache, ticket).commit(10)?;
    /// assert_eq!(cache.len(), 2);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn detach(mut self) -> Ticket {
        Ticket(core::mem::take(&mut self.ticket.0))
    }

    /// Undoes [`detach`](Self::detach), which has an example.
    pub fn resume(access: A, ticket: Ticket) -> Self {
        Self { access, ticket }
    }
}

impl<S: Storage, C: Config, O: Observer<S::Key>> Reservation<&mut CacheInner<S, C, O>> {
    /// The reserved bytes. [`CacheInner::reserve`] has an example.
    pub fn bytes(&mut self) -> &mut [u8] {
        self.access.reserved_bytes(&self.ticket)
    }

    /// The cache, for other calls meanwhile. [`CacheInner::reserve`] has an example.
    pub fn cache(&mut self) -> &mut CacheInner<S, C, O> {
        self.access
    }
}

impl<A: Access> Drop for Reservation<A> {
    fn drop(&mut self) {
        if self.ticket.0 != Link::NONE {
            let _nothing_to_free = self.access.with(|cache| cache.finish(&mut self.ticket, None));
        }
    }
}

impl<A: Access> fmt::Debug for Reservation<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reservation").finish_non_exhaustive()
    }
}
