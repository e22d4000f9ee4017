//! The entries as a policy sees them.

use crate::link::Link;
use crate::list::{Links, List, Listed};

/// A slot that can be in an [`Order`](super::Order).
pub trait Member {
    /// Its place in the order.
    fn links(&self) -> &Links;
    /// The same, to write.
    fn links_mut(&mut self) -> &mut Links;
    /// A byte that belongs to the policy.
    fn mark(&self) -> u8;
    /// Stores that byte.
    fn set_mark(&mut self, mark: u8);
    /// Whether eviction must pass over it.
    fn is_pinned(&self) -> bool;
}

#[derive(Clone, Debug)]
pub(crate) enum ByUse {}

impl<M: Member> Listed<ByUse> for M {
    #[inline]
    fn place(&self) -> Links {
        *self.links()
    }

    #[inline]
    fn set_previous(&mut self, link: Link) {
        self.links_mut().previous = link;
    }

    #[inline]
    fn set_next(&mut self, link: Link) {
        self.links_mut().next = link;
    }
}

/// The entries, named by slot number, from oldest to newest.
///
/// A [`Policy`](super::Policy) can reorder and mark them, but cannot add or lose one: a number that
/// names no entry has no neighbours, and changes nothing.
#[derive(Debug)]
pub struct Queue<'a, M> {
    list: &'a mut List<ByUse>,
    slots: &'a mut [M],
    /// This entry and all older ones were found pinned earlier in the same call.
    passed: &'a mut Link,
}

impl<'a, M: Member> Queue<'a, M> {
    #[inline]
    pub(crate) fn new(list: &'a mut List<ByUse>, slots: &'a mut [M], passed: &'a mut Link) -> Self {
        Self { list, slots, passed }
    }

    /// The entry at the old end.
    #[inline]
    pub fn oldest(&self) -> Option<u16> {
        self.list.first().index()
    }

    /// The entry at the new end, where entries come in.
    #[inline]
    pub fn newest(&self) -> Option<u16> {
        self.list.last().index()
    }

    /// The next entry towards the new end.
    #[inline]
    pub fn newer(&self, slot: u16) -> Option<u16> {
        self.slot(slot)?.links().next.index()
    }

    /// The next entry towards the old end.
    #[inline]
    pub fn older(&self, slot: u16) -> Option<u16> {
        self.slot(slot)?.links().previous.index()
    }

    /// Moves an entry to the new end.
    #[inline]
    pub fn make_newest(&mut self, slot: u16) {
        if self.newer(slot).is_some() {
            let older = self.list.remove(self.slots, Link::to(slot));
            if *self.passed == Link::to(slot) {
                *self.passed = older;
            }
            self.list.insert_after(self.slots, self.list.last(), Link::to(slot));
        }
    }

    /// The policy's own byte for an entry. It starts at 0.
    #[inline]
    pub fn mark(&self, slot: u16) -> u8 {
        self.slot(slot).map_or(0, M::mark)
    }

    /// Sets that byte.
    #[inline]
    pub fn set_mark(&mut self, slot: u16, mark: u8) {
        if let Some(slot) = self.slots.get_mut(usize::from(slot)) {
            slot.set_mark(mark);
        }
    }

    /// Whether `slot` is an entry, and not pinned.
    #[inline]
    pub fn is_evictable(&self, slot: u16) -> bool {
        self.list.contains(self.slots, Link::to(slot))
            && self.slot(slot).is_some_and(|slot| !slot.is_pinned())
    }

    /// Goes on from the last victim, so that one call passes each pinned entry only once.
    #[inline]
    pub(crate) fn oldest_evictable(&mut self) -> Option<u16> {
        let mut link = self.list.next(self.slots, *self.passed);
        while let Some(slot) = link.get(self.slots).filter(|slot| slot.is_pinned()) {
            *self.passed = core::mem::replace(&mut link, slot.links().next);
        }
        link.index()
    }

    #[inline]
    fn slot(&self, slot: u16) -> Option<&M> {
        self.slots.get(usize::from(slot))
    }
}
