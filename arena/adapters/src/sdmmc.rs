//! A cache of sectors for embedded-sdmmc.

use core::cell::RefCell;
use core::fmt;

use cellcity_arena::cache::{CacheInner, EntryId, Observer, Storage};
use cellcity_arena::{AdmitError, Config};
use embedded_sdmmc::{Block, BlockCount, BlockDevice, BlockIdx};

/// When a write reaches the card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writes {
    /// At once. Only reads are saved.
    Through,
    /// When its room is needed, or on a flush. Until then a loss of power loses it, even if its file was
    /// closed, and sectors reach the card in another order than they were written.
    Back,
}

/// A [`BlockDevice`] that keeps another's sectors in a cache. Lend `&card` to the `VolumeManager`, so that
/// you can still flush it.
///
/// Every error of the card reaches the caller, and a sector that could not be written stays in the cache
/// for the next try. Dropping this flushes it too, but cannot report an error.
pub struct CachedCard<'a, D: BlockDevice, S: Storage<Key = u32>, C: Config, O: Observer<u32>> {
    card: D,
    sectors: RefCell<&'a mut CacheInner<S, C, O>>,
    writes: Writes,
}

impl<'a, D: BlockDevice, S: Storage<Key = u32>, C: Config, O: Observer<u32>>
    CachedCard<'a, D, S, C, O>
{
    /// Caches `card` in `sectors`, such as a `FixedCache<u32, { 16 * 512 }, 16>`. Dirty entries that it
    /// already has are taken for this card's, and all others are dropped.
    pub fn new(card: D, sectors: &'a mut CacheInner<S, C, O>, writes: Writes) -> Self {
        sectors.invalidate_where(|_| true);
        Self { card, sectors: RefCell::new(sectors), writes }
    }

    /// The card itself.
    pub fn card(&self) -> &D {
        &self.card
    }

    /// The sectors that have not yet reached the card.
    pub fn dirty_sectors(&self) -> usize {
        self.sectors.borrow().dirty_entries().count()
    }

    /// Writes every dirty sector to the card.
    ///
    /// # Errors
    /// The card's. What was not written stays dirty.
    pub fn flush(&self) -> Result<(), D::Error> {
        self.flush_down_to(0)
    }

    /// Writes the oldest dirty sectors to the card, until at most `dirty` are left.
    ///
    /// A file system cannot undo half of an operation. Call this before one, to leave room for all that it
    /// writes. A write to the card then fails here, where you can simply try again.
    ///
    /// # Errors
    /// As for [`flush`](Self::flush).
    pub fn flush_down_to(&self, dirty: usize) -> Result<(), D::Error> {
        let excess = self.dirty_sectors().saturating_sub(dirty);
        let mut sectors = self.sectors.borrow_mut();
        (0..excess).try_for_each(|_| {
            let oldest = sectors.dirty_entries().next();
            oldest.map_or(Ok(()), |entry| self.write_back(&mut sectors, entry))
        })
    }

    /// Drops every sector, the dirty ones too. Call it when another card is put in.
    pub fn forget(&self) {
        let mut sectors = self.sectors.borrow_mut();
        let Ok(()) = sectors.flush(|_, _| Ok::<(), core::convert::Infallible>(()));
        sectors.invalidate_where(|_| true);
    }

    fn write_back(
        &self,
        sectors: &mut CacheInner<S, C, O>,
        entry: EntryId,
    ) -> Result<(), D::Error> {
        sectors.flush_entry(entry, |&number, bytes| {
            let mut block = Block::new();
            copy(bytes, &mut block);
            self.card.write(&[block], BlockIdx(number))
        })
    }

    /// Makes a call that stores a sector, flushing what is in its way. False if the cache has no room even so.
    fn store(
        &self,
        call: impl Fn(&mut CacheInner<S, C, O>) -> Result<(), AdmitError>,
    ) -> Result<bool, D::Error> {
        let mut sectors = self.sectors.borrow_mut();
        loop {
            match call(&mut sectors) {
                Err(AdmitError::Dirty(entry)) => self.write_back(&mut sectors, entry)?,
                outcome => return Ok(outcome.is_ok()),
            }
        }
    }

    fn write_through(&self, blocks: &[Block], first: BlockIdx) -> Result<(), D::Error> {
        let numbers = || (first.0..).take(blocks.len());
        // After a failure, nothing tells what the card holds.
        numbers().for_each(|number| _ = self.sectors.borrow_mut().invalidate(&number));
        self.card.write(blocks, first)?;
        for (number, block) in numbers().zip(blocks) {
            self.store(|sectors| sectors.insert(number, &block.contents))?;
        }
        Ok(())
    }
}

fn copy(bytes: &[u8], block: &mut Block) {
    if let Some(contents) = bytes.first_chunk() {
        block.contents = *contents;
    }
}

impl<D: BlockDevice, S: Storage<Key = u32>, C: Config, O: Observer<u32>> BlockDevice
    for &CachedCard<'_, D, S, C, O>
{
    type Error = D::Error;

    fn read(&self, blocks: &mut [Block], first: BlockIdx) -> Result<(), D::Error> {
        for (block, number) in blocks.iter_mut().zip(first.0..) {
            if self.sectors.borrow_mut().get(&number).map(|bytes| copy(bytes, block)).is_none() {
                self.card.read(core::slice::from_mut(block), BlockIdx(number))?;
                self.store(|sectors| sectors.insert(number, &block.contents))?;
            }
        }
        Ok(())
    }

    fn write(&self, blocks: &[Block], first: BlockIdx) -> Result<(), D::Error> {
        if self.writes == Writes::Through {
            // What an earlier owner left dirty must not overwrite these later.
            return self.flush().and_then(|()| self.write_through(blocks, first));
        }
        for (block, number) in blocks.iter().zip(first.0..) {
            if !self.store(|sectors| sectors.insert_dirty(number, &block.contents))? {
                self.write_through(core::slice::from_ref(block), BlockIdx(number))?;
            }
        }
        Ok(())
    }

    fn num_blocks(&self) -> Result<BlockCount, D::Error> {
        self.card.num_blocks()
    }
}

impl<D: BlockDevice, S: Storage<Key = u32>, C: Config, O: Observer<u32>> Drop
    for CachedCard<'_, D, S, C, O>
{
    fn drop(&mut self) {
        let _what_fails_stays_in_the_cache = self.flush();
    }
}

impl<D: BlockDevice, S: Storage<Key = u32>, C: Config, O: Observer<u32>> fmt::Debug
    for CachedCard<'_, D, S, C, O>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CachedCard").field("sectors", &self.sectors).finish_non_exhaustive()
    }
}
