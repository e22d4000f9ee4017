//! The local store: admission and eviction, driven by the arena's refusals.

use cellcity_arena::{Arena, Handle, Move, Refusal};

use crate::chunk::Metadata;
use crate::le::{records, records_mut};
use crate::lru::LruView;
use crate::state::Ledger;
use crate::{ArenaUsage, Entry, Event, Observer, Part, Placement, Telemetry};

// Each block has a fixed place in the arena's directory, so the worker stores no handles.
const METADATA_BLOCK: u16 = 0;

const fn table_block(slot: u16) -> u16 {
    2 * slot + 1
}

const fn detail_block(slot: u16) -> u16 {
    2 * slot + 2
}

/// A worker for the length of one command, with an arena exactly as long as its capacity.
pub(crate) struct Store<'a, O> {
    pub arena: Arena<'a>,
    pub ledger: &'a mut Ledger,
    pub lru: &'a mut LruView,
    pub observer: &'a mut O,
}

impl<O: Observer> Store<'_, O> {
    #[inline]
    pub fn metadata(&self) -> &[Metadata] {
        records(self.block(METADATA_BLOCK).unwrap_or_default())
    }

    pub fn metadata_mut(&mut self) -> &mut [Metadata] {
        let block =
            self.arena.handle_at(METADATA_BLOCK).and_then(|handle| self.arena.get_mut(handle).ok());
        records_mut(block.unwrap_or_default())
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn chunk(&self, slot: u16) -> Option<&Metadata> {
        self.metadata().get(usize::from(slot))
    }

    #[inline]
    pub fn table(&self, slot: u16) -> Option<&[u8]> {
        self.block(table_block(slot))
    }

    #[inline]
    pub fn table_and_detail(&mut self, slot: u16) -> Option<[&mut [u8]; 2]> {
        let table = self.arena.handle_at(table_block(slot))?;
        let detail = self.arena.handle_at(detail_block(slot))?;
        self.arena.get_pair_mut(table, detail).ok()
    }

    /// Makes a fresh entry and returns its table's bytes, or flags the chunk unavailable.
    pub fn admit_table(&mut self, slot: u16, id: u32, bytes: u32) -> Option<&mut [u8]> {
        // A table that is cached can fit, so dropping it first never precedes a decline.
        if let Some((id, bytes)) = self.drop_entry(slot) {
            self.observer.observe(Event::Replaced { id, bytes });
        }
        let Some(handle) = self.admit(slot, table_block(slot), Part::Table(id), bytes) else {
            let flag = &mut self.metadata_mut().get_mut(usize::from(slot))?.unavailable;
            let was_flagged = core::mem::replace(flag, 1) != 0;
            self.ledger.unavailable += u32::from(!was_flagged);
            return None;
        };
        self.lru.touch(slot);
        self.arena.get_mut(handle).ok()
    }

    /// Adds detail to the newest entry, all or nothing, while its table is pinned.
    pub fn admit_detail(&mut self, slot: u16, id: u32, bytes: u32) -> Option<()> {
        let table = self.arena.handle_at(table_block(slot))?;
        self.arena.pin(table).ok()?;
        let granted = self.admit(slot, detail_block(slot), Part::Detail(id), bytes);
        self.arena.unpin(table).ok()?;
        granted?;
        let entry = self.lru.slot(slot)?;
        (entry.detailed, entry.detail_bytes) = (true, bytes);
        Some(())
    }

    #[inline]
    pub fn release_detail(&mut self, slot: u16, id: u32) {
        if let Some(bytes) = self.drop_detail(slot) {
            self.observer.observe(Event::Released { id, bytes });
        }
    }

    /// Evicts until the arena lets itself be cut down to `capacity`. If it never could, nothing changes.
    pub fn shrink(&mut self, capacity: u32) -> Result<(), Refusal> {
        while let Err(refusal) = self.arena.truncate(capacity as usize, report_moves(self.observer))
        {
            self.evict_for(refusal, None, None)?;
        }
        Ok(())
    }

    /// Ends a command: closes the holes, and reads the ledger and the arena side by side.
    pub fn finish(&mut self) -> Telemetry {
        self.arena.compact(report_moves(self.observer));
        let ledger = &*self.ledger;
        Telemetry {
            id: ledger.partition.id,
            capacity: ledger.capacity,
            ls: ledger.ls(),
            cache_bytes: ledger.cache_bytes,
            metadata_bytes: ledger.metadata_bytes,
            peak: ledger.peak,
            evict: ledger.evict,
            dma_in: ledger.dma_in,
            fallbacks: ledger.fallbacks,
            unavailable: ledger.unavailable,
            arena: ArenaUsage {
                size: self.arena.size() as u32,
                high_water: self.arena.high_water() as u32,
                peak: self.arena.peak() as u32,
            },
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.lru.slots.iter().zip(self.metadata()).filter_map(|(slot, chunk)| {
            Some(Entry {
                serial: slot.serial()?,
                id: chunk.id.get(),
                bytes: chunk.table_bytes() + slot.detail_bytes,
                detailed: slot.detailed,
            })
        })
    }

    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.arena.blocks().filter_map(|block| {
            let part = match block.handle.slot().checked_sub(1) {
                None => Part::Metadata,
                Some(index) if index % 2 == 0 => Part::Table(self.chunk(index / 2)?.id.get()),
                Some(index) => Part::Detail(self.chunk(index / 2)?.id.get()),
            };
            Some(Placement { part, offset: block.offset as u32, bytes: block.len as u32 })
        })
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    fn block(&self, block: u16) -> Option<&[u8]> {
        self.arena.get(self.arena.handle_at(block)?).ok()
    }

    /// Asks the arena until it says yes or never. Victims only leave holes, so however many go,
    /// the request that succeeds closes them in one pass.
    fn admit(&mut self, slot: u16, block: u16, part: Part, bytes: u32) -> Option<Handle> {
        loop {
            match self.arena.alloc_at(block, bytes as usize, report_moves(self.observer)) {
                Ok(handle) => {
                    self.ledger.charge(bytes);
                    self.observer.observe(Event::Admitted { part, bytes });
                    return Some(handle);
                }
                Err(refusal) => {
                    if self.evict_for(refusal, Some(part), Some(slot)).is_err() {
                        self.observer.observe(Event::Declined { part, bytes });
                        return None;
                    }
                }
            }
        }
    }

    /// Answers "full now" by evicting the oldest entry. Any other refusal is final.
    fn evict_for(
        &mut self,
        refusal: Refusal,
        part: Option<Part>,
        pinned: Option<u16>,
    ) -> Result<(), Refusal> {
        self.observer.observe(Event::Refused { part, refusal });
        let Refusal::Full { .. } = refusal else { return Err(refusal) };
        let victim = self.lru.oldest().filter(|&oldest| Some(oldest) != pinned);
        let (id, bytes) = victim.and_then(|victim| self.drop_entry(victim)).ok_or(refusal)?;
        self.ledger.evict += 1;
        self.observer.observe(Event::Evicted { id, bytes });
        Ok(())
    }

    /// The id and price of the entry that was dropped, if there was one.
    fn drop_entry(&mut self, slot: u16) -> Option<(u32, u32)> {
        let (id, table_bytes) =
            self.chunk(slot).map(|chunk| (chunk.id.get(), chunk.table_bytes()))?;
        if !self.lru.remove(slot) {
            return None;
        }
        let detail_bytes = self.drop_detail(slot).unwrap_or(0);
        self.drop_block(table_block(slot), table_bytes);
        Some((id, table_bytes + detail_bytes))
    }

    /// The price of the detail that was dropped, if there was any.
    #[inline]
    fn drop_detail(&mut self, slot: u16) -> Option<u32> {
        let entry = self.lru.slot(slot).filter(|entry| entry.detailed)?;
        entry.detailed = false;
        let bytes = core::mem::take(&mut entry.detail_bytes);
        self.drop_block(detail_block(slot), bytes);
        Some(bytes)
    }

    /// The refund does not wait for the arena: should the two disagree, the audit must see it.
    fn drop_block(&mut self, block: u16, price: u32) {
        self.ledger.refund(price);
        if let Some(handle) = self.arena.handle_at(block) {
            let _ = self.arena.discard(handle);
        }
    }
}

fn report_moves<O: Observer>(observer: &mut O) -> impl FnMut(Move) {
    |run| {
        observer.observe(Event::Moved {
            from: run.from as u32,
            to: run.to as u32,
            bytes: run.len as u32,
        })
    }
}
