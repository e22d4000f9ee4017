//! Finding room among the blocks. Nothing here moves or evicts.

use super::Blocks;
use crate::cache::Width;
use crate::link::Link;

/// Neighbouring blocks and holes that would give enough room, were the blocks slid aside or evicted.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// The block below it, which stays where it is.
    pub floor: Link,
    /// The block above it, likewise.
    pub ceiling: Link,
    /// The size of the blocks in it that must be slid aside.
    pub slid_bytes: usize,
    pub evictable: Evictable,
}

/// What becomes of the evictable blocks in a window. The others are always slid aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evictable {
    Slide,
    Evict,
}

impl Evictable {
    pub fn slides(self, slot: &impl Width) -> bool {
        self == Self::Slide || slot.is_kept()
    }
}

impl<W: Width> Blocks<'_, W> {
    /// The first window, from the gap on, that gives `needed` bytes by sliding at most `budget`.
    ///
    /// # Errors
    /// The most that any such window gives.
    pub(super) fn find_window(
        &self,
        needed: usize,
        budget: usize,
        evictable: Evictable,
    ) -> Result<Window, usize> {
        let gap = self.end(self.layout.gap);
        let (mut most, mut has_wrapped) = (0, false);
        let mut window = self.window_of(self.layout.gap, evictable);
        let mut bottom = gap;
        loop {
            let room = self.start(window.ceiling) - bottom - window.slid_bytes;
            if room >= needed {
                return Ok(window);
            }
            most = most.max(room);
            match self.slot(window.ceiling) {
                // From the gap on, the first round has seen every window.
                _ if has_wrapped && bottom > gap => return Err(most),
                None if has_wrapped => return Err(most),
                None => {
                    (window, bottom, has_wrapped) = (self.window_of(Link::NONE, evictable), 0, true)
                }
                // A block with no room below it need not move.
                Some(slot) if slot.is_fixed() || room == 0 && evictable.slides(slot) => {
                    window = self.window_of(window.ceiling, evictable);
                    bottom = slot.offset() + self.size(slot);
                }
                Some(slot) => {
                    window.slid_bytes += self.slid_size(slot, evictable);
                    window.ceiling = slot.link(W::ABOVE);
                    while window.slid_bytes > budget {
                        window.floor = self.above(window.floor);
                        let Some(floor) = self.slot(window.floor) else { break };
                        window.slid_bytes -= self.slid_size(floor, evictable);
                        bottom = floor.offset() + self.size(floor);
                    }
                }
            }
        }
    }

    /// A window round `hole` that gives `needed` bytes by sliding at most `budget`. It grows on
    /// whichever side costs less.
    ///
    /// # Errors
    /// What the widest such window gives.
    pub(super) fn window_around(
        &self,
        hole: Link,
        needed: usize,
        budget: usize,
        evictable: Evictable,
    ) -> Result<Window, usize> {
        let mut window = self.window_of(hole, evictable);
        loop {
            let room = self.start(window.ceiling) - self.end(window.floor) - window.slid_bytes;
            if room >= needed {
                return Ok(window);
            }
            let cost = |block: Link| {
                let slot = self.slot(block).filter(|slot| !slot.is_fixed())?;
                Some(window.slid_bytes + self.slid_size(slot, evictable))
                    .filter(|&sum| sum <= budget)
            };
            window = match (cost(window.ceiling), cost(window.floor)) {
                (Some(up), down) if down.is_none_or(|down| up <= down) => {
                    Window { ceiling: self.above(window.ceiling), slid_bytes: up, ..window }
                }
                (_, Some(down)) => {
                    Window { floor: self.below(window.floor), slid_bytes: down, ..window }
                }
                _ => return Err(room),
            };
        }
    }

    fn window_of(&self, hole: Link, evictable: Evictable) -> Window {
        Window { floor: hole, ceiling: self.above(hole), slid_bytes: 0, evictable }
    }

    fn slid_size(&self, slot: &W, evictable: Evictable) -> usize {
        if evictable.slides(slot) { self.size(slot) } else { 0 }
    }
}
