//! Reading entries.

use core::ops::Range;

use super::{Alignment, Blocks};
use crate::DebugExpect;
use crate::cache::hash::spread;
use crate::cache::slot::States;
use crate::cache::{Key, Width};
use crate::link::Link;

const IN_BUFFER: &str = "a block lies in the buffer";

/// The entries, to read. A block holds any bytes of the key, padded to the alignment, then the value.
#[expect(missing_debug_implementations, reason = "it cannot be named outside the crate")]
pub struct Table<'a, K: Key + ?Sized, W> {
    pub(crate) bytes: &'a [u8],
    pub(crate) slots: &'a [W],
    pub(crate) keys: &'a [K::Stored],
    pub(crate) alignment: Alignment,
}

impl<'a, K: Key + ?Sized, W: Width> Table<'a, K, W> {
    /// The slot with this key that is in one of `states`, or none.
    #[inline]
    pub(crate) fn find(&self, key: &K, hash: u32, states: States) -> Link {
        self.find_where(key, hash, |_, slot| slot.is(states))
    }

    /// A key has at most one visible value and one on its way, and any number that are not.
    pub(crate) fn find_where(
        &self,
        key: &K,
        hash: u32,
        mut wanted: impl FnMut(Link, &W) -> bool,
    ) -> Link {
        let bucket = self.slots.get(spread(hash, self.slots.len()));
        let mut link = bucket.map_or(Link::NONE, |bucket| bucket.link(W::BUCKET));
        while let Some(slot) = link.get(self.slots) {
            if self.key(link) == Some(key) && wanted(link, slot) {
                break;
            }
            link = slot.link(W::CHAIN);
        }
        link
    }

    pub(crate) fn key(&self, entry: Link) -> Option<&'a K> {
        let stored = self.keys.get(entry.position())?;
        let inline = match K::inline_len(stored) {
            0 => &[],
            len => self.bytes.get(entry.get(self.slots)?.offset()..)?.get(..len)?,
        };
        Some(K::load(stored, inline))
    }

    /// Where the value lies.
    pub(crate) fn span(&self, entry: Link) -> Range<usize> {
        let Some(slot) = entry.get(self.slots).debug_expect("an entry has a slot") else {
            return 0..0;
        };
        let key_len = entry.get(self.keys).map_or(0, K::inline_len);
        slot.offset() + self.alignment.round_up(key_len)..slot.offset() + slot.block_len()
    }

    pub(crate) fn value(&self, entry: Link) -> &'a [u8] {
        self.bytes.get(self.span(entry)).debug_expect(IN_BUFFER).unwrap_or_default()
    }

    pub(crate) fn entry(&self, entry: Link) -> Option<(&'a K, &'a [u8])> {
        Some((self.key(entry).debug_expect(IN_BUFFER)?, self.value(entry)))
    }
}

impl<W: Width> Blocks<'_, W> {
    pub(crate) fn table<'a, K: Key + ?Sized>(&'a self, keys: &'a [K::Stored]) -> Table<'a, K, W> {
        Table { bytes: self.bytes, slots: self.slots, keys, alignment: self.alignment }
    }
}
