//! The two forms of a cache.

use core::hash::Hash;

use bytemuck::{Pod, Zeroable};

use super::cost::borrowed_bytes;
use super::engine::{Alignment, Books};
use super::storage::{Arrays, Slices};
use super::{
    Borrowed, CacheInner, Config, Evictor, Key, Observer, Owned, Parts, SetupError, Slot, Width,
};
use crate::order::{Lru, Policy};
use crate::width::prefix;

/// A cache of up to `ENTRIES` values in `BYTES` bytes, made to be a static. Its `size_of` is its whole
/// cost. See [`CacheInner`] for its methods.
///
/// `C` is a policy, or all the options as [`config!`](crate::config) names them. Two options can also be
/// given in place: `O` is the [`Observer`], and every value is aligned as an `A` is.
///
/// ```
/// use cellcity_arena::{FixedCache, Sieve};
///
/// let mut sounds = FixedCache::<u8, 4096, 16, Sieve, (), u32>::new();
/// sounds.insert(7, bytemuck::cast_slice(&[-1i16, 0, 1]))?;
/// assert_eq!(sounds.get_as::<i16>(&7)?, [-1, 0, 1]);
/// assert_eq!(sounds.used_bytes(), 8);
/// # Ok::<(), cellcity_arena::AdmitError>(())
/// ```
pub type FixedCache<
    K,
    const BYTES: usize,
    const ENTRIES: usize,
    C = Lru,
    O = <C as Config>::Observer,
    A = <C as Config>::Align,
> = CacheInner<Owned<K, BYTES, ENTRIES, A>, C, O>;

/// A cache in borrowed memory, for sizes that are known only at run time. See [`CacheInner`] for its
/// methods.
///
/// ```
/// use cellcity_arena::{Adaptive, Cache};
///
/// let mut buffer = vec![0; 10_000];
/// let mut tiles = Cache::<[u16; 2], Adaptive>::configured(&mut buffer, 64, 1)?;
/// tiles.insert([3, 4], b"grass")?;
/// assert_eq!(tiles.get(&[3, 4]), Some(&b"grass"[..]));
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
pub type Cache<'a, K, C = Lru, O = <C as Config>::Observer> = CacheInner<Borrowed<'a, K>, C, O>;

impl<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, C: Config, A>
    FixedCache<K, BYTES, ENTRIES, C, (), A>
{
    /// An empty cache. It is all zeroes, so a static one takes no flash.
    ///
    /// ```
    /// # use std::sync::Mutex;
    /// # use cellcity_arena::FixedCache;
    /// static PAGES: Mutex<FixedCache<u32, 4096, 16>> = Mutex::new(FixedCache::new());
    /// assert!(PAGES.lock().unwrap().is_empty());
    /// ```
    pub const fn new() -> Self {
        Self::with_observer(())
    }
}

impl<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, C: Config, O, A>
    FixedCache<K, BYTES, ENTRIES, C, O, A>
{
    /// Like [`new`](Self::new). Keep the observer all zeroes too, or a static takes its size in flash.
    ///
    /// ```
    /// # use cellcity_arena::{FixedCache, Lru};
    /// let mut evicted = None;
    /// let note = |key: &u8, _: &[u8]| evicted = Some(*key);
    /// let mut cache = FixedCache::<u8, 4, 4, Lru, _>::with_observer(note);
    /// cache.insert(1, b"full")?;
    /// cache.insert(2, b"next")?;
    /// drop(cache);
    /// assert_eq!(evicted, Some(1));
    /// # Ok::<(), cellcity_arena::AdmitError>(())
    /// ```
    pub const fn with_observer(observer: O) -> Self {
        const {
            assert!(
                BYTES <= C::Slot::MAX_BYTES,
                "BYTES must be less than 4 GiB, or with narrow slots less than 128 KiB"
            );
            assert!(
                ENTRIES <= C::Slot::MAX_ENTRIES,
                "ENTRIES must be at most 65,535, or with narrow slots at most 1,023"
            );
            assert!(
                BYTES.is_multiple_of(align_of::<A>()),
                "BYTES must be a multiple of the alignment"
            );
        }
        Self { memory: Arrays::new(), books: Books::new(C::Policy::EMPTY), observer }
    }
}

impl<K: Key + ?Sized, const BYTES: usize, const ENTRIES: usize, C: Config, O: Default, A> Default
    for FixedCache<K, BYTES, ENTRIES, C, O, A>
{
    fn default() -> Self {
        Self::with_observer(O::default())
    }
}

