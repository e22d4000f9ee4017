//! The invariant checker. It trusts no link, and ends whatever the damage.

use super::clock::Due;
use super::hash::spread;
use super::slot::{Packed, State, States};
use super::storage::Memory;
use super::{CacheInner, Config, Evictor, Key, Observer, Storage};
use crate::Damage;
use crate::error::ensure;
use crate::link::Link;

/// # Checking
impl<S: Storage, C: Config, O: Observer<S::Key>> CacheInner<S, C, O> {
    /// Recomputes the totals from the entries, and ties the blocks, the order and the index together.
    /// It takes time in proportion to the slots.
    ///
    /// # Errors
    /// The first invariant that does not hold. No use of this API can break one.
    ///
    /// ```
    /// # use cellcity_arena::FixedCache;
    /// let mut cache = FixedCache::<u8, 16, 4>::new();
    /// cache.insert(1, b"one")?;
    /// assert_eq!(cache.check(), Ok(()));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn check(&self) -> Result<(), Damage> {
        self.check_blocks()?;
        self.check_states()?;
        self.check_queue()?;
        self.check_index()
    }

    fn check_blocks(&self) -> Result<(), Damage> {
        let (layout, table) = (&self.books.layout, self.table());
        let taken = usize::from(self.books.entries.index.taken);
        let has_gap = layout.gap == Link::NONE || self.has_block(layout.gap);
        ensure(layout.list.checked_len(table.slots) == Some(taken) && has_gap, Damage::Chain)?;

        let mask = table.alignment.bytes() as u64 - 1;
        let padded = |len: u64| (len + mask) & !mask;
        ensure(u64::from(layout.withheld_bytes) & mask == 0, Damage::Layout)?;
        let (mut end, mut used, mut kept_blocks, mut kept_bytes) = (0, 0, 0, 0);
        for (index, slot) in layout.list.iter(table.slots) {
            let [offset, len] = [C::Slot::OFFSET, C::Slot::LEN].map(|at| u64::from(slot.read(at)));
            let key_len = table.keys.get(usize::from(index)).map_or(0, S::Key::inline_len);
            let holds_key = padded(key_len as u64) <= len;
            ensure(offset >= end && offset & mask == 0 && holds_key, Damage::Layout)?;
            (end, used) = (offset + padded(len), used + padded(len));
            if slot.is_kept() {
                (kept_blocks, kept_bytes) = (kept_blocks + 1, kept_bytes + padded(len));
            }
        }
        let fits = end + u64::from(layout.withheld_bytes) <= self.max_capacity() as u64;
        ensure(fits && layout.used_bytes <= layout.peak_bytes, Damage::HighWater)?;

        let entries = table.slots.iter().filter(|slot| slot.is(States::VISIBLE)).count();
        let counted =
            [layout.used_bytes, layout.kept_blocks.into(), layout.kept_bytes].map(u64::from);
        ensure(
            (used, kept_blocks, kept_bytes) == counted.into() && entries == self.len(),
            Damage::Totals,
        )
    }

    fn check_states(&self) -> Result<(), Damage> {
        let (entries, table) = (&self.books.entries, self.table());
        for (index, slot) in table.slots.iter().enumerate() {
            let link = Link::to(index as u16);
            let has_pins = slot.has(C::Slot::PINS);
            let deadline = self.memory.deadlines().get(index).copied().unwrap_or_default();
            let is_sound = match slot.state() {
                State::VACANT => !slot.is_kept() && !slot.has(C::Slot::RESIZED),
                State::CLEAN => entries.earliest.earlier(deadline).due() == entries.earliest.due(),
                State::DIRTY => true,
                State::FILLING | State::CANCELLED => !has_pins && !slot.has_readers(),
                State::HIDDEN => !has_pins && slot.has_readers(),
                State::POOLED => !has_pins,
                _ => false,
            };
            let is_placed = (slot.state() != State::VACANT) == self.has_block(link);
            let has_holder = entries.is_in_scope || !slot.has(C::Slot::HELD);
            ensure(is_sound && is_placed && has_holder, Damage::State)?;
        }
        Ok(())
    }

    fn check_queue(&self) -> Result<(), Damage> {
        let (entries, slots) = (&self.books.entries, self.table().slots);
        if !entries.policy.keeps_queue() {
            return ensure(entries.queue.ends == crate::order::Links::NONE, Damage::Order);
        }
        let all_are_entries = entries.queue.iter(slots).all(|(_, slot)| slot.is(States::VISIBLE));
        ensure(
            entries.queue.checked_len(slots) == Some(self.len()) && all_are_entries,
            Damage::Order,
        )
    }

    fn check_index(&self) -> Result<(), Damage> {
        let (table, index) = (self.table(), self.books.entries.index);
        let (slots, taken) = (table.slots, usize::from(index.taken));
        let mut indexed = 0;
        for (bucket, head) in slots.iter().enumerate() {
            for link in chain(slots, head.link(C::Slot::BUCKET)) {
                indexed += 1;
                ensure(self.has_block(link) && indexed <= taken, Damage::Index)?;
                let home = table.key(link).map(|key| spread(key.digest(), slots.len()));
                ensure(home == Some(bucket), Damage::Index)?;
            }
        }
        ensure(indexed == taken, Damage::Index)?;

        // The blocks and the vacant chain are the first slots, and the rest have never been used.
        let vacant = || chain(slots, index.vacant);
        let (used, unused) = (slots
            .split_at_checked(taken + vacant().take(slots.len() + 1).count()))
        .ok_or(Damage::Index)?;
        let is_blank = |slot: &C::Slot| slot.state() == State::VACANT && slot.block_len() == 0;
        let is_vacant = |link: Link| used.get(link.position()).is_some_and(is_blank);
        let is_unused = |slot: &C::Slot| is_blank(slot) && !slot.has(C::Slot::CHAIN);
        ensure(vacant().all(is_vacant) && unused.iter().all(is_unused), Damage::Index)?;

        // The chains are sound by now, so a look-up ends.
        ensure(self.books.layout.list.iter(slots).all(|at| self.is_reached(at)), Damage::Index)
    }

    /// Whether a block's key leads to it. A key has one entry and one reservation at most, and a pooled
    /// value needs a lock on its key that will free it.
    fn is_reached(&self, (index, slot): (u16, &C::Slot)) -> bool {
        let (table, link) = (self.table(), Link::to(index));
        let Some(key) = table.key(link) else { return false };
        let find = |states| table.find(key, key.digest(), states);
        match slot.state() {
            State::CLEAN | State::DIRTY => find(States::VISIBLE) == link,
            State::FILLING => find(States::of(State::FILLING)) == link,
            State::POOLED => {
                table.find_where(key, key.digest(), |_, slot| slot.has(C::Slot::LOCKS))
                    != Link::NONE
            }
            _ => true,
        }
    }

    fn has_block(&self, link: Link) -> bool {
        self.books.layout.list.contains(self.table().slots, link)
    }
}

/// The links from `first` on, the last of which may lead outside `slots`. A cycle never ends.
fn chain<W: Packed>(slots: &[W], first: Link) -> impl Iterator<Item = Link> {
    let next = |link: &Link| Some(slots.get(link.position())?.link(W::CHAIN));
    core::iter::successors(Some(first), next).take_while(|&link| link != Link::NONE)
}
