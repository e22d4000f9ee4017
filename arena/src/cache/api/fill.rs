//! Looking a value up, and on a miss making it in place.

use bytemuck::Zeroable;

use super::KeyArg;
use crate::cache::clock::Due;
use crate::cache::config::DeadlineOf;
use crate::cache::engine::Purpose;
use crate::cache::slot::{Packed, State};
use crate::cache::{
    CacheInner, Call, Config, Deadline, EntryError, FillError, Key, Observer, Storage,
};
use crate::link::Link;

/// What a fill has made: the value's length, with metadata `M` and deadline `D` if the cache keeps them.
///
/// [`get_or_fill_entry`](CacheInner::get_or_fill_entry) has an example.
#[derive(Clone, Copy, Debug)]
pub struct Filled<M = (), D = ()> {
    pub(crate) len: usize,
    pub(crate) meta: M,
    pub(crate) deadline: D,
}

impl Filled {
    /// A value of `len` bytes.
    pub const fn new(len: usize) -> Self {
        Self { len, meta: (), deadline: () }
    }
}

impl<M, D> Filled<M, D> {
    /// With its metadata.
    pub fn meta<N>(self, meta: N) -> Filled<N, D> {
        Filled { len: self.len, meta, deadline: self.deadline }
    }

    /// With the time at which it expires. `u64::MAX` means never.
    pub fn deadline(self, time: u64) -> Filled<M, Deadline> {
        Filled { len: self.len, meta: self.meta, deadline: Deadline::at(time) }
    }
}

impl<M: Zeroable, D: Zeroable> Filled<M, D> {
    /// With zeroes for metadata, and no deadline.
    pub(crate) fn plain(len: usize) -> Self {
        Self { len, meta: M::zeroed(), deadline: D::zeroed() }
    }
}

/// # Filling in place
///
/// `fill` gets zeroes. If it fails or panics, no new entry is made.
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// The value for `key`. On a miss, makes room for `len` bytes and has `fill` write them in place.
    ///
    /// An entry of another length is stale, unless [`resize`](Self::resize) gave it that length. It
    /// counts as a miss, and is replaced. If `fill` then fails, the old value stays whenever both fit
    /// in the cache. If they do not, it is evicted first.
    ///
    /// # Errors
    /// As for [`insert`](Self::insert), if the key's value is on its way, or the error of `fill`.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// let read_sector = |bytes: &mut [u8]| Ok::<(), EntryError>(bytes.fill(7));
    /// assert_eq!(cache.get_or_insert_with(1, 4, read_sector)?, [7; 4]);
    /// assert_eq!(cache.get_or_insert_with(1, 4, read_sector)?, [7; 4]);
    /// assert_eq!((cache.stats().hits, cache.stats().misses), (1, 1));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    #[inline]
    pub fn get_or_insert_with<E>(
        &mut self,
        key: KeyArg<'_, S>,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<&mut [u8], FillError<E>> {
        let key = S::Key::of(&key);
        let hash = key.digest();
        let old = self.find(key, hash);
        let is_hit = old
            .get(self.table().slots)
            .is_some_and(|slot| self.table().span(old).len() == len || slot.has(C::Slot::RESIZED));
        self.count_look_up(key, if is_hit { old } else { Link::NONE });
        let entry = if is_hit {
            Ok(old)
        } else {
            self.observer.on_request(key, len);
            self.fill_new(key, hash, len, old, |bytes| fill(bytes).map(|()| Filled::plain(len)))
        };
        let has_failed = matches!(entry, Err(FillError::Fill(_)));
        let call = if has_failed { Call::GetOrInsertFailed(len) } else { Call::GetOrInsert(len) };
        self.report_fill(key, call, &entry);
        Ok(self.value_mut(entry?))
    }

    /// The value for `key`, when its length is known only once it is made. On a miss, makes room for
    /// `max_len` bytes, lends them to `fill`, and keeps as many as it returns.
    ///
    /// # Errors
    /// As for [`get_or_insert_with`](Self::get_or_insert_with), or if `fill` returns more than `max_len`.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// let decode = |bytes: &mut [u8]| {
    ///     bytes[..4].copy_from_slice(b"tile");
    ///     Ok::<usize, EntryError>(4)
    /// };
    /// assert_eq!(cache.get_or_fill(1, 10, decode)?, b"tile");
    /// assert_eq!((cache.used_bytes(), cache.stats().misses), (4, 1));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn get_or_fill<E>(
        &mut self,
        key: KeyArg<'_, S>,
        max_len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> Result<&mut [u8], FillError<E>> {
        let entry = self.get_or_fill_entry(key, max_len, |bytes| fill(bytes).map(Filled::plain));
        entry.map(|(value, _)| value)
    }

    /// Like [`get_or_fill`](Self::get_or_fill), for a cache with metadata or deadlines.
    ///
    /// # Errors
    /// As for `get_or_fill`.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// # use cellcity_arena::cache::Filled;
    /// cellcity_arena::config! { struct WithSize { meta: [u8; 2] } }
    /// let mut cache = FixedCache::<char, 64, 4, WithSize>::new();
    ///
    /// let (bitmap, [width, height]) = cache.get_or_fill_entry('i', 32, |bitmap| {
    ///     bitmap[..6].fill(0xFF);
    ///     Ok::<_, EntryError>(Filled::new(6).meta([1, 6]))
    /// })?;
    /// assert_eq!(bitmap.len(), usize::from(width * height));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    #[inline]
    pub fn get_or_fill_entry<E>(
        &mut self,
        key: KeyArg<'_, S>,
        max_len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<Filled<C::Meta, DeadlineOf<C>>, E>,
    ) -> Result<(&mut [u8], C::Meta), FillError<E>> {
        let key = S::Key::of(&key);
        let hash = key.digest();
        let found = self.find(key, hash);
        self.count_look_up(key, found);
        let entry = match found.some() {
            Some(entry) => entry,
            None => {
                let filled = self.fill_new(key, hash, max_len, Link::NONE, fill);
                if filled.is_err() {
                    self.report_fill(key, Call::GetOrFillFailed(max_len), &filled);
                }
                let entry = filled?;
                let len = self.table().span(entry).len();
                self.observer.on_request(key, len);
                entry
            }
        };
        let (len, meta) = (self.table().span(entry).len(), self.meta_of(entry));
        self.observer.on_call(Some(key), Call::GetOrFill(max_len, len));
        if found == Link::NONE
            && let Some(time) = self.deadline_of(entry).due()
        {
            self.observer.on_call(Some(key), Call::SetDeadline(time));
        }
        Ok((self.value_mut(entry), meta))
    }

    fn report_fill<E>(&mut self, key: &S::Key, call: Call, outcome: &Result<Link, FillError<E>>) {
        self.observer.on_call(Some(key), call);
        if let Err(FillError::Refused(why)) = outcome {
            self.observer.on_call(Some(key), Call::Refused(*why));
        }
    }

    fn fill_new<E>(
        &mut self,
        key: &S::Key,
        hash: u32,
        max_len: usize,
        old: Link,
        fill: impl FnOnce(&mut [u8]) -> Result<Filled<C::Meta, DeadlineOf<C>>, E>,
    ) -> Result<Link, FillError<E>> {
        let mut store = self.store_for(key);
        let old =
            store.reserve(key, hash, max_len, old, Purpose::Fill).map_err(FillError::Refused)?;
        let filled = fill(store.value_mut(store.unfinished)).map_err(FillError::Fill)?;
        if filled.len > max_len {
            return Err(FillError::Refused(EntryError::TooLong.into()));
        }
        Ok(store.commit(hash, old, filled, State::CLEAN))
    }
}
