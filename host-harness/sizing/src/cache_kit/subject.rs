//! What the kit asks of a cache.

/// A cache under test. Keys are small numbers, to be turned into the cache's own.
pub trait Subject {
    /// Stores a copy of `value`, in place of any that `key` had. False if the cache refused it.
    fn insert(&mut self, key: u32, value: &[u8]) -> bool;

    /// A copy of the value for `key`. This counts as a use.
    fn get(&mut self, key: u32) -> Option<Vec<u8>>;

    /// Removes the entry for `key`, if there is one.
    fn remove(&mut self, key: u32);

    /// The bytes that the cache says it holds.
    fn reported_bytes(&self) -> usize;

    /// Each entry's key and the length of its value, in any order. This is no use of them.
    fn resident(&self) -> Vec<(u32, usize)>;

    /// Pins or unpins an entry, which is no use of it. False if the cache has no pins.
    ///
    /// The kit pins an entry once at most, and neither replaces nor removes it until it is unpinned.
    fn set_pinned(&mut self, _key: u32, _is_pinned: bool) -> bool {
        false
    }

    /// Lends `len` bytes for `key` to `fill`, and keeps them if it returns true. By default the cache has
    /// no such call.
    fn fill(&mut self, _key: u32, _len: usize, _fill: &mut dyn FnMut(&mut [u8]) -> bool) {}

    /// Reserves `len` bytes for `key`, calls `meanwhile` if that succeeds, and aborts. By default the cache
    /// has no reservations.
    fn reserve_and_abort(&mut self, _key: u32, _len: usize, _meanwhile: &mut dyn FnMut(&mut Self))
    where
        Self: Sized,
    {
    }

    /// Locks or unlocks a value for a reader. False if the cache has no locks.
    fn set_locked(&mut self, _key: u32, _is_locked: bool) -> bool {
        false
    }

    /// Marks an entry dirty or clean. False if the cache has no dirty entries.
    fn set_dirty(&mut self, _key: u32, _is_dirty: bool) -> bool {
        false
    }

    /// Gives an entry a deadline that has passed. False if the cache has no deadlines.
    fn expire(&mut self, _key: u32) -> bool {
        false
    }

    /// What a value of `len` bytes counts against the budget, for a cache that adds a header or
    /// rounds up. It must not fall as `len` grows.
    fn charge(&self, len: usize) -> usize {
        len
    }

    /// The most entries that it holds, for a cache that also evicts when it runs out of those.
    fn max_entries(&self) -> usize {
        usize::MAX
    }
}
