//! Entries that expire.

use crate::cache::clock::Due;
use crate::cache::{CacheInner, Call, Clock, Config, EntryError, Key, Observer, Storage};

/// # Deadlines
///
/// These need a [`Clock`] in the cache's configuration.
impl<S: Storage, C: Config<Clock: Clock>, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Makes an entry expire when the clock reaches `time`. It then misses, and goes before any other
    /// is evicted, even if it is pinned. A new value has no deadline, and `u64::MAX` takes one away.
    ///
    /// # Errors
    /// If there is no entry.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// # use cellcity_arena::cache::Clock;
    /// /// A real clock would read a timer.
    /// struct Seconds(u64);
    ///
    /// impl Clock for Seconds {
    ///     const NEW: Self = Self(0);
    ///
    ///     fn now(&self) -> u64 {
    ///         self.0
    ///     }
    /// }
    ///
    /// cellcity_arena::config! { struct Dns { clock: Seconds } }
    /// let mut hosts = FixedCache::<str, 256, 8, Dns>::new();
    ///
    /// hosts.insert("example.org", &[192, 0, 2, 1])?;
    /// hosts.set_deadline("example.org", hosts.clock().now() + 300)?;
    /// assert_eq!(hosts.deadline("example.org"), Some(300));
    ///
    /// hosts.clock_mut().0 = 300;
    /// assert_eq!(hosts.get("example.org"), None);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn set_deadline(&mut self, key: &S::Key, time: u64) -> Result<(), EntryError> {
        let entry = self.find(key, key.digest());
        let had_one = self.deadline_of(entry).due().is_some();
        let call = if had_one { Call::MoveDeadline(time) } else { Call::SetDeadline(time) };
        self.observer.on_call(Some(key), call);
        self.store().set_deadline(entry.some().ok_or(EntryError::Absent)?, Due::at(time));
        Ok(())
    }

    /// When the entry for `key` expires, if there is one and it does.
    /// [`set_deadline`](Self::set_deadline) has an example.
    pub fn deadline(&self, key: &S::Key) -> Option<u64> {
        self.deadline_of(self.find_fresh(key)?.0).due()
    }

    /// The clock. [`set_deadline`](Self::set_deadline) has an example.
    pub fn clock(&self) -> &C::Clock {
        &self.books.entries.clock
    }

    /// The clock, to change. [`set_deadline`](Self::set_deadline) has an example.
    pub fn clock_mut(&mut self) -> &mut C::Clock {
        &mut self.books.entries.clock
    }
}