impl<'a, K: Copy + Eq + Hash> Cache<'a, K> {
    /// An empty, exact LRU cache in `bytes`, or in their first 4 GiB. Each entry takes one of `slots` and
    /// one of `keys`, whose contents do not matter, up to [`MAX_ENTRIES`](super::MAX_ENTRIES).
    ///
    /// ```
    /// # use cellcity_arena::{Cache, cache::Slot};
    /// let (mut bytes, mut slots, mut keys) = ([0; 100], [Slot::EMPTY; 4], ['\0'; 4]);
    /// let cache = Cache::new(&mut bytes, &mut slots, &mut keys);
    /// assert_eq!((cache.capacity(), cache.max_entries()), (100, 4));
    /// ```
    pub fn new(bytes: &'a mut [u8], slots: &'a mut [Slot], keys: &'a mut [K]) -> Self {
        Self::assemble(Parts::plain(bytes, slots, keys), Alignment::new(1), Lru, ())
    }

    /// Like [`new`](Self::new), with every value aligned to `align` bytes. The capacity is the aligned
    /// part of `bytes`.
    ///
    /// # Errors
    /// If `align` is no power of two.
    ///
    /// ```
    /// # use cellcity_arena::{Cache, cache::Slot};
    /// let (mut bytes, mut slots, mut keys) = ([0; 100], [Slot::EMPTY; 4], [0u8; 4]);
    /// assert_eq!(Cache::aligned(&mut bytes, &mut slots, &mut keys, 8)?.capacity() % 8, 0);
    /// # Ok::<(), cellcity_arena::SetupError>(())
    /// ```
    pub fn aligned(
        bytes: &'a mut [u8],
        slots: &'a mut [Slot],
        keys: &'a mut [K],
        align: usize,
    ) -> Result<Self, SetupError> {
        Self::from_parts(Parts::plain(bytes, slots, keys), align, Lru, ())
    }
}

impl<'a, K: Key<Stored: Pod> + ?Sized> Cache<'a, K> {
    /// An empty, exact LRU cache, with the slots and keys for `entries` entries cut from `buffer`. The
    /// rest is the capacity: see [`buffer_bytes`](super::buffer_bytes).
    ///
    /// # Errors
    /// If `align` is no power of two, or the entries are too many or do not fit.
    ///
    /// ```
    /// # use cellcity_arena::{Cache, SetupError};
    /// let mut buffer = [0; 1000];
    /// assert_eq!(Cache::<u32>::in_buffer(&mut buffer, 8, 1)?.max_entries(), 8);
    /// let error = Cache::<u32>::in_buffer(&mut buffer, 100, 1).unwrap_err();
    /// assert_eq!(error, SetupError::BufferTooSmall { needed: 2806 });
    /// # Ok::<(), SetupError>(())
    /// ```
    pub fn in_buffer(
        buffer: &'a mut [u8],
        entries: usize,
        align: usize,
    ) -> Result<Self, SetupError> {
        Self::configured(buffer, entries, align)
    }
}

impl<'a, K: Key + ?Sized, C: Config, O> Cache<'a, K, C, O> {
    /// A length of buffer, wherever it lies, in which [`configured`](Self::configured) has a capacity of
    /// at least `bytes`. That method has an example.
    pub const fn buffer_bytes(bytes: usize, entries: usize, align: usize) -> usize {
        borrowed_bytes::<K, C>(bytes, entries, align_for::<C>(align))
    }

    /// Like [`in_buffer`](Self::in_buffer), with any configuration. Values are aligned to `align` or as
    /// the configuration says, whichever is more.
    ///
    /// # Errors
    /// As for `in_buffer`.
    ///
    /// ```
    /// # use cellcity_arena::{Adaptive, Cache};
    /// type Pages<'a> = Cache<'a, str, Adaptive>;
    /// let mut buffer = vec![0; Pages::buffer_bytes(4096, 32, 1)];
    /// assert!(Pages::configured(&mut buffer, 32, 1)?.capacity() >= 4096);
    /// # Ok::<(), cellcity_arena::SetupError>(())
    /// ```
    pub fn configured(
        buffer: &'a mut [u8],
        entries: usize,
        align: usize,
    ) -> Result<Self, SetupError>
    where
        K::Stored: Pod,
        C::Meta: Pod,
        O: Default,
    {
        if entries > C::Slot::MAX_ENTRIES {
            return Err(SetupError::TooManyEntries { max_entries: C::Slot::MAX_ENTRIES });
        }
        let too_small = SetupError::BufferTooSmall { needed: Self::buffer_bytes(0, entries, 1) };
        let parts = Parts::cut(buffer, entries).ok_or(too_small)?;
        Self::from_parts(parts, align, C::Policy::EMPTY, O::default())
    }

