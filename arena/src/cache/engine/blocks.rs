//! Where values lie. Blocks are listed by address, and the holes are whatever lies between them.
//!
//! A hole is named by the block below it, and the one at the bottom by [`Link::NONE`].

use crate::DebugExpect;
use crate::cache::Width;
use crate::cache::slot::ByAddress;
use crate::link::Link;
use crate::list::List;
use crate::slide::slide;

const HAS_SLOT: &str = "a block has a slot";

/// What a cache remembers of its buffer. Byte counts include the padding for alignment.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub list: List<ByAddress>,
    /// The hole that sweeps round the buffer.
    pub gap: Link,
    /// The blocks that cannot be evicted, and their bytes.
    pub kept_blocks: u16,
    pub kept_bytes: u32,
    pub used_bytes: u32,
    pub peak_bytes: u32,
    /// The end of the buffer that lies above the capacity.
    pub withheld_bytes: u32,
}

impl Layout {
    pub const NEW: Self = Self {
        list: List::new(),
        gap: Link::NONE,
        kept_blocks: 0,
        kept_bytes: 0,
        used_bytes: 0,
        peak_bytes: 0,
        withheld_bytes: 0,
    };
}

/// A power of two that every block's offset and size is a multiple of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alignment {
    mask: usize,
}

impl Alignment {
    pub const fn new(bytes: usize) -> Self {
        Self { mask: bytes - 1 }
    }

    pub const fn bytes(self) -> usize {
        self.mask + 1
    }

    /// For a length that is no more than a capacity, and so cannot overflow.
    #[inline]
    pub const fn round_up(self, len: usize) -> usize {
        self.round_down(len + self.mask)
    }

    #[inline]
    pub const fn round_down(self, len: usize) -> usize {
        len & !self.mask
    }
}

/// The blocks, for the length of one call. `bytes` is exactly as long as the capacity.
pub(crate) struct Blocks<'a, W> {
    pub bytes: &'a mut [u8],
    pub slots: &'a mut [W],
    pub layout: &'a mut Layout,
    pub alignment: Alignment,
    /// The bytes that this call has copied.
    pub moved: usize,
    pub copies_values: bool,
}

impl<W: Width> Blocks<'_, W> {
    pub fn slot(&self, block: Link) -> Option<&W> {
        block.get(self.slots)
    }

    pub fn above(&self, block: Link) -> Link {
        self.layout.list.next(self.slots, block)
    }

    pub fn below(&self, block: Link) -> Link {
        self.layout.list.previous(self.slots, block)
    }

    /// Where a block begins, or for none where the buffer ends.
    pub fn start(&self, block: Link) -> usize {
        self.slot(block).map_or(self.bytes.len(), W::offset)
    }

    /// Where a block ends, or for none where the buffer begins.
    pub fn end(&self, block: Link) -> usize {
        self.slot(block).map_or(0, |slot| slot.offset() + self.size(slot))
    }

    pub fn size(&self, slot: &W) -> usize {
        self.alignment.round_up(slot.block_len())
    }

    pub fn hole_size(&self, hole: Link) -> usize {
        self.start(self.above(hole)) - self.end(hole)
    }

    pub fn free_bytes(&self) -> usize {
        self.bytes.len() - self.layout.used_bytes as usize
    }

    /// Lists an empty block at the bottom of a hole.
    pub fn insert(&mut self, hole: Link, block: Link) {
        let offset = self.end(hole);
        self.layout.list.insert_after(self.slots, hole, block);
        if self.layout.gap == hole {
            self.layout.gap = block;
        }
        if let Some(slot) = block.get_mut(self.slots).debug_expect(HAS_SLOT) {
            slot.write(W::OFFSET, offset as u32);
        }
    }

    /// Takes a block off the list, and returns the hole that it leaves.
    pub fn remove(&mut self, block: Link) -> Link {
        let hole = self.layout.list.remove(self.slots, block);
        if self.layout.gap == block {
            self.layout.gap = hole;
        }
        hole
    }

    /// Changes a block's length, state or holds, and keeps the totals true. The hole above the block
    /// must hold what it gains.
    pub fn update(&mut self, block: Link, change: impl FnOnce(&mut W)) {
        let Some(slot) = block.get_mut(self.slots).debug_expect(HAS_SLOT) else { return };
        self.layout.count(slot, self.alignment, -1);
        change(slot);
        self.layout.count(slot, self.alignment, 1);
    }

    /// Slides a block to `offset`, across the hole below or above it.
    pub fn shift(&mut self, block: Link, offset: usize) {
        let Some(slot) = block.get_mut(self.slots).debug_expect(HAS_SLOT) else { return };
        let (from, size) = (slot.offset(), self.alignment.round_up(slot.block_len()));
        if from != offset {
            debug_assert!(!slot.is_fixed(), "broken invariant: a locked block stays where it is");
            slot.write(W::OFFSET, offset as u32);
            self.moved = self.moved.saturating_add(size);
            if self.copies_values {
                slide(self.bytes, from, offset, size);
            }
        }
    }

    /// Moves a block past others, to the bottom of a hole that holds it.
    pub fn relocate(&mut self, block: Link, hole: Link) {
        if hole != block {
            let offset = self.end(hole);
            self.remove(block);
            self.shift(block, offset);
            self.insert(hole, block);
        }
    }
}

impl Layout {
    /// Adds a block to the totals, or with a `sign` of -1 takes it off.
    fn count<W: Width>(&mut self, slot: &W, alignment: Alignment, sign: i8) {
        let bytes = (alignment.round_up(slot.block_len()) as i32).wrapping_mul(sign.into());
        self.used_bytes = self.used_bytes.wrapping_add_signed(bytes);
        self.peak_bytes = self.peak_bytes.max(self.used_bytes);
        if slot.is_kept() {
            self.kept_blocks = self.kept_blocks.wrapping_add_signed(sign.into());
            self.kept_bytes = self.kept_bytes.wrapping_add_signed(bytes);
        }
    }
}
