//! What a cache costs in memory, for sizes that are not yet types.

use core::alloc::Layout;

use super::config::{DeadlineOf, GhostOf};
use super::engine::Books;
use super::{Config, Key};
use crate::Lru;

/// The `size_of` of a [`FixedCache`](super::FixedCache) with configuration `C`, and keys laid out as
/// `key`. A string key is laid out as a `u16`. Without an observer or a clock that holds pointers, the
/// result is the same on 32-bit and 64-bit targets.
///
/// ```
/// # use core::alloc::Layout;
/// # use cellcity_arena::{FixedCache, Sieve, cache::fixed_cache_bytes};
/// let bytes = fixed_cache_bytes::<Sieve>(Layout::new::<u32>(), 4096, 32);
/// assert_eq!(bytes, size_of::<FixedCache<u32, 4096, 32, Sieve>>());
/// ```
pub const fn fixed_cache_bytes<C: Config>(key: Layout, bytes: usize, entries: usize) -> usize {
    aligned_cache_bytes::<C>(key, bytes, entries, align_of::<C::Align>())
}

/// Like [`fixed_cache_bytes`], with values aligned to `align` bytes, which must be a power of two.
///
/// ```
/// # use core::alloc::Layout;
/// # use cellcity_arena::{FixedCache, Lru, cache::aligned_cache_bytes};
/// let bytes = aligned_cache_bytes::<Lru>(Layout::new::<u8>(), 4096, 3, 16);
/// assert_eq!(bytes, size_of::<FixedCache<u8, 4096, 3, Lru, (), u128>>());
/// ```
pub const fn aligned_cache_bytes<C: Config>(
    key: Layout,
    bytes: usize,
    entries: usize,
    align: usize,
) -> usize {
    let keys = Extent::of::<u16>(1).then(Extent::new(entries * key.size(), key.align())).padded();
    let arrays = (Extent::new(bytes, align).then(Extent::of::<C::Slot>(entries)))
        .then(Extent::of::<GhostOf<C>>(entries))
        .then(Extent::of::<DeadlineOf<C>>(entries))
        .then(Extent::of::<C::Meta>(entries))
        .then(keys);
    arrays.padded().then(Extent::of::<Books<C>>(1)).then(Extent::of::<C::Observer>(1)).padded().size
}

/// A length of buffer, wherever it lies, in which [`Cache::in_buffer`](super::Cache::in_buffer) has a
/// capacity of at least `bytes`.
///
/// ```
/// # use cellcity_arena::{Cache, cache::buffer_bytes};
/// let mut buffer = [0; buffer_bytes::<u32>(1000, 8, 4)];
/// assert!(Cache::<u32>::in_buffer(&mut buffer, 8, 4)?.capacity() >= 1000);
/// # Ok::<(), cellcity_arena::SetupError>(())
/// ```
pub const fn buffer_bytes<K: Key + ?Sized>(bytes: usize, entries: usize, align: usize) -> usize {
    borrowed_bytes::<K, Lru>(bytes, entries, align)
}

pub(super) const fn borrowed_bytes<K: Key + ?Sized, C: Config>(
    bytes: usize,
    entries: usize,
    align: usize,
) -> usize {
    Extent::of::<C::Slot>(entries).anywhere()
        + Extent::of::<K::Stored>(entries).anywhere()
        + Extent::of::<C::Meta>(entries).anywhere()
        + Extent::of::<DeadlineOf<C>>(entries).anywhere()
        + Extent::of::<GhostOf<C>>(entries).anywhere()
        + Extent::new(bytes, align).padded().anywhere()
}

/// A `Layout` whose arithmetic cannot fail.
#[derive(Clone, Copy)]
struct Extent {
    size: usize,
    /// The alignment, less one.
    mask: usize,
}

impl Extent {
    const fn new(size: usize, align: usize) -> Self {
        Self { size, mask: align.saturating_sub(1) }
    }

    const fn of<T>(count: usize) -> Self {
        Self::new(count * size_of::<T>(), align_of::<T>())
    }

    /// With one more field, as `repr(C)` places it.
    const fn then(self, field: Self) -> Self {
        let start = Self { mask: field.mask, ..self }.padded().size;
        Self { size: start + field.size, mask: self.mask | field.mask }
    }

    const fn padded(self) -> Self {
        Self { size: (self.size + self.mask) & !self.mask, ..self }
    }

    /// The bytes that hold it, wherever they begin.
    const fn anywhere(self) -> usize {
        self.size + self.mask
    }
}
