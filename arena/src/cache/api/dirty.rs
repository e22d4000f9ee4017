//! Write-back: entries whose changes are not yet stored elsewhere.

use super::KeyArg;
use crate::cache::engine::{Purpose, Store};
use crate::cache::slot::{Packed, State};
use crate::cache::{
    AdmitError, CacheInner, Call, Config, EntryError, EntryId, Key, Observer, Storage,
};
use crate::link::Link;

/// # Write-back
///
/// A dirty entry is never evicted, removed, cleared or expired, and only a newer dirty value replaces it.
/// When one is in the way, the call is refused with [`AdmitError::Dirty`], which names it.
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Like [`insert`](Self::insert), for a value that must be written back.
    ///
    /// # Errors
    /// As for `insert`, but that the key's own entry may be dirty.
    ///
    /// ```
    /// # use cellcity_arena::{AdmitError, EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 8, 4>::new();
    /// let mut card = Vec::new();
    /// for sector in [1, 2, 3] {
    ///     while let Err(AdmitError::Dirty(entry)) = cache.insert_dirty(sector, b"data") {
    ///         cache.flush_entry(entry, |&sector, _| Ok::<(), EntryError>(card.push(sector)))?;
    ///     }
    /// }
    /// assert_eq!(card, [1]);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn insert_dirty(&mut self, key: KeyArg<'_, S>, value: &[u8]) -> Result<(), AdmitError> {
        self.insert_as(S::Key::of(&key), value, Purpose::InsertDirty)
    }

    /// Makes an entry dirty, and returns its value to change. This is no use of it.
    ///
    /// # Errors
    /// If there is no entry.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.mark_dirty(&1)?[0] = b'O';
    /// assert_eq!(cache.remove(&1), Err(EntryError::Dirty));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn mark_dirty(&mut self, key: &S::Key) -> Result<&mut [u8], EntryError> {
        let hash = key.digest();
        let entry = self.find(key, hash);
        self.observer.on_call(Some(key), Call::MarkDirty);
        let entry = entry.some().ok_or(EntryError::Absent)?;
        self.store().cancel(key, hash);
        self.store().blocks.update(entry, |slot| slot.set_state(State::DIRTY));
        Ok(self.value_mut(entry))
    }

    /// Makes an entry clean, once you have written it yourself or to give its changes up.
    ///
    /// # Errors
    /// If there is no entry.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert_dirty(1, b"one")?;
    /// cache.mark_clean(&1)?;
    /// assert!(cache.remove(&1).is_ok());
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn mark_clean(&mut self, key: &S::Key) -> Result<(), EntryError> {
        let entry = self.find(key, key.digest());
        self.observer.on_call(Some(key), Call::MarkClean);
        self.store().make_clean(entry.some().ok_or(EntryError::Absent)?);
        Ok(())
    }

    /// Whether `key` has an entry that is dirty.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert_dirty(1, b"one")?;
    /// assert!(cache.is_dirty(&1));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn is_dirty(&self, key: &S::Key) -> bool {
        self.find_fresh(key).is_some_and(|(_, slot)| slot.state() == State::DIRTY)
    }

    /// Has `write` store each dirty entry, in no particular order, and makes it clean.
    ///
    /// # Errors
    /// The first error of `write`. That entry stays dirty, as do those not yet reached.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert_dirty(1, b"one")?;
    /// assert_eq!(cache.flush(|_, _| Err("no card")), Err("no card"));
    /// assert!(cache.is_dirty(&1));
    /// assert_eq!(cache.flush(|_, _| Ok::<(), &str>(())), Ok(()));
    /// assert!(!cache.is_dirty(&1));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn flush<E>(
        &mut self,
        mut write: impl FnMut(&S::Key, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        (0..self.max_entries())
            .try_for_each(|slot| self.flush_entry(EntryId(slot as u16), &mut write))
    }

    /// Like [`flush`](Self::flush), for the entry that a refusal named. If that is no longer dirty,
    /// nothing happens. [`insert_dirty`](Self::insert_dirty) has an example.
    ///
    /// # Errors
    /// The error of `write`. The entry then stays dirty.
    pub fn flush_entry<E>(
        &mut self,
        entry: EntryId,
        write: impl FnOnce(&S::Key, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some((key, value)) = self.dirty_entry(entry) {
            write(key, value)?;
            let mut store = self.store();
            store.make_clean(Link::to(entry.0));
            store.report(Link::to(entry.0), Call::MarkClean);
        }
        Ok(())
    }

    /// The key and value of a dirty entry, for a write that cannot be made in a closure.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert_dirty(1, b"one")?;
    /// let entry = cache.dirty_entries().next().unwrap();
    /// assert_eq!(cache.dirty_entry(entry), Some((&1, &b"one"[..])));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn dirty_entry(&self, entry: EntryId) -> Option<(&S::Key, &[u8])> {
        let table = self.table();
        table.slots.get(usize::from(entry.0)).filter(|slot| slot.state() == State::DIRTY)?;
        table.entry(Link::to(entry.0))
    }

    /// The dirty entries, oldest first if the policy keeps a queue.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert_dirty(1, b"one")?;
    /// cache.insert(2, b"two")?;
    /// assert_eq!(cache.dirty_entries().count(), 1);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn dirty_entries(&self) -> impl Iterator<Item = EntryId> {
        let dirty = self.in_order().filter(|(_, slot)| slot.state() == State::DIRTY);
        dirty.filter_map(|(entry, _)| entry.index().map(EntryId))
    }
}

impl<K: Key + ?Sized, C: Config, O: Observer<K>> Store<'_, K, C, O> {
    fn make_clean(&mut self, entry: Link) {
        self.blocks.update(entry, |slot| slot.set_state(State::CLEAN));
        // Its deadline did not count while it was dirty.
        self.set_deadline(entry, self.deadline(entry));
    }
}
