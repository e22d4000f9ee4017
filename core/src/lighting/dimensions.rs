//! A building's grid of windows, and where it lies among those of its chunk.

use bytemuck::{Pod, Zeroable};

use crate::U32Le;
use crate::price::{DIMENSION_BYTES, Facade};

/// Floors and columns need two of their eight bytes. The rest hold what follows from them, so that
/// a building's windows are found without a walk over those before it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Dimensions {
    pub floors: u8,
    pub columns: u8,
    window_count: [u8; 2],
    first_window: U32Le,
}

const _: () = assert!(size_of::<Dimensions>() == DIMENSION_BYTES as usize);

impl Dimensions {
    pub fn new(facade: Facade, first_window: u32) -> Self {
        Self {
            floors: facade.floors() as u8,
            columns: facade.columns() as u8,
            window_count: (facade.windows() as u16).to_le_bytes(),
            first_window: first_window.into(),
        }
    }

    #[inline]
    pub fn window_count(self) -> usize {
        u16::from_le_bytes(self.window_count).into()
    }

    #[inline]
    pub fn first_window(self) -> usize {
        self.first_window.get() as usize
    }

    /// With fewer than four floors, bands share a floor.
    #[inline]
    pub fn quarter(self, band: usize) -> Quarter {
        let below = |band: usize| (usize::from(self.floors) * band / 4) as u8;
        let windows = |floors: u8| usize::from(floors) * usize::from(self.columns);
        let floors = below(band + 1).wrapping_sub(below(band)).max(1);
        Quarter { start: windows(below(band)), len: windows(floors) }
    }
}

/// The windows of one band, counted from the building's first.
#[derive(Clone, Copy)]
pub(super) struct Quarter {
    pub start: usize,
    pub len: usize,
}
