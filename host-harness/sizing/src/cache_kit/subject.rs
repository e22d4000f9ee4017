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
