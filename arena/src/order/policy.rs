//! The policies: LRU, FIFO and SIEVE.

use super::queue::{Member, Queue};
use crate::link::Link;

/// Chooses victims. New entries join the new end of a [`Queue`], and by default the oldest goes,
/// so a policy says only how it differs from FIFO. No policy can break a cache's accounting.
///
/// ```
/// use cellcity_arena::order::{Member, Queue};
/// use cellcity_arena::{FixedCache, Policy};
///
/// /// Evicts the most recently used, which suits a loop that is larger than the cache.
/// struct Mru;
///
/// impl Policy for Mru {
///     const NEW: Self = Mru;
///
///     fn on_hit(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
///         queue.make_newest(slot);
///     }
///
///     fn victim(&mut self, queue: &mut Queue<'_, impl Member>) -> Option<u16> {
///         queue.newest()
///     }
/// }
///
/// let mut cache = FixedCache::<char, 2, 8, Mru>::new();
/// for key in ['a', 'b', 'c'] {
///     cache.insert(key, &[0])?;
/// }
/// assert!(cache.contains_key(&'a') && !cache.contains_key(&'b'));
/// # Ok::<(), cellcity_arena::AdmitError>(())
/// ```
#[allow(unused_variables)]
pub trait Policy {
    /// The policy of an empty cache. Keep it all zeroes, so that a static cache takes no flash.
    const NEW: Self;

    /// `slot` has just joined the queue.
    #[inline]
    fn on_insert(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {}

    /// `slot` was used.
    #[inline]
    fn on_hit(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {}

    /// `slot` is about to leave the queue, for any reason.
    #[inline]
    fn on_remove(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {}

    /// The entry to evict. For `None`, or one that is not [evictable](Queue::is_evictable), the
    /// oldest that is goes.
    #[inline]
    fn victim(&mut self, queue: &mut Queue<'_, impl Member>) -> Option<u16> {
        None
    }
}

/// Evicts the entry that was used least recently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Lru;

impl Policy for Lru {
    const NEW: Self = Self;

    #[inline]
    fn on_hit(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
        queue.make_newest(slot);
    }
}

/// Evicts the entry that came in first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fifo;

impl Policy for Fifo {
    const NEW: Self = Self;
}

/// SIEVE (Zhang, Yang, Yue, Vigfusson and Rashmi, 2024). A hit only marks its entry. A hand goes round
/// from old to new, clearing marks, and evicts the first entry that has none.
///
/// Its hits are cheaper than [`Lru`]'s. It misses less when the popular keys stay the same, and far
/// more when they drift, as the tiles of a moving map do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sieve {
    hand: Link,
}

impl Policy for Sieve {
    const NEW: Self = Self { hand: Link::NONE };

    #[inline]
    fn on_hit(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
        queue.set_mark(slot, 1);
    }

    #[inline]
    fn on_remove(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
        if self.hand == Link::to(slot) {
            self.hand = queue.newer(slot).map_or(Link::NONE, Link::to);
        }
    }

    #[inline]
    fn victim(&mut self, queue: &mut Queue<'_, impl Member>) -> Option<u16> {
        let mut hand = self.hand.index();
        // The rest of this round, one that clears every mark, and one that must then find a victim.
        for _ in 0..3 {
            while let Some(slot) = hand {
                if queue.is_evictable(slot) {
                    if queue.mark(slot) == 0 {
                        self.hand = Link::to(slot);
                        return hand;
                    }
                    queue.set_mark(slot, 0);
                }
                hand = queue.newer(slot);
            }
            hand = queue.oldest();
        }
        None
    }
}
