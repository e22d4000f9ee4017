//! Storing values that are at hand, and changing them.

use super::KeyArg;
use crate::DebugExpect;
use crate::cache::engine::Purpose;
use crate::cache::slot::State;
use crate::cache::storage::Memory;
use crate::cache::{
    AdmitError, CacheInner, Call, Config, EntryError, Filled, Key, Observer, Storage,
};

/// # Writing
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Stores a copy of `value` as a new entry, and evicts as needed. It takes the place of any value
    /// that `key` had, or had on its way.
    ///
    /// # Errors
    /// If it can never fit, if entries that cannot be evicted are in the way, or if the key's entry is
    /// pinned or dirty. Nothing has then changed, and the key keeps its old value.
    ///
    /// ```
    /// # use cellcity_arena::{AdmitError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// let refusal = cache.insert(1, &[0; 17]);
    /// assert_eq!(refusal, Err(AdmitError::NeverFits { needed: 17, capacity: 16 }));
    /// assert_eq!(cache.get(&1), Some(&b"one"[..]));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn insert(&mut self, key: KeyArg<'_, S>, value: &[u8]) -> Result<(), AdmitError> {
        self.insert_as(S::Key::of(&key), value, Purpose::Insert)
    }

    /// Sets the metadata for `key`. [`config!`](crate::config) has an example.
    ///
    /// # Errors
    /// If there is no entry.
    pub fn set_meta(&mut self, key: &S::Key, meta: C::Meta) -> Result<(), EntryError> {
        let (entry, _) = self.find_fresh(key).ok_or(EntryError::Absent)?;
        if let Some(stored) = self.memory.parts().metas.get_mut(entry.position()) {
            *stored = meta;
        }
        Ok(())
    }

    /// Changes the length of an entry, evicting others as needed, and returns its value. That keeps
    /// its first bytes, and gains zeroes. This is no use of it, and it may be pinned, locked or dirty.
    ///
    /// It grows by pushing its neighbours aside or, unless it is locked, by moving. In a bounded cache
    /// its own bytes count against `max_move` if it moves.
    ///
    /// # Errors
    /// If there is no entry, it can never fit, or what cannot be moved is in the way.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.resize(&1, 5)?, b"one\0\0");
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn resize(&mut self, key: &S::Key, len: usize) -> Result<&mut [u8], AdmitError> {
        let entry = self.find(key, key.digest());
        self.observer.on_call(Some(key), Call::Resize(len));
        self.store().resize(entry.some().ok_or(EntryError::Absent)?, len)?;
        Ok(self.value_mut(entry))
    }

    pub(super) fn insert_as(
        &mut self,
        key: &S::Key,
        value: &[u8],
        purpose: Purpose,
    ) -> Result<(), AdmitError> {
        let (hash, len) = (key.digest(), value.len());
        let old = self.find(key, hash);
        let (call, state) = match purpose {
            Purpose::InsertDirty => (Call::InsertDirty(len), State::DIRTY),
            _ => (Call::Insert(len), State::CLEAN),
        };
        self.observer.on_request(key, len);
        self.observer.on_call(Some(key), call);
        let mut store = self.store_for(key);
        let old = store.reserve(key, hash, len, old, purpose);
        let old = old.inspect_err(|&why| store.observer.on_call(Some(key), Call::Refused(why)))?;
        let bytes = store.value_mut(store.unfinished).get_mut(..len);
        if let Some(bytes) = bytes.debug_expect("the room was made") {
            bytes.copy_from_slice(value);
        }
        store.commit(hash, old, Filled::plain(len), state);
        Ok(())
    }
}
