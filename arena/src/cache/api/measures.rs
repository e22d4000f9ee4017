//! The cache's measures and settings.

use crate::cache::{AdmitError, CacheInner, Config, Mode, Observer, Stats, Storage};

/// # Measures and settings
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// The number of entries. One that has expired counts until the next call that takes `&mut self`.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.len(), 1);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn len(&self) -> usize {
        self.books.entries.len.into()
    }

    /// Whether there are no entries.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let cache = FixedCache::<u8, 16, 4>::new();
    /// assert!(cache.is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The most entries that there can be. One more evicts, as running out of bytes does.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let cache = FixedCache::<u8, 16, 4>::new();
    /// assert_eq!(cache.max_entries(), 4);
    /// ```
    pub fn max_entries(&self) -> usize {
        self.table().slots.len()
    }

    /// The bytes that values may take.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let cache = FixedCache::<u8, 16, 4>::new();
    /// assert_eq!(cache.capacity(), 16);
    /// ```
    pub fn capacity(&self) -> usize {
        self.max_capacity() - self.books.layout.withheld_bytes as usize
    }

    /// The length of the buffer, which is the capacity until that is set.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.set_capacity(10)?;
    /// assert_eq!((cache.capacity(), cache.max_capacity()), (10, 16));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn max_capacity(&self) -> usize {
        self.table().bytes.len()
    }

    /// The bytes of all values and string keys, each rounded up to the alignment. Reservations count,
    /// and so do values that have left but are still locked or held.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.used_bytes(), 3);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn used_bytes(&self) -> usize {
        self.books.layout.used_bytes as usize
    }

    /// The capacity less the used bytes.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.free_bytes(), 13);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn free_bytes(&self) -> usize {
        self.capacity() - self.used_bytes()
    }

    /// Evicts until the values fit `capacity`, and puts the rest of the buffer out of reach. It is
    /// rounded down to the alignment.
    ///
    /// A bounded cache moves as much from above the new end as `max_move` allows, and evicts the rest.
    ///
    /// # Errors
    /// If it exceeds the buffer, or entries that cannot be evicted are in the way.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"older")?;
    /// cache.insert(2, b"newer")?;
    /// cache.set_capacity(8)?;
    /// assert!(!cache.contains_key(&1) && cache.contains_key(&2));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn set_capacity(&mut self, capacity: usize) -> Result<(), AdmitError> {
        self.expire();
        let most = self.max_capacity();
        let capacity = self.table().alignment.round_down(capacity);
        if capacity > most {
            return Err(AdmitError::NeverFits { needed: capacity, capacity: most });
        }
        if let Some(cut @ 1..) = self.capacity().checked_sub(capacity) {
            self.store().vacate_end(cut)?;
        }
        self.books.layout.withheld_bytes = (most - capacity) as u32;
        Ok(())
    }

    /// How it runs.
    ///
    /// ```
    /// # use cellcity_arena::{FixedCache, Mode};
    /// let cache = FixedCache::<u8, 16, 4>::new();
    /// assert_eq!(cache.mode(), Mode::Exact);
    /// ```
    pub fn mode(&self) -> Mode {
        self.books.entries.limits().mode()
    }

    /// Changes how it runs, from the next call on. To start in a mode, [declare it](crate::config).
    ///
    /// ```
    /// # use cellcity_arena::{FixedCache, Mode};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.set_mode(Mode::Bounded { slack: 2, max_move: 8 });
    /// assert_ne!(cache.mode(), Mode::Exact);
    /// ```
    pub fn set_mode(&mut self, mode: Mode) {
        self.books.entries.set_mode(mode);
    }

    /// The counters.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.get(&1);
    /// assert_eq!((cache.stats().hits, cache.stats().misses), (0, 1));
    /// ```
    pub fn stats(&self) -> Stats {
        Stats { peak_bytes: self.books.layout.peak_bytes, ..self.books.entries.stats }
    }

    /// Zeroes the counters, and lowers the peak to the used bytes.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.get(&1);
    /// cache.reset_stats();
    /// assert_eq!(cache.stats().misses, 0);
    /// ```
    pub fn reset_stats(&mut self) {
        self.books.entries.stats = Stats::ZERO;
        self.books.layout.peak_bytes = self.books.layout.used_bytes;
    }

    /// The observer. [`Observer`] has an example.
    pub fn observer(&self) -> &O {
        &self.observer
    }

    /// The observer, to change.
    ///
    /// ```
    /// # use cellcity_arena::{FixedCache, Lru};
    /// let mut cache = FixedCache::<u8, 16, 4, Lru, fn(&u8, &[u8])>::with_observer(|_, _| {});
    /// *cache.observer_mut() = |key, _| println!("{key} was evicted");
    /// ```
    pub fn observer_mut(&mut self) -> &mut O {
        &mut self.observer
    }
}
