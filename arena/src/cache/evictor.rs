//! What the cache asks of a policy, and what it shows one.

use bytemuck::Pod;

use super::Width;
use super::slot::{State, States};
use crate::link::Link;
use crate::list::{Links, List};
use crate::order::{ByUse, Policy, Queue};

/// Chooses victims, knowing each entry's size and its key's hash.
///
/// Every [`Policy`] is an evictor. Implement this one instead to weigh sizes, or to remember keys that
/// have left, as [`Adaptive`](super::Adaptive) does. No evictor can break a cache's accounting.
///
/// ```
/// use cellcity_arena::FixedCache;
/// use cellcity_arena::cache::{Evictor, Roster, Width};
///
/// struct LargestFirst;
///
/// impl Evictor for LargestFirst {
///     const EMPTY: Self = LargestFirst;
///     type Ghost = ();
///
///     fn choose(&mut self, roster: &mut Roster<'_, impl Width, ()>) -> Option<u16> {
///         let evictable = (0..roster.slots()).filter(|&slot| roster.is_evictable(slot));
///         evictable.max_by_key(|&slot| roster.size(slot))
///     }
/// }
///
/// let mut cache = FixedCache::<char, 4, 4, LargestFirst>::new();
/// for (key, value) in [('a', "1"), ('b', "123"), ('c', "1")] {
///     cache.insert(key, value.as_bytes())?;
/// }
/// assert!(cache.contains_key(&'a') && !cache.contains_key(&'b'));
/// # Ok::<(), cellcity_arena::AdmitError>(())
/// ```
#[allow(unused_variables)]
pub trait Evictor {
    /// The evictor of an empty cache. Keep it all zeroes, so that a static cache takes no flash.
    const EMPTY: Self;

    /// The cache keeps one of these for each slot, all zeroes at first, for keys that have left.
    type Ghost: Pod;

    /// Whether the entries are kept in a [`Queue`]. If not, the bytes of its links hold each entry's
    /// [history](Roster::history). The answer must never change.
    #[inline]
    fn keeps_queue(&self) -> bool {
        true
    }

    /// `slot` has just become an entry.
    #[inline]
    fn admit(&mut self, roster: &mut Roster<'_, impl Width, Self::Ghost>, slot: u16, hash: u32) {}

    /// `slot` was used.
    #[inline]
    fn touch(&mut self, roster: &mut Roster<'_, impl Width, Self::Ghost>, slot: u16) {}

    /// `slot` is about to leave, for any reason.
    #[inline]
    fn release(&mut self, roster: &mut Roster<'_, impl Width, Self::Ghost>, slot: u16, hash: u32) {}

    /// The entry to evict. For `None`, or one that is not [evictable](Roster::is_evictable), the cache
    /// takes the oldest in the queue, or without a queue any.
    fn choose(&mut self, roster: &mut Roster<'_, impl Width, Self::Ghost>) -> Option<u16>;
}

impl<P: Policy> Evictor for P {
    const EMPTY: Self = P::NEW;
    type Ghost = ();

    #[inline]
    fn admit(&mut self, roster: &mut Roster<'_, impl Width, ()>, slot: u16, _: u32) {
        self.on_insert(&mut roster.queue(), slot);
    }

    #[inline]
    fn touch(&mut self, roster: &mut Roster<'_, impl Width, ()>, slot: u16) {
        self.on_hit(&mut roster.queue(), slot);
    }

    #[inline]
    fn release(&mut self, roster: &mut Roster<'_, impl Width, ()>, slot: u16, _: u32) {
        self.on_remove(&mut roster.queue(), slot);
    }

    #[inline]
    fn choose(&mut self, roster: &mut Roster<'_, impl Width, ()>) -> Option<u16> {
        self.victim(&mut roster.queue())
    }
}

/// The entries as an [`Evictor`] sees them, named by slot number. A number that names no entry reads
/// as zero, and changes nothing.
#[derive(Debug)]
pub struct Roster<'a, W, G> {
    pub(super) list: &'a mut List<ByUse>,
    pub(super) slots: &'a mut [W],
    pub(super) ghosts: &'a mut [G],
    /// How far this call's search for any victim has come.
    pub(super) passed: &'a mut Link,
    pub(super) entries: u16,
    pub(super) is_queued: bool,
}

impl<W: Width, G> Roster<'_, W, G> {
    /// The number of slots. They are first used in order, from 0.
    #[inline]
    pub fn slots(&self) -> u16 {
        self.slots.len() as u16
    }

    /// The number of entries.
    #[inline]
    pub fn entries(&self) -> u16 {
        self.entries
    }

    /// Whether `slot` holds an entry.
    #[inline]
    pub fn is_entry(&self, slot: u16) -> bool {
        self.slot(slot).is_some_and(|slot| slot.is(States::VISIBLE))
    }

    /// Whether `slot` holds an entry that is not pinned, locked, held or dirty.
    #[inline]
    pub fn is_evictable(&self, slot: u16) -> bool {
        self.slot(slot).is_some_and(|slot| slot.state() == State::CLEAN && !slot.is_kept())
    }

    /// The bytes of an entry's value, with any key that is stored before it.
    #[inline]
    pub fn size(&self, slot: u16) -> usize {
        self.slot(slot).map_or(0, W::block_len)
    }

    /// The entries from oldest to newest. It is empty unless the evictor
    /// [keeps a queue](Evictor::keeps_queue).
    #[inline]
    pub fn queue(&mut self) -> Queue<'_, W> {
        Queue::new(self.list, if self.is_queued { self.slots } else { &mut [] }, self.passed)
    }

    /// Four bytes of each entry, for an evictor that keeps no queue. They start at 0.
    #[inline]
    pub fn history(&self, slot: u16) -> u32 {
        self.slot(slot).filter(|_| !self.is_queued).map_or(0, |slot| bytemuck::cast(*slot.links()))
    }

    /// Sets those bytes.
    #[inline]
    pub fn set_history(&mut self, slot: u16, history: u32) {
        let slot = self.slots.get_mut(usize::from(slot));
        if let Some(slot) = slot.filter(|slot| !self.is_queued && slot.is(States::VISIBLE)) {
            *slot.links_mut() = bytemuck::cast::<u32, Links>(history);
        }
    }

    /// The evictor's ghosts, one for each slot.
    #[inline]
    pub fn ghosts(&mut self) -> &mut [G] {
        self.ghosts
    }

    /// The victim when the evictor names none.
    #[inline]
    pub(super) fn any_evictable(&mut self) -> Option<u16> {
        if self.is_queued {
            return self.queue().oldest_evictable();
        }
        let found = (self.passed.0..self.slots()).find(|&slot| self.is_evictable(slot))?;
        *self.passed = Link(found);
        Some(found)
    }

    #[inline]
    fn slot(&self, slot: u16) -> Option<&W> {
        self.slots.get(usize::from(slot))
    }
}
