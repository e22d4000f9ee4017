//! The cache itself, and the steps that its methods share. The methods are in `api`.

use core::fmt;

use super::clock::Due;
use super::config::DeadlineOf;
use super::engine::{Blocks, Books, Store, Table};
use super::slot::{Packed, State, States};
use super::storage::Memory;
use super::{Call, Config, Evictor, Key, Observer, Parts, Storage, Timing};
use crate::DebugExpect;
use crate::link::Link;
use crate::width::prefix;

/// The type behind [`FixedCache`](super::FixedCache) and [`Cache`](super::Cache), with storage `S`,
/// configuration `C` and observer `O`.
#[repr(C)]
pub struct CacheInner<S: Storage, C: Config, O> {
    pub(super) memory: S::Memory<C>,
    pub(super) books: Books<C>,
    pub(super) observer: O,
}

impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    pub(super) fn table(&self) -> Table<'_, S::Key, C::Slot> {
        self.memory.table()
    }

    /// The entry for `key`, after those that have expired have gone.
    pub(super) fn find(&mut self, key: &S::Key, hash: u32) -> Link {
        self.expire();
        self.table().find(key, hash, States::VISIBLE)
    }

    /// The entry for `key`, for a reader that cannot discard those that have expired.
    pub(super) fn find_fresh(&self, key: &S::Key) -> Option<(Link, &C::Slot)> {
        let table = self.table();
        let entry = table.find(key, key.digest(), States::VISIBLE);
        Some((entry, entry.get(table.slots)?)).filter(|&(entry, slot)| self.is_fresh(entry, slot))
    }

    pub(super) fn is_fresh(&self, entry: Link, slot: &C::Slot) -> bool {
        let deadline = self.deadline_of(entry);
        slot.state() == State::DIRTY || !deadline.has_passed(|| self.books.entries.clock.time())
    }

    /// Without a clock, this compiles to nothing.
    pub(super) fn expire(&mut self) {
        let now = self.books.entries.clock.time();
        if now != 0 {
            self.observer.on_call(None, Call::Time(now));
        }
        if self.books.entries.earliest.has_passed(|| now) {
            self.store().expire(now);
        }
    }

    /// Counts a hit on `entry`, or for none a miss.
    #[inline]
    pub(super) fn count_look_up(&mut self, key: &S::Key, entry: Link) {
        let entries = &mut self.books.entries;
        let Some(slot) = entry.index() else {
            entries.stats.misses += 1;
            return;
        };
        entries.stats.hits += 1;
        let (Parts { slots, ghosts, .. }, mut passed) = (self.memory.parts(), Link::NONE);
        let (policy, mut roster) = entries.consult(slots, ghosts, &mut passed);
        policy.touch(&mut roster, slot);
        self.observer.on_request(key, self.memory.table().span(entry).len());
    }

    /// The entries from oldest to newest, or by address if the policy keeps no queue.
    pub(super) fn in_order(&self) -> impl Iterator<Item = (Link, &C::Slot)> {
        let (Books { layout, entries }, slots) = (&self.books, self.table().slots);
        let mut entry = Link::NONE;
        let blocks = core::iter::from_fn(move || {
            entry = match entries.policy.keeps_queue() {
                true => entries.queue.next(slots, entry),
                false => layout.list.next(slots, entry),
            };
            Some((entry, entry.get(slots)?))
        });
        blocks.fuse().filter(|(_, slot)| slot.is(States::VISIBLE))
    }

    pub(super) fn value_mut(&mut self, entry: Link) -> &mut [u8] {
        let span = self.table().span(entry);
        let value = self.memory.parts().bytes.get_mut(span);
        value.debug_expect("a value lies in the buffer").unwrap_or_default()
    }

    pub(super) fn deadline_of(&self, entry: Link) -> DeadlineOf<C> {
        self.memory.deadlines().get(entry.position()).copied().unwrap_or_default()
    }

    pub(super) fn meta_of(&self, entry: Link) -> C::Meta {
        self.memory.metas().get(entry.position()).copied().unwrap_or(bytemuck::zeroed())
    }

    /// Lends the parts to code that knows no sizes, with the buffer cut to the capacity.
    #[inline(never)]
    pub(super) fn store(&mut self) -> Store<'_, S::Key, C, O> {
        let (capacity, alignment) = (self.capacity(), self.table().alignment);
        let Parts { bytes, slots, keys, metas, deadlines, ghosts } = self.memory.parts();
        let Books { layout, entries } = &mut self.books;
        Store {
            last_hole: layout.gap,
            blocks: Blocks {
                bytes: prefix(bytes, capacity),
                slots,
                layout,
                alignment,
                moved: 0,
                copies_values: C::COPIES_VALUES,
            },
            keys,
            metas,
            deadlines,
            ghosts,
            entries,
            observer: &mut self.observer,
            passed: Link::NONE,
            spared: Link::NONE,
            unfinished: Link::NONE,
        }
    }

    /// Like [`store`](Self::store), for a call that may admit `key`.
    pub(super) fn store_for(&mut self, key: &S::Key) -> Store<'_, S::Key, C, O> {
        if let Some(stored) = key.stored() {
            self.memory.prepare_key(stored);
        }
        self.store()
    }
}

impl<S: Storage, C: Config<Policy: Clone, Clock: Clone>, O: Clone> Clone for CacheInner<S, C, O>
where
    S::Memory<C>: Clone,
{
    fn clone(&self) -> Self {
        let Self { memory, books, observer } = self;
        Self { memory: memory.clone(), books: books.clone(), observer: observer.clone() }
    }
}

impl<S: Storage, C: Config, O: Observer<S::Key>> fmt::Debug for CacheInner<S, C, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache")
            .field("len", &self.len())
            .field("used_bytes", &self.used_bytes())
            .field("capacity", &self.capacity())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl<S: Storage, C: Config, O: Observer<S::Key>> defmt::Format for CacheInner<S, C, O> {
    fn format(&self, f: defmt::Formatter<'_>) {
        let (len, used, capacity) = (self.len(), self.used_bytes(), self.capacity());
        defmt::write!(f, "Cache {{ len: {}, used_bytes: {}, capacity: {} }}", len, used, capacity);
    }
}
