use crate::slide::slide;
use crate::width::{addressable, prefix};
use crate::{Block, Damage, DebugExpect, DirectoryView, Handle, HandleError, Move, Refusal};

const IN_BUFFER: &str = "a block lies in the buffer";

/// What a vacated byte is set to in this crate's own tests, so that reading one shows.
#[cfg(test)]
const POISON: u8 = 0xDE;

/// A buffer and its directory, borrowed together.
///
/// All state lives in those two, so an arena can be dropped and [resumed](Self::resume) for free.
/// It never writes at or beyond its [high-water mark](Self::high_water).
pub struct Arena<'a> {
    pub(crate) bytes: &'a mut [u8],
    pub(crate) directory: &'a mut DirectoryView,
}

impl<'a> Arena<'a> {
    /// An empty arena in `bytes`, or in their first 4 GiB. The directory's old handles go stale.
    pub fn new(bytes: &'a mut [u8], directory: &'a mut DirectoryView) -> Self {
        directory.clear();
        Self { bytes: prefix(bytes, usize::MAX), directory }
    }

    /// Like [`new`](Self::new), but with a pinned block of `len` bytes in slot 0, for what the arena
    /// is no use without.
    ///
    /// # Errors
    /// If the block cannot fit, or there is no slot 0. The directory then keeps its blocks.
    pub fn with_pinned(
        bytes: &'a mut [u8],
        directory: &'a mut DirectoryView,
        len: usize,
    ) -> Result<Self, Refusal> {
        let size = addressable(bytes.len());
        if len > size {
            return Err(Refusal::NeverFits { needed: len, free: size, unpinned: size });
        }
        let handle = directory.successor(0).ok_or(Refusal::NoSlot)?;
        let arena = Self::new(bytes, directory);
        arena.directory.push(handle, len as u32);
        arena.directory.set_pinned(handle, true).debug_expect("a new block is live");
        Ok(arena)
    }

    /// Takes up the blocks that `directory` records in `bytes`. Lend a longer slice of the same
    /// buffer to grow an arena.
    ///
    /// # Errors
    /// [`Refusal::Full`] if `bytes` ends below the high-water mark.
    #[inline]
    pub fn resume(bytes: &'a mut [u8], directory: &'a mut DirectoryView) -> Result<Self, Refusal> {
        let needed = directory.high_water as usize;
        if needed > bytes.len() {
            return Err(Refusal::Full { needed, free: bytes.len() });
        }
        Ok(Self { bytes: prefix(bytes, usize::MAX), directory })
    }

    /// The length of the buffer.
    #[inline]
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Where the highest block ends. With no holes, the live bytes are `0..high_water`.
    #[inline]
    pub fn high_water(&self) -> usize {
        self.directory.high_water as usize
    }

    /// The highest that the high-water mark has been since it was last [reset](Self::reset_peak).
    #[inline]
    pub fn peak(&self) -> usize {
        self.directory.peak as usize
    }

    /// Lowers the peak to the high-water mark.
    pub fn reset_peak(&mut self) {
        self.directory.peak = self.directory.high_water;
    }

    /// The largest request that would succeed now.
    #[inline]
    pub fn free_bytes(&self) -> usize {
        self.size() - self.directory.live_bytes as usize
    }

    /// A block of exactly `len` bytes, which may be zero. It holds whatever the buffer held there.
    ///
    /// # Errors
    /// If `len` exceeds the [free bytes](Self::free_bytes), or else if the directory is full.
    pub fn alloc(&mut self, len: usize) -> Result<Handle, Refusal> {
        self.check_room(len)?;
        let slot = self.directory.vacant_slot().ok_or(Refusal::NoSlot)?;
        self.alloc_at(slot, len, |_| {})
    }

    /// Like [`alloc`](Self::alloc), in a slot of the caller's choice, and reporting each copy.
    ///
    /// A cache whose keys are small numbers can use them as slots, and keep no handles:
    /// see [`handle_at`](Self::handle_at).
    ///
    /// # Errors
    /// If `len` exceeds the free bytes, or else if the slot is taken or does not exist.
    pub fn alloc_at(
        &mut self,
        slot: u16,
        len: usize,
        on_move: impl FnMut(Move),
    ) -> Result<Handle, Refusal> {
        self.check_room(len)?;
        let handle = self.directory.next_handle(slot)?;
        self.compact(on_move);
        self.directory.push(handle, len as u32);
        Ok(handle)
    }

    /// Frees a block, and slides those above it down.
    ///
    /// # Errors
    /// If the handle is stale or its block is pinned.
    pub fn free(&mut self, handle: Handle) -> Result<(), HandleError> {
        self.discard(handle)?;
        self.compact(|_| {});
        Ok(())
    }

    /// Frees a block but leaves its hole to the next allocation or [`compact`](Self::compact).
    /// Its bytes count as free at once.
    ///
    /// # Errors
    /// If the handle is stale or its block is pinned.
    #[inline]
    pub fn discard(&mut self, handle: Handle) -> Result<(), HandleError> {
        self.directory.make_hole(handle)
    }

    /// Closes every hole in one pass, reporting each copy. Blocks keep their order and contents.
    pub fn compact(&mut self, mut on_move: impl FnMut(Move)) {
        if self.directory.holes == 0 {
            return;
        }
        #[cfg(test)]
        let old_high_water = self.high_water();
        self.directory.pack(|run| {
            slide(self.bytes, run.from, run.to, run.len);
            on_move(run);
        });
        #[cfg(test)]
        self.bytes[self.directory.high_water as usize..old_high_water].fill(POISON);
    }

