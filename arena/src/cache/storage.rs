//! Where a cache's bytes and bookkeeping lie: in the cache itself, or in slices that it borrows.

use core::fmt;
use core::marker::PhantomData;

use heapless::Vec;

use super::config::{DeadlineOf, GhostOf};
use super::engine::{Alignment, Table};
use super::{Config, Key};

/// The memory of a [`FixedCache`](super::FixedCache) or a [`Cache`](super::Cache). Name it to write
/// code that takes either. It cannot be implemented elsewhere.
///
/// ```
/// use cellcity_arena::cache::{CacheInner, Observer, Storage};
/// use cellcity_arena::{Config, FixedCache};
///
/// fn is_warm(cache: &CacheInner<impl Storage<Key = u32>, impl Config, impl Observer<u32>>) -> bool {
///     cache.stats().hits > cache.stats().misses
/// }
///
/// assert!(!is_warm(&FixedCache::<u32, 64, 4>::new()));
/// ```
pub trait Storage {
    /// What entries are found by.
    type Key: Key + ?Sized;
    #[doc(hidden)]
    type Memory<C: Config>: Memory<Self::Key, C>;
}

/// The storage of a [`FixedCache`](super::FixedCache): arrays inside the cache.
#[derive(Debug)]
pub struct Owned<K: ?Sized, const BYTES: usize, const ENTRIES: usize, A>(
    PhantomData<K>,
    PhantomData<A>,
);

impl<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, A> Storage
    for Owned<K, BYTES, ENTRIES, A>
{
    type Key = K;
    type Memory<C: Config> = Arrays<K, BYTES, ENTRIES, A, C>;
}

/// The storage of a [`Cache`](super::Cache): slices that it borrows.
#[derive(Debug)]
pub struct Borrowed<'a, K: ?Sized>(PhantomData<&'a mut K>);

impl<'a, K: Key + ?Sized> Storage for Borrowed<'a, K> {
    type Key = K;
    type Memory<C: Config> = Slices<'a, K, C>;
}

/// The slices that [`Cache::from_parts`](super::Cache::from_parts) borrows. Their contents do not matter.
pub struct Parts<'a, K: Key + ?Sized, C: Config> {
    /// The buffer for the values.
    pub bytes: &'a mut [u8],
    /// One for each entry.
    pub slots: &'a mut [C::Slot],
    /// One for each entry.
    pub keys: &'a mut [K::Stored],
    /// One for each entry, or none to keep no metadata.
    pub metas: &'a mut [C::Meta],
    /// One for each entry, or none if nothing is to expire.
    pub deadlines: &'a mut [DeadlineOf<C>],
    /// One for each entry, or none for the policy to forget what has left.
    pub ghosts: &'a mut [GhostOf<C>],
}

impl<K: Key + ?Sized, C: Config> fmt::Debug for Parts<'_, K, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parts").finish_non_exhaustive()
    }
}

pub trait Memory<K: Key + ?Sized, C: Config> {
    /// The bytes are aligned, and so is their length.
    fn table(&self) -> Table<'_, K, C::Slot>;
    fn metas(&self) -> &[C::Meta];
    fn deadlines(&self) -> &[DeadlineOf<C>];
    fn parts(&mut self) -> Parts<'_, K, C>;
    /// Called before each admission, for storage that needs a key to initialise one more.
    fn prepare_key(&mut self, _key: K::Stored) {}
}

/// `cost.rs` repeats this layout.
#[expect(missing_debug_implementations, reason = "it cannot be named outside the crate")]
#[repr(C)]
pub struct Arrays<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, A, C: Config> {
    aligned: [A; 0],
    bytes: [u8; BYTES],
    slots: [C::Slot; ENTRIES],
    ghosts: [GhostOf<C>; ENTRIES],
    deadlines: [DeadlineOf<C>; ENTRIES],
    metas: [C::Meta; ENTRIES],
    keys: Vec<K::Stored, ENTRIES, u16>,
}

impl<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, A, C: Config>
    Arrays<K, BYTES, ENTRIES, A, C>
{
    pub(super) const fn new() -> Self {
        Self {
            aligned: [],
            bytes: [0; BYTES],
            slots: bytemuck::zeroed(),
            ghosts: bytemuck::zeroed(),
            deadlines: bytemuck::zeroed(),
            metas: bytemuck::zeroed(),
            keys: Vec::new(),
        }
    }
}

impl<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, A, C: Config> Clone
    for Arrays<K, BYTES, ENTRIES, A, C>
{
    fn clone(&self) -> Self {
        Self { aligned: [], keys: self.keys.clone(), ..*self }
    }
}

impl<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, A, C: Config> Memory<K, C>
    for Arrays<K, BYTES, ENTRIES, A, C>
{
    #[inline]
    fn table(&self) -> Table<'_, K, C::Slot> {
        let Self { bytes, slots, keys, .. } = self;
        Table { bytes, slots, keys, alignment: Alignment::new(align_of::<A>()) }
    }

    #[inline]
    fn metas(&self) -> &[C::Meta] {
        &self.metas
    }

    #[inline]
    fn deadlines(&self) -> &[DeadlineOf<C>] {
        &self.deadlines
    }

    #[inline]
    fn parts(&mut self) -> Parts<'_, K, C> {
        let Self { bytes, slots, keys, metas, deadlines, ghosts, .. } = self;
        Parts { bytes, slots, keys, metas, deadlines, ghosts }
    }

    /// Slots are first used in order, at most one for each admission, so the keys stay ahead of them.
    #[inline]
    fn prepare_key(&mut self, key: K::Stored) {
        let _all_initialised = self.keys.push(key);
    }
}

#[expect(missing_debug_implementations, reason = "it cannot be named outside the crate")]
pub struct Slices<'a, K: Key + ?Sized, C: Config> {
    pub(super) parts: Parts<'a, K, C>,
    pub(super) alignment: Alignment,
}

impl<K: Key + ?Sized, C: Config> Memory<K, C> for Slices<'_, K, C> {
    #[inline]
    fn table(&self) -> Table<'_, K, C::Slot> {
        let Parts { bytes, slots, keys, .. } = &self.parts;
        Table { bytes, slots, keys, alignment: self.alignment }
    }

    #[inline]
    fn metas(&self) -> &[C::Meta] {
        self.parts.metas
    }

    #[inline]
    fn deadlines(&self) -> &[DeadlineOf<C>] {
        self.parts.deadlines
    }

    #[inline]
    fn parts(&mut self) -> Parts<'_, K, C> {
        let Parts { bytes, slots, keys, metas, deadlines, ghosts } = &mut self.parts;
        Parts { bytes, slots, keys, metas, deadlines, ghosts }
    }
}
