//! From key to slot: a chained hash table whose buckets and chains lie in the slots.

use crate::DebugExpect;
use crate::cache::Width;
use crate::cache::hash::spread;
use crate::link::Link;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Index {
    /// The slots that are not vacant.
    pub taken: u16,
    /// The chain of slots that were used and are vacant again. When it is empty, slot `taken` is next.
    pub vacant: Link,
}

impl Index {
    pub const NEW: Self = Self { taken: 0, vacant: Link::NONE };

    /// Takes a vacant slot, of which there must be one, for a key with this hash.
    pub fn insert<W: Width>(&mut self, slots: &mut [W], hash: u32) -> Option<Link> {
        let link = self.vacant.some().unwrap_or(Link::to(self.taken));
        let bucket = Link::to(spread(hash, slots.len()) as u16);
        // It goes behind the bucket's first key, which has lasted and so is likely asked for more.
        let first = bucket.get(slots)?.link(W::BUCKET);
        let mut next = Link::NONE;
        match first.get_mut(slots) {
            Some(first) => {
                next = first.link(W::CHAIN);
                first.set_link(W::CHAIN, link);
            }
            None => bucket.get_mut(slots)?.set_link(W::BUCKET, link),
        }
        let slot = link.get_mut(slots)?;
        self.vacant = slot.link(W::CHAIN);
        slot.set_link(W::CHAIN, next);
        self.taken += 1;
        Some(link)
    }

    pub fn remove<W: Width>(&mut self, slots: &mut [W], hash: u32, link: Link) -> Option<()> {
        let slot = link.get_mut(slots)?;
        let next = slot.link(W::CHAIN);
        slot.set_link(W::CHAIN, core::mem::replace(&mut self.vacant, link));
        self.taken -= 1;

        let bucket = slots.get_mut(spread(hash, slots.len()))?;
        let mut earlier = bucket.link(W::BUCKET);
        if earlier == link {
            bucket.set_link(W::BUCKET, next);
            return Some(());
        }
        loop {
            let slot = earlier.get_mut(slots).debug_expect("a key's hash stays the same")?;
            earlier = slot.link(W::CHAIN);
            if earlier == link {
                slot.set_link(W::CHAIN, next);
                return Some(());
            }
        }
    }
}
