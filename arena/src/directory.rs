//! Where each block lies. The directory never touches the buffer.

use core::ops::Range;

use bytemuck::Zeroable;

use crate::link::Link;
use crate::{DebugExpect, HandleError, Refusal};

/// The most slots that a [`Directory`] can have.
pub const MAX_BLOCKS: usize = u16::MAX as usize;

/// The bookkeeping for up to `BLOCKS` blocks, kept outside the buffer.
///
/// A new directory is all zeroes, so a static one takes no flash. It is [`Zeroable`], and laid out as
/// in C with its slots last.
pub type Directory<const BLOCKS: usize> = DirectoryInner<[Slot; BLOCKS]>;

/// A [`Directory`] of any size. `&mut Directory<N>` coerces to `&mut DirectoryView`.
pub type DirectoryView = DirectoryInner<[Slot]>;

/// The size in bytes of a [`Directory`] for `blocks` blocks, at most.
pub const fn directory_bytes(blocks: usize) -> usize {
    (size_of::<Directory<0>>() + blocks * size_of::<Slot>())
        .next_multiple_of(align_of::<Directory<0>>())
}

const _: () = assert!(size_of::<Slot>() == 12);

/// Names a block for as long as it lives, wherever it moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Handle {
    slot: u16,
    generation: Generation,
}

impl Handle {
    /// The directory slot that holds the block.
    pub const fn slot(self) -> u16 {
        self.slot
    }

    /// The handle as a number, for another language to hold. No block's is 0.
    pub const fn to_bits(self) -> u64 {
        let ([a, b], [c, d, e, f, g]) = (self.slot.to_le_bytes(), self.generation.0);
        u64::from_le_bytes([a, b, c, d, e, f, g, 0])
    }

    /// Undoes [`to_bits`](Self::to_bits). Any other number gives a stale handle, or another block's.
    pub const fn from_bits(bits: u64) -> Self {
        let [a, b, c, d, e, f, g, _] = bits.to_le_bytes();
        Self { slot: u16::from_le_bytes([a, b]), generation: Generation([c, d, e, f, g]) }
    }
}

/// Where a live block lies now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Block {
    /// Its handle.
    pub handle: Handle,
    /// Its first byte's position in the buffer.
    pub offset: usize,
    /// Its length in bytes.
    pub len: usize,
    /// Whether it is pinned.
    pub pinned: bool,
}

/// One copy made by a compaction. Neighbouring blocks move together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Move {
    /// Where the bytes were.
    pub from: usize,
    /// Where they are now, always lower.
    pub to: usize,
    /// How many there are, never zero.
    pub len: usize,
}

/// How many blocks a slot has held. Forty bits fill what would be padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Generation(pub(crate) [u8; 5]);