    /// An empty cache whose arrays lie wherever you like, such as the slots in fast memory and the values
    /// in slow. It uses as many bytes and entries as its [slots](Width) can number.
    ///
    /// # Errors
    /// If `align` is no power of two.
    ///
    /// ```
    /// # use cellcity_arena::cache::{Evictor, Ghost, Parts, Slot};
    /// # use cellcity_arena::{Adaptive, Cache};
    /// let parts = Parts::<u32, Adaptive> {
    ///     bytes: &mut [0; 4096],
    ///     slots: &mut [Slot::EMPTY; 16],
    ///     keys: &mut [0; 16],
    ///     metas: &mut [],
    ///     deadlines: &mut [],
    ///     ghosts: &mut [Ghost::default(); 16],
    /// };
    /// assert_eq!(Cache::from_parts(parts, 1, Adaptive::EMPTY, ())?.max_entries(), 16);
    /// # Ok::<(), cellcity_arena::SetupError>(())
    /// ```
    pub fn from_parts(
        parts: Parts<'a, K, C>,
        align: usize,
        policy: C::Policy,
        observer: O,
    ) -> Result<Self, SetupError> {
        if !align.is_power_of_two() {
            return Err(SetupError::BadAlignment { align });
        }
        Ok(Self::assemble(parts, Alignment::new(align_for::<C>(align)), policy, observer))
    }

    /// Reports to `observer`.
    ///
    /// ```
    /// # use cellcity_arena::Cache;
    /// let mut buffer = [0; 1000];
    /// let cache = Cache::<u32>::in_buffer(&mut buffer, 8, 1)?;
    /// let cache = cache.observed_by(|key: &u32, _: &[u8]| println!("{key} was evicted"));
    /// # Ok::<(), cellcity_arena::SetupError>(())
    /// ```
    pub fn observed_by<Q: Observer<K>>(self, observer: Q) -> Cache<'a, K, C, Q> {
        CacheInner { memory: self.memory, books: self.books, observer }
    }

    fn assemble(
        mut parts: Parts<'a, K, C>,
        alignment: Alignment,
        policy: C::Policy,
        observer: O,
    ) -> Self {
        let padding = padding_before(parts.bytes, alignment.bytes()).min(parts.bytes.len());
        let bytes = &mut parts.bytes[padding..];
        parts.bytes = prefix(bytes, alignment.round_down(bytes.len().min(C::Slot::MAX_BYTES)));

        let optional = |len: usize| if len == 0 { usize::MAX } else { len };
        let entries = (parts.slots.len().min(parts.keys.len()).min(C::Slot::MAX_ENTRIES))
            .min(optional(parts.metas.len()))
            .min(optional(parts.deadlines.len()));
        parts.slots = parts.slots.get_mut(..entries).unwrap_or_default();
        parts.keys = parts.keys.get_mut(..entries).unwrap_or_default();
        parts.slots.fill(Zeroable::zeroed());
        parts.ghosts.fill(Zeroable::zeroed());
        Self { memory: Slices { parts, alignment }, books: Books::new(policy), observer }
    }
}

impl<'a, K: Key + ?Sized, P: Policy, O> Cache<'a, K, P, O> {
    /// Evicts by `policy`, which takes over any entries as they are queued.
    ///
    /// ```
    /// # use cellcity_arena::{Cache, Sieve};
    /// let mut buffer = [0; 1000];
    /// let cache = Cache::<u32>::in_buffer(&mut buffer, 8, 1)?.with_policy(Sieve::default());
    /// # Ok::<(), cellcity_arena::SetupError>(())
    /// ```
    pub fn with_policy<Q: Policy>(self, policy: Q) -> Cache<'a, K, Q, O> {
        let Slices { parts: Parts { bytes, slots, keys, .. }, alignment } = self.memory;
        let memory = Slices { parts: Parts::plain(bytes, slots, keys), alignment };
        CacheInner { memory, books: self.books.with_policy(policy), observer: self.observer }
    }
}

impl<'a, K: Key + ?Sized, C: Config> Parts<'a, K, C> {
    fn plain(bytes: &'a mut [u8], slots: &'a mut [C::Slot], keys: &'a mut [K::Stored]) -> Self {
        Self { bytes, slots, keys, metas: &mut [], deadlines: &mut [], ghosts: &mut [] }
    }

    fn cut(mut bytes: &'a mut [u8], entries: usize) -> Option<Self>
    where
        K::Stored: Pod,
        C::Meta: Pod,
    {
        Some(Self {
            slots: take(&mut bytes, entries)?,
            keys: take(&mut bytes, entries).filter(|keys| keys.len() == entries)?,
            metas: take(&mut bytes, entries)?,
            deadlines: take(&mut bytes, entries)?,
            ghosts: take(&mut bytes, entries)?,
            bytes,
        })
    }
}

const fn align_for<C: Config>(align: usize) -> usize {
    if align < align_of::<C::Align>() { align_of::<C::Align>() } else { align }
}

fn padding_before(bytes: &[u8], align: usize) -> usize {
    bytes.as_ptr().addr().wrapping_neg() & (align - 1)
}

/// Cuts `count` aligned values from the front of `bytes`, or none if they have no size.
fn take<'a, T: Pod>(bytes: &mut &'a mut [u8], count: usize) -> Option<&'a mut [T]> {
    bytes.split_off_mut(..padding_before(bytes, align_of::<T>()))?;
    let taken = bytes.split_off_mut(..count.checked_mul(size_of::<T>())?)?;
    bytemuck::try_cast_slice_mut(taken).ok()
}
