//! Pins, which keep an entry, and locks, which keep its bytes where they are.

use crate::cache::slot::{Field, Packed, States};
use crate::cache::{CacheInner, Call, Config, EntryError, Key, Observer, Storage};
use crate::link::Link;

/// # Pins and locks
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Keeps an entry until it has been unpinned as often. Eviction and `clear` pass over it, and it
    /// cannot be removed or replaced. It may still move, expire or be [invalidated](Self::invalidate).
    ///
    /// # Errors
    /// If there is no entry, or it has as many pins as its slot can count.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.pin(&1)?;
    /// assert_eq!(cache.remove(&1), Err(EntryError::Pinned));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn pin(&mut self, key: &S::Key) -> Result<(), EntryError> {
        self.count_hold(key, Call::Pin, C::Slot::PINS, 1).map(drop)
    }

    /// Undoes one [`pin`](Self::pin).
    ///
    /// # Errors
    /// If there is no entry, or it has no pin.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.pin(&1)?;
    /// cache.unpin(&1)?;
    /// assert_eq!(cache.unpin(&1), Err(EntryError::NotHeld));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn unpin(&mut self, key: &S::Key) -> Result<(), EntryError> {
        self.count_hold(key, Call::Unpin, C::Slot::PINS, -1).map(drop)
    }

    /// Keeps a value's bytes at their address until it has been unlocked as often, as DMA needs.
    ///
    /// A lock does not keep the key. If the entry is removed, cleared or replaced, it is absent at once,
    /// and its bytes are freed by the last unlock.
    ///
    /// A lock splits the buffer: no value can span it, and making room beside it may evict out of turn.
    /// The address holds only while the buffer itself stays put, as a static does.
    ///
    /// # Errors
    /// If there is no entry, or it has as many locks as its slot can count.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.lock(&1)?;
    /// cache.clear();
    /// assert_eq!((cache.peek(&1), cache.used_bytes()), (None, 3));
    /// cache.unlock(&1)?;
    /// assert_eq!(cache.used_bytes(), 0);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn lock(&mut self, key: &S::Key) -> Result<&mut [u8], EntryError> {
        let entry = self.count_hold(key, Call::Lock, C::Slot::LOCKS, 1)?;
        Ok(self.value_mut(entry))
    }

    /// Undoes one [`lock`](Self::lock).
    ///
    /// If the key was replaced and locked again, this cannot tell which value is meant, so all stay until
    /// the key has no lock left. [`unlock_at`](Self::unlock_at) can tell.
    ///
    /// # Errors
    /// If no value of the key is locked.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.lock(&1)?;
    /// cache.unlock(&1)?;
    /// assert_eq!(cache.unlock(&1), Err(EntryError::NotHeld));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn unlock(&mut self, key: &S::Key) -> Result<(), EntryError> {
        self.observer.on_call(Some(key), Call::Unlock);
        self.store().unlock(key, key.digest(), Link::NONE)
    }

    /// Undoes the [`lock`](Self::lock) that gave the value at `address`.
    ///
    /// # Errors
    /// If no locked value of the key lies there.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"old")?;
    /// let old = cache.lock(&1)?.as_ptr();
    /// cache.insert(1, b"newer")?;
    /// cache.lock(&1)?;
    /// cache.unlock_at(&1, old)?;
    /// assert_eq!(cache.used_bytes(), 5);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn unlock_at(&mut self, key: &S::Key, address: *const u8) -> Result<(), EntryError> {
        self.observer.on_call(Some(key), Call::Unlock);
        let (table, hash) = (self.table(), key.digest());
        let (mut named, mut count) = (Link::NONE, 0u16);
        table.find_where(key, hash, |block, slot| {
            let is_locked = slot.is_fixed() && !slot.is(States::RESERVED);
            if is_locked && table.value(block).as_ptr() == address {
                (named, count) = (block, count.saturating_add(1));
            }
            false
        });
        match count {
            0 => Err(EntryError::NotHeld),
            1 => self.store().unlock(key, hash, named),
            // An empty value shares its address with the next.
            _ => self.store().unlock(key, hash, Link::NONE),
        }
    }

    /// Whether `key` has an entry that is pinned, locked or held.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.pin(&1)?;
    /// assert!(cache.is_pinned(&1));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn is_pinned(&self, key: &S::Key) -> bool {
        self.find_fresh(key).is_some_and(|(_, slot)| slot.has(C::Slot::PINS) || slot.has_readers())
    }

    fn count_hold(
        &mut self,
        key: &S::Key,
        call: Call,
        holds: Field,
        by: i32,
    ) -> Result<Link, EntryError> {
        let entry = self.find(key, key.digest());
        self.observer.on_call(Some(key), call);
        let count = entry.get(self.table().slots).ok_or(EntryError::Absent)?.read(holds);
        let count = count.checked_add_signed(by).ok_or(EntryError::NotHeld)?;
        if count > holds.max {
            return Err(EntryError::TooManyHolds);
        }
        self.store().blocks.update(entry, |slot| slot.write(holds, count));
        Ok(entry)
    }
}
