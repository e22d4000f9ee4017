//! Watching a cache at work.

use super::AdmitError;

/// Sees what a cache does, as it happens. The default, `()`, compiles to nothing, and a closure
/// `|key: &K, bytes: &[u8]| ..` sees the evictions.
///
/// An observer cannot fail or refuse, so it is no place to write values back. Use
/// [dirty entries](super::CacheInner::flush) for that.
///
/// ```
/// use cellcity_arena::FixedCache;
/// use cellcity_arena::cache::{Cause, Observer};
///
/// #[derive(Default)]
/// struct Departures(Vec<(u8, Cause)>);
///
/// impl Observer<u8> for Departures {
///     fn on_leave(&mut self, key: &u8, _bytes: &[u8], cause: Cause) {
///         self.0.push((*key, cause));
///     }
/// }
///
/// let mut cache = FixedCache::<u8, 4, 4, cellcity_arena::Lru, Departures>::default();
/// for key in [1, 1, 2] {
///     cache.insert(key, b"full")?;
/// }
/// assert_eq!(cache.observer().0, [(1, Cause::Replaced), (1, Cause::Evicted)]);
/// # Ok::<(), cellcity_arena::AdmitError>(())
/// ```
#[allow(unused_variables)]
pub trait Observer<K: ?Sized> {
    /// A value is about to leave, for any reason. Its bytes are still whole.
    #[inline]
    fn on_leave(&mut self, key: &K, bytes: &[u8], cause: Cause) {}

    /// A value is about to be evicted. `on_leave` hears of it next.
    #[inline]
    fn on_evict(&mut self, key: &K, bytes: &[u8]) {}

    /// A value of `len` bytes was hit, or offered to the cache.
    #[inline]
    fn on_request(&mut self, key: &K, len: usize) {}

    /// A call was made that can change what the cache holds, whether or not it succeeded. These are
    /// all that it takes to play the same work through another cache.
    #[inline]
    fn on_call(&mut self, key: Option<&K>, call: Call) {}
}

impl<K: ?Sized> Observer<K> for () {}

impl<K: ?Sized, F: FnMut(&K, &[u8])> Observer<K> for F {
    #[inline]
    fn on_evict(&mut self, key: &K, bytes: &[u8]) {
        self(key, bytes);
    }
}

/// Why a value left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Cause {
    /// Its room was needed.
    Evicted,
    /// Its key was given a new value.
    Replaced,
    /// By `remove`, `pop` or `retain`.
    Removed,
    /// By `clear`.
    Cleared,
    /// By `invalidate` or `invalidate_where`.
    Invalidated,
    /// Its deadline passed.
    Expired,
}

/// A call, as [`Observer::on_call`] hears of it. Each is named after its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Call {
    /// A look-up that found a value of this length.
    Hit(usize),
    /// A look-up that found nothing.
    Miss,
    /// `get_or_insert_with` for this length.
    GetOrInsert(usize),
    /// `get_or_insert_with` for this length, whose fill failed.
    GetOrInsertFailed(usize),
    /// `get_or_fill` with this maximum, which gave a value of the second length.
    GetOrFill(usize, usize),
    /// `get_or_fill` with this maximum, which was refused or whose fill failed.
    GetOrFillFailed(usize),
    /// With the value's length.
    Insert(usize),
    /// With the value's length.
    InsertDirty(usize),
    /// With the maximum.
    Reserve(usize),
    /// With the final length.
    Commit(usize),
    /// A reservation was dropped.
    Abort,
    /// With the new length.
    Resize(usize),
    /// Also for each entry that `retain` rejects.
    Remove,
    /// Also for each entry that `invalidate_where` picks.
    Invalidate,
    /// For each entry that `retain` or `invalidate_where` lets stay.
    Keep,
    /// `retain` or `invalidate_where` has ended, and so many calls before this were its own. It has no key.
    Retain(usize),
    /// It has no key.
    Clear,
    /// It has no key.
    Pop,
    /// A pin was asked for.
    Pin,
    /// A pin was given up.
    Unpin,
    /// A lock was asked for.
    Lock,
    /// A lock was given up.
    Unlock,
    /// A scope was asked to hold an entry.
    Hold,
    /// The outermost scope ended. It has no key.
    EndScope,
    /// An entry was to become dirty.
    MarkDirty,
    /// Also for each entry that a flush wrote.
    MarkClean,
    /// A value that had no deadline was given this one, by its fill or by `set_deadline`.
    SetDeadline(u64),
    /// `set_deadline` replaced a value's deadline with this one.
    MoveDeadline(u64),
    /// The clock showed this time, if not 0, for the call that follows. It has no key.
    Time(u64),
    /// The call before this one was refused room.
    Refused(AdmitError),
}