    /// Cuts the buffer down to `size` bytes, and puts the rest out of reach. A larger `size`
    /// leaves it as long as it is. The peak stays as it was.
    ///
    /// # Errors
    /// As if the bytes to be cut off were asked for as a block.
    pub fn truncate(&mut self, size: usize, on_move: impl FnMut(Move)) -> Result<(), Refusal> {
        self.check_room(self.size().saturating_sub(size))?;
        self.compact(on_move);
        self.bytes = prefix(core::mem::take(&mut self.bytes), size);
        Ok(())
    }

    /// Promises that a block will not be freed to make room, which is what tells
    /// [`Refusal::NeverFits`] from [`Refusal::Full`]. A pinned block still slides.
    ///
    /// # Errors
    /// If the handle is stale.
    #[inline]
    pub fn pin(&mut self, handle: Handle) -> Result<(), HandleError> {
        self.directory.set_pinned(handle, true)
    }

    /// Undoes [`pin`](Self::pin), however often that was called.
    ///
    /// # Errors
    /// If the handle is stale.
    #[inline]
    pub fn unpin(&mut self, handle: Handle) -> Result<(), HandleError> {
        self.directory.set_pinned(handle, false)
    }

    /// The handle of the block in `slot`, if there is one.
    #[inline]
    pub fn handle_at(&self, slot: u16) -> Option<Handle> {
        self.directory.block_at(slot).map(|block| block.handle)
    }

    /// A block's bytes.
    ///
    /// # Errors
    /// If the handle is stale.
    #[inline]
    pub fn get(&self, handle: Handle) -> Result<&[u8], HandleError> {
        read(self.bytes, self.directory, handle)
    }

    /// A block's bytes, to write.
    ///
    /// # Errors
    /// If the handle is stale.
    #[inline]
    pub fn get_mut(&mut self, handle: Handle) -> Result<&mut [u8], HandleError> {
        write(self.bytes, self.directory, handle)
    }

    /// Two blocks' bytes at once.
    ///
    /// # Errors
    /// If either handle is stale, or the two are equal.
    #[inline]
    pub fn get_pair_mut(
        &mut self,
        first: Handle,
        second: Handle,
    ) -> Result<[&mut [u8]; 2], HandleError> {
        let spans = [self.directory.span(first)?, self.directory.span(second)?];
        if first == second {
            return Err(HandleError::Aliased);
        }
        self.bytes
            .get_disjoint_mut(spans)
            .debug_expect("blocks lie apart")
            .ok_or(HandleError::Aliased)
    }

    /// The live blocks, lowest first.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.directory.blocks()
    }

    /// Recomputes the arena's totals from its blocks.
    ///
    /// # Errors
    /// The first invariant that does not hold. No use of this API can break one.
    pub fn check(&self) -> Result<(), Damage> {
        self.directory.check(self.size())
    }

    #[inline]
    fn check_room(&self, needed: usize) -> Result<(), Refusal> {
        let free = self.free_bytes();
        let unpinned = self.size() - self.directory.pinned_bytes as usize;
        if needed > unpinned {
            Err(Refusal::NeverFits { needed, free, unpinned })
        } else if needed > free {
            Err(Refusal::Full { needed, free })
        } else {
            Ok(())
        }
    }
}

impl core::fmt::Debug for Arena<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Arena")
            .field("size", &self.size())
            .field("high_water", &self.high_water())
            .field("peak", &self.peak())
            .finish_non_exhaustive()
    }
}

/// A block's bytes in the buffer that `directory` describes.
#[inline]
pub(crate) fn read<'a>(
    bytes: &'a [u8],
    directory: &DirectoryView,
    handle: Handle,
) -> Result<&'a [u8], HandleError> {
    bytes.get(directory.span(handle)?).debug_expect(IN_BUFFER).ok_or(HandleError::Stale)
}

#[inline]
pub(crate) fn write<'a>(
    bytes: &'a mut [u8],
    directory: &DirectoryView,
    handle: Handle,
) -> Result<&'a mut [u8], HandleError> {
    bytes.get_mut(directory.span(handle)?).debug_expect(IN_BUFFER).ok_or(HandleError::Stale)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Directory;

    #[test]
    fn compaction_leaves_no_copy_of_a_block_behind() {
        let (mut bytes, mut directory) = ([0; 6], Directory::<2>::new());
        let mut arena = Arena::new(&mut bytes, &mut directory);
        let (low, high) = (arena.alloc(3).unwrap(), arena.alloc(2).unwrap());
        arena.get_mut(high).unwrap().copy_from_slice(&[1, 2]);
        arena.free(low).unwrap();
        assert_eq!(bytes, [1, 2, POISON, POISON, POISON, 0]);
    }

    #[test]
    fn a_pinned_start_replaces_everything_or_nothing() {
        let (mut bytes, mut directory) = ([0; 6], Directory::<2>::new());
        let old = Arena::new(&mut bytes, &mut directory).alloc(2).unwrap();
        let refusal = Arena::with_pinned(&mut bytes, &mut directory, 7).unwrap_err();
        assert_eq!(refusal, Refusal::NeverFits { needed: 7, free: 6, unpinned: 6 });
        assert_eq!(Arena::resume(&mut bytes, &mut directory).unwrap().get(old), Ok(&[0, 0][..]));

        let mut arena = Arena::with_pinned(&mut bytes, &mut directory, 6).unwrap();
        assert_eq!((arena.high_water(), arena.get(old)), (6, Err(HandleError::Stale)));
        assert_eq!(arena.free(arena.handle_at(0).unwrap()), Err(HandleError::Pinned));
        assert_eq!(arena.check(), Ok(()));

        let refusal = Arena::with_pinned(&mut bytes, &mut Directory::<0>::new(), 0).unwrap_err();
        assert_eq!(refusal, Refusal::NoSlot);
    }
}