impl Generation {
    /// `None` rather than wrapping, which would revive stale handles.
    #[inline]
    fn next(self) -> Option<Self> {
        let [a, b, c, d, e] = self.0;
        match (u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]) + 1).to_le_bytes() {
            [a, b, c, d, e, 0, ..] => Some(Self([a, b, c, d, e])),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub(crate) enum State {
    Vacant = 0,
    Live,
    Pinned,
    /// Freed, but still in the chain until the next compaction.
    Hole,
}

/// One place in a directory. It needs no length: a block ends where the one above it begins.
#[derive(Clone, Copy, Debug, Zeroable)]
pub struct Slot {
    pub(crate) offset: u32,
    pub(crate) above: Link,
    pub(crate) state: State,
    pub(crate) generation: Generation,
}

/// The storage behind [`Directory`] and [`DirectoryView`].
#[derive(Clone, Debug, Zeroable)]
#[repr(C)]
pub struct DirectoryInner<S>
where
    S: ?Sized,
{
    pub(crate) high_water: u32,
    pub(crate) peak: u32,
    pub(crate) live_bytes: u32,
    pub(crate) pinned_bytes: u32,
    pub(crate) holes: u16,
    /// The two ends of the chain of blocks, which runs in address order.
    pub(crate) lowest: Link,
    pub(crate) highest: Link,
    pub(crate) slots: S,
}

impl<const BLOCKS: usize> Directory<BLOCKS> {
    /// An empty directory.
    pub const fn new() -> Self {
        const { assert!(BLOCKS <= MAX_BLOCKS, "a directory has at most 65,535 slots") };
        bytemuck::zeroed()
    }
}

impl<const BLOCKS: usize> Default for Directory<BLOCKS> {
    fn default() -> Self {
        Self::new()
    }
}

impl DirectoryView {
    /// How many slots it has.
    pub const fn max_blocks(&self) -> usize {
        self.slots.len()
    }

    /// Forgets every block but keeps the generations, so that old handles stay stale.
    pub(crate) fn clear(&mut self) {
        let mut link = self.lowest;
        while let Some(slot) = link.get_mut(&mut self.slots) {
            (slot.state, link) = (State::Vacant, core::mem::take(&mut slot.above));
        }
        (self.high_water, self.peak, self.live_bytes, self.pinned_bytes) = (0, 0, 0, 0);
        (self.holes, self.lowest, self.highest) = (0, Link::NONE, Link::NONE);
    }

    #[inline]
    pub(crate) fn follow(&self, link: Link) -> Option<(u16, &Slot)> {
        let index = link.index()?;
        Some((index, self.slots.get(usize::from(index))?))
    }

    #[inline]
    pub(crate) fn end_of(&self, slot: &Slot) -> u32 {
        self.follow(slot.above).map_or(self.high_water, |(_, above)| above.offset)
    }

    /// Blocks and holes in address order. Bounded, so that even a damaged chain ends.
    pub(crate) fn chain(&self) -> impl Iterator<Item = (u16, &Slot)> {
        core::iter::successors(self.follow(self.lowest), |(_, slot)| self.follow(slot.above))
            .take(self.slots.len())
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.chain().filter_map(|(index, _)| self.block_at(index))
    }

    #[inline]
    pub(crate) fn block_at(&self, index: u16) -> Option<Block> {
        let slot = self.slots.get(usize::from(index))?;
        matches!(slot.state, State::Live | State::Pinned).then(|| Block {
            handle: Handle { slot: index, generation: slot.generation },
            offset: slot.offset as usize,
            len: (self.end_of(slot) - slot.offset) as usize,
            pinned: slot.state == State::Pinned,
        })
    }

    /// Where a live block's bytes lie.
    #[inline]
    pub(crate) fn span(&self, handle: Handle) -> Result<Range<usize>, HandleError> {
        self.block(handle).map(|block| block.offset..block.offset + block.len)
    }

    #[inline]
    pub(crate) fn block(&self, handle: Handle) -> Result<Block, HandleError> {
        self.block_at(handle.slot).filter(|block| block.handle == handle).ok_or(HandleError::Stale)
    }

    /// The handle that the next block in this slot would have, once the slot is vacant.
    #[inline]
    pub(crate) fn successor(&self, slot: u16) -> Option<Handle> {
        Some(Handle { slot, generation: self.slots.get(usize::from(slot))?.generation.next()? })
    }

    /// The handle that a block would have in this slot, if it can take one now.
    #[inline]
    pub(crate) fn next_handle(&self, slot: u16) -> Result<Handle, Refusal> {
        match self.slots.get(usize::from(slot)) {
            Some(Slot { state: State::Live | State::Pinned, .. }) => Err(Refusal::NoSlot),
            _ => self.successor(slot).ok_or(Refusal::NoSlot),
        }
    }

    /// Searches on from the newest block, which finds a slot at once when blocks die young or in order.
    pub(crate) fn vacant_slot(&self) -> Option<u16> {
        let start = self.highest.index().unwrap_or(0);
        let slots = self.slots.len() as u16;
        (start..slots).chain(0..start).find(|&index| self.next_handle(index).is_ok())
    }

    /// Puts a block on top. The caller has checked the room and closed the holes.
    pub(crate) fn push(&mut self, handle: Handle, len: u32) {
        if let Some(slot) = self.slot_mut(handle.slot) {
            slot.state = State::Live;
            slot.generation = handle.generation;
        }
        self.append(handle.slot, self.high_water);
        self.high_water += len;
        self.live_bytes += len;
        self.peak = self.peak.max(self.high_water);
    }

    /// Links a slot in as the highest of the chain.
    #[inline]
    fn append(&mut self, index: u16, offset: u32) {
        let link = Link::to(index);
        let below = core::mem::replace(&mut self.highest, link);
        match below.get_mut(&mut self.slots) {
            Some(below) => below.above = link,
            None => self.lowest = link,
        }
        if let Some(slot) = self.slot_mut(index) {
            slot.offset = offset;
            slot.above = Link::NONE;
        }
    }

    #[inline]
    fn slot_mut(&mut self, index: u16) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(index)).debug_expect("a block has a slot")
    }

    #[inline]
    fn set_state(&mut self, index: u16, state: State) {
        if let Some(slot) = self.slot_mut(index) {
            slot.state = state;
        }
    }

    pub(crate) fn set_pinned(&mut self, handle: Handle, pinned: bool) -> Result<(), HandleError> {
        let block = self.block(handle)?;
        match (block.pinned, pinned) {
            (false, true) => self.pinned_bytes += block.len as u32,
            (true, false) => self.pinned_bytes -= block.len as u32,
            _ => {}
        }
        self.set_state(handle.slot, if pinned { State::Pinned } else { State::Live });
        Ok(())
    }

    pub(crate) fn make_hole(&mut self, handle: Handle) -> Result<(), HandleError> {
        let block = self.block(handle)?;
        if block.pinned {
            return Err(HandleError::Pinned);
        }
        self.set_state(handle.slot, State::Hole);
        self.live_bytes -= block.len as u32;
        self.holes += 1;
        Ok(())
    }

    /// Drops the holes from the chain, and tells `copy` which bytes must follow, lowest first.
    pub(crate) fn pack(&mut self, mut copy: impl FnMut(Move)) {
        let mut finish_run = |from: u32, end: u32, drop: u32| {
            if drop > 0 && end > from {
                copy(Move {
                    from: from as usize,
                    to: (from - drop) as usize,
                    len: (end - from) as usize,
                });
            }
        };
        let mut cursor = core::mem::take(&mut self.lowest);
        self.highest = Link::NONE;
        let (mut run_start, mut drop) = (0, 0);
        while let Some((index, &slot)) = self.follow(cursor) {
            if slot.state == State::Hole {
                finish_run(run_start, slot.offset, drop);
                run_start = self.end_of(&slot);
                drop += run_start - slot.offset;
                self.set_state(index, State::Vacant);
            } else {
                self.append(index, slot.offset - drop);
            }
            cursor = slot.above;
        }
        finish_run(run_start, self.high_water, drop);
        self.high_water -= drop;
        self.holes = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Arena;

    #[test]
    fn generations_carry_through_all_forty_bits() {
        assert_eq!(Generation([255, 255, 255, 255, 0]).next(), Some(Generation([0, 0, 0, 0, 1])));
    }

    #[test]
    fn a_handle_survives_being_a_number() {
        let handle = Handle { slot: 0x0201, generation: Generation([3, 4, 5, 6, 7]) };
        assert_eq!(handle.to_bits(), 0x07_0605_0403_0201);
        assert_eq!(Handle::from_bits(handle.to_bits()), handle);
    }

    #[test]
    fn a_slot_retires_rather_than_reuse_a_generation() {
        let (mut bytes, mut directory) = ([0; 4], Directory::<1>::new());
        Arena::new(&mut bytes, &mut directory).alloc(1).unwrap();
        directory.slots[0].generation = Generation([254, 255, 255, 255, 255]);
        let mut arena = Arena::new(&mut bytes, &mut directory);
        let last = arena.alloc(1).unwrap();
        arena.free(last).unwrap();
        assert_eq!(arena.alloc(1), Err(Refusal::NoSlot));
    }
}
