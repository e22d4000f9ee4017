//! A doubly linked list through an array of slots. Every step takes constant time.
//!
//! It is a ring: [`Link::NONE`] comes before the first slot and after the last.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use crate::link::Link;

/// A slot's place in a list. It is all zeroes while the slot is in none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Links {
    pub(crate) previous: Link,
    pub(crate) next: Link,
}

impl Links {
    /// The links of a slot that is in no list.
    pub const NONE: Self = Self { previous: Link::NONE, next: Link::NONE };
}

/// A slot that can be in the list that `By` names.
pub(crate) trait Listed<By> {
    fn place(&self) -> Links;
    fn set_previous(&mut self, link: Link);
    fn set_next(&mut self, link: Link);
}

#[derive(Clone, Debug)]
pub(crate) struct List<By> {
    pub(crate) ends: Links,
    by: PhantomData<By>,
}

impl<By> List<By> {
    pub const fn new() -> Self {
        Self { ends: Links::NONE, by: PhantomData }
    }

    pub fn first(&self) -> Link {
        self.ends.next
    }

    pub fn last(&self) -> Link {
        self.ends.previous
    }

    pub fn next<S: Listed<By>>(&self, slots: &[S], link: Link) -> Link {
        link.get(slots).map_or(self.ends, S::place).next
    }

    pub fn previous<S: Listed<By>>(&self, slots: &[S], link: Link) -> Link {
        link.get(slots).map_or(self.ends, S::place).previous
    }

    /// Takes any link, even one past the slots.
    pub fn contains<S: Listed<By>>(&self, slots: &[S], link: Link) -> bool {
        link.is_within(slots)
            && (link.get(slots))
                .is_some_and(|slot| slot.place().previous != Link::NONE || self.first() == link)
    }

    pub fn insert_after<S: Listed<By>>(&mut self, slots: &mut [S], previous: Link, link: Link) {
        debug_assert!(!self.contains(slots, link), "broken invariant: a slot is listed once");
        let next = self.next(slots, previous);
        self.join(slots, previous, link);
        self.join(slots, link, next);
    }

    /// Returns the slot that came before it.
    pub fn remove<S: Listed<By>>(&mut self, slots: &mut [S], link: Link) -> Link {
        debug_assert!(self.contains(slots, link), "broken invariant: only a listed slot leaves");
        let Some(slot) = link.get_mut(slots) else { return Link::NONE };
        let Links { previous, next } = slot.place();
        slot.set_previous(Link::NONE);
        slot.set_next(Link::NONE);
        self.join(slots, previous, next);
        previous
    }

    /// From first to last. It ends even if the list is damaged.
    pub fn iter<'a, S: Listed<By>>(
        &self,
        slots: &'a [S],
    ) -> impl Iterator<Item = (u16, &'a S)> + use<'a, By, S> {
        let follow = |link: Link| {
            let index = link.index()?;
            Some((index, slots.get(usize::from(index))?))
        };
        core::iter::successors(follow(self.first()), move |(_, slot)| follow(slot.place().next))
            .take(slots.len())
    }

    /// The length, if the links agree in both directions and no slot outside the list has any.
    pub fn checked_len<S: Listed<By>>(&self, slots: &[S]) -> Option<usize> {
        let (mut len, mut previous, mut next) = (0, Link::NONE, self.first());
        for (index, slot) in self.iter(slots) {
            if slot.place().previous != previous {
                return None;
            }
            (len, previous, next) = (len + 1, Link::to(index), slot.place().next);
        }
        let linked = slots.iter().filter(|slot| slot.place() != Links::NONE).count();
        let is_whole = (previous, next) == (self.last(), Link::NONE);
        // A slot that is alone in the list has no links either.
        (is_whole && linked == if len == 1 { 0 } else { len }).then_some(len)
    }

    fn join<S: Listed<By>>(&mut self, slots: &mut [S], previous: Link, next: Link) {
        match previous.get_mut(slots) {
            Some(slot) => slot.set_next(next),
            None => self.ends.next = next,
        }
        match next.get_mut(slots) {
            Some(slot) => slot.set_previous(previous),
            None => self.ends.previous = previous,
        }
    }
}
