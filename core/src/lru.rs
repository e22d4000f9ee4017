//! The order of use, as a doubly linked list through the chunk slots: every step takes constant time.

use core::num::NonZeroU16;

use heapless::VecView;

use crate::lighting::Tick;

/// A slot's index plus one, so that "none" is zero and a fresh worker is all zeroes.
type Link = Option<NonZeroU16>;

/// What the worker remembers of one owned chunk, outside the arena.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    /// Zero while the chunk has no entry.
    serial: u64,
    older: Link,
    newer: Link,
    /// The price of its cached detail.
    pub detail_bytes: u32,
    /// The tick that its stored windows show.
    pub lit_at: Tick,
    pub detailed: bool,
    /// Set only while a job list is checked for repeats.
    pub listed: bool,
}

impl Slot {
    #[inline]
    pub fn serial(&self) -> Option<u64> {
        (self.serial != 0).then_some(self.serial)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Lru<S: ?Sized> {
    last_serial: u64,
    oldest: Link,
    newest: Link,
    pub slots: S,
}

pub(crate) type LruView = Lru<VecView<Slot>>;

impl<S> Lru<S> {
    pub const fn new(slots: S) -> Self {
        Self { last_serial: 0, oldest: None, newest: None, slots }
    }
}

impl LruView {
    /// Starts again with `chunks` empty slots, or as many as there is room for.
    pub fn reset(&mut self, chunks: usize) {
        (self.last_serial, self.oldest, self.newest) = (0, None, None);
        self.slots.clear();
        while self.slots.len() < chunks && self.slots.push(Slot::default()).is_ok() {}
    }

    #[inline]
    pub fn slot(&mut self, index: u16) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(index))
    }

    #[inline]
    pub fn oldest(&self) -> Option<u16> {
        self.oldest.map(|link| link.get() - 1)
    }

    /// Gives the chunk the next serial, which makes it an entry if it was none.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn touch(&mut self, index: u16) {
        self.remove(index);
        self.last_serial += 1;
        let (serial, link) = (self.last_serial, NonZeroU16::new(index + 1));
        let older = core::mem::replace(&mut self.newest, link);
        match self.follow(older) {
            Some(older) => older.newer = link,
            None => self.oldest = link,
        }
        if let Some(slot) = self.slot(index) {
            (slot.serial, slot.older, slot.newer) = (serial, older, None);
        }
    }

    /// Takes the chunk out of the order, and tells whether it was in it.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn remove(&mut self, index: u16) -> bool {
        let Some(slot) = self.slot(index).filter(|slot| slot.serial != 0) else { return false };
        slot.serial = 0;
        let (older, newer) = (slot.older, slot.newer);
        match self.follow(older) {
            Some(slot) => slot.newer = newer,
            None => self.oldest = newer,
        }
        match self.follow(newer) {
            Some(slot) => slot.older = older,
            None => self.newest = older,
        }
        true
    }

    #[inline]
    fn follow(&mut self, link: Link) -> Option<&mut Slot> {
        self.slot(link?.get() - 1)
    }
}
