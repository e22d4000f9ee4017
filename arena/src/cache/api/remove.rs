//! Taking entries out.

use crate::cache::engine::Store;
use crate::cache::slot::{Packed, State, States};
use crate::cache::{CacheInner, Call, Cause, Config, EntryError, Key, Observer, Storage};
use crate::link::Link;

/// # Removing
///
/// An entry that is removed is absent at once. If it is locked or held, its bytes stay until their last
/// release. A value that is on its way for its key is cancelled. Nothing here drops a dirty entry:
/// [flush](Self::flush) it, or [mark it clean](Self::mark_clean) to give its changes up.
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Removes an entry, and returns its value, which lasts until the next call.
    ///
    /// # Errors
    /// If there is none, or it is pinned or dirty.
    ///
    /// ```
    /// # use cellcity_arena::{EntryError, FixedCache};
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.remove(&1)?, b"one");
    /// assert_eq!(cache.remove(&1), Err(EntryError::Absent));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn remove(&mut self, key: &S::Key) -> Result<&[u8], EntryError> {
        self.take_out(key, Call::Remove, Cause::Removed)
    }

    /// Like [`remove`](Self::remove), for a value that is no longer true. It goes even if it is pinned,
    /// and its pins go with it.
    ///
    /// # Errors
    /// If there is none, or it is dirty.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.pin(&1)?;
    /// cache.invalidate(&1)?;
    /// assert!(cache.is_empty());
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn invalidate(&mut self, key: &S::Key) -> Result<(), EntryError> {
        self.take_out(key, Call::Invalidate, Cause::Invalidated).map(drop)
    }

    /// Removes the entry that the policy would evict next. Its key and value last until the next call.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.insert(2, b"two")?;
    /// assert_eq!(cache.pop(), Some((&1, &b"one"[..])));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn pop(&mut self) -> Option<(&S::Key, &[u8])> {
        self.expire();
        self.observer.on_call(None, Call::Pop);
        let victim = self.store().victim().some()?;
        let span = self.table().span(victim);
        self.store().discard(victim, Cause::Removed);
        Some((self.table().key(victim)?, self.table().bytes.get(span)?))
    }

    /// Removes every entry that is not pinned or dirty, and returns how many it kept. The counters
    /// carry on.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// cache.insert(2, b"two")?;
    /// cache.pin(&2)?;
    /// assert_eq!(cache.clear(), 1);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn clear(&mut self) -> usize {
        self.expire();
        self.observer.on_call(None, Call::Clear);
        self.store().remove_where(Cause::Cleared, |_, _| true)
    }

    /// Removes every entry that `keep` rejects, in one pass. Returns how many of those stayed, because
    /// they are pinned or dirty. A value that is on its way is shown as empty.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<(char, u8), 16, 4>::new();
    /// cache.insert(('a', 12), b"small")?;
    /// cache.insert(('a', 24), b"large")?;
    /// cache.retain(|&(_, size), _| size != 12);
    /// assert_eq!(cache.len(), 1);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(&S::Key, &[u8]) -> bool) -> usize {
        self.sweep(Call::Remove, Cause::Removed, |key, value| !keep(key, value))
    }

    /// [Invalidates](Self::invalidate) every key that `is_stale` picks, in one pass. Returns how many of
    /// those stayed, because they are dirty.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<(char, u8), 16, 4>::new();
    /// cache.insert(('a', 12), b"small")?;
    /// cache.pin(&('a', 12))?;
    /// cache.invalidate_where(|&(_, size)| size == 12);
    /// assert!(cache.is_empty());
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn invalidate_where(&mut self, mut is_stale: impl FnMut(&S::Key) -> bool) -> usize {
        self.sweep(Call::Invalidate, Cause::Invalidated, |key, _| is_stale(key))
    }

    fn take_out(&mut self, key: &S::Key, call: Call, cause: Cause) -> Result<&[u8], EntryError> {
        let hash = key.digest();
        let entry = self.find(key, hash);
        self.observer.on_call(Some(key), call);
        let mut store = self.store();
        store.blocks.slot(entry).map_or(Ok(()), |slot| may_leave(slot, cause))?;
        store.cancel(key, hash);
        let span = store.table().span(entry.some().ok_or(EntryError::Absent)?);
        store.discard(entry, cause);
        drop(store);
        Ok(self.table().bytes.get(span).unwrap_or_default())
    }

    fn sweep(
        &mut self,
        call: Call,
        cause: Cause,
        mut picks: impl FnMut(&S::Key, &[u8]) -> bool,
    ) -> usize {
        self.expire();
        let mut shown = 0;
        let stayed = self.store().remove_where(cause, |store, block| {
            let is_reserved = store.state(block) == State::FILLING;
            let is_picked = (store.table().entry(block))
                .is_some_and(|(key, value)| picks(key, if is_reserved { &[] } else { value }));
            store.report(block, if is_picked { call } else { Call::Keep });
            shown += 1;
            is_picked
        });
        self.observer.on_call(None, Call::Retain(shown));
        stayed
    }
}

impl<K: Key + ?Sized, C: Config, O: Observer<K>> Store<'_, K, C, O> {
    /// Returns how many of the entries that were picked had to stay.
    fn remove_where(
        &mut self,
        cause: Cause,
        mut picks: impl FnMut(&mut Self, Link) -> bool,
    ) -> usize {
        let mut stayed = 0;
        self.for_each_block(|store, block| {
            let Some(&slot) = store.blocks.slot(block) else { return };
            if !slot.is(States::VISIBLE.or(State::FILLING)) || !picks(store, block) {
                return;
            }
            match may_leave(&slot, cause) {
                _ if slot.state() == State::FILLING => store.cancel_reserved(block),
                Ok(()) => store.discard(block, cause),
                Err(_) => stayed += 1,
            }
        });
        stayed
    }
}

fn may_leave<W: Packed>(slot: &W, cause: Cause) -> Result<(), EntryError> {
    if slot.has(W::PINS) && cause != Cause::Invalidated {
        Err(EntryError::Pinned)
    } else if slot.state() == State::DIRTY {
        Err(EntryError::Dirty)
    } else {
        Ok(())
    }
}
