//! A chunk's detail as it lies in the arena: every building's dimensions, then every building's
//! cached bands, then every building's windows.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Kernel;
use super::window::{Building, PERIOD_TICKS, Tick};
use crate::U32Le;
use crate::le::records_mut;
use crate::price::{BAND_BYTES, DIMENSION_BYTES, Facade};
use crate::table::Tenant;

/// Up to this many ticks, visiting the windows that drew lots is cheaper than lighting all anew.
const MAX_STEP_TICKS: u32 = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Dimensions {
    floors: U32Le,
    columns: U32Le,
}

const _: () = assert!(size_of::<Dimensions>() == DIMENSION_BYTES as usize);

impl Dimensions {
    #[inline]
    fn windows(self) -> usize {
        self.floors.get().wrapping_mul(self.columns.get()) as usize
    }

    /// The windows of one band. With fewer than four floors, bands share a floor.
    #[inline]
    fn quarter(self, band: u32) -> Range<usize> {
        let (floors, columns) = (self.floors.get(), self.columns.get());
        let bottom = floors.wrapping_mul(band) / 4;
        let top = (floors.wrapping_mul(band + 1) / 4).max(bottom + 1);
        bottom.wrapping_mul(columns) as usize..top.wrapping_mul(columns) as usize
    }
}

pub(crate) struct Detail<'a> {
    tenants: &'a [Tenant],
    dimensions: &'a mut [Dimensions],
    bands: &'a mut [[u8; 4]],
    windows: &'a mut [u8],
}

impl<'a> Detail<'a> {
    #[inline]
    pub fn open(tenants: &'a [Tenant], block: &'a mut [u8]) -> Option<Self> {
        let (dimensions, rest) =
            block.split_at_mut_checked(tenants.len() * DIMENSION_BYTES as usize)?;
        let (bands, windows) = rest.split_at_mut_checked(tenants.len() * BAND_BYTES as usize)?;
        Some(Self {
            tenants,
            dimensions: records_mut(dimensions),
            bands: records_mut(bands),
            windows,
        })
    }

    pub fn lay_out(&mut self, facades: impl Iterator<Item = Facade>) {
        for (stored, facade) in self.dimensions.iter_mut().zip(facades) {
            *stored =
                Dimensions { floors: facade.floors().into(), columns: facade.columns().into() };
        }
    }

    #[inline]
    pub fn bands(&self) -> &[u8] {
        self.bands.as_flattened()
    }

    /// Brings the windows and bands from the tick that they show, if any, to `now`.
    pub fn light(&mut self, _kernel: Kernel, shown: Option<Tick>, now: Tick) {
        let elapsed = shown.map_or(u32::MAX, |shown| now.0.wrapping_sub(shown.0));
        if elapsed == 0 {
            return;
        }
        let mut rest = &mut *self.windows;
        for ((&tenant, &dimensions), bands) in
            self.tenants.iter().zip(&*self.dimensions).zip(&mut *self.bands)
        {
            let Some((windows, later)) = rest.split_at_mut_checked(dimensions.windows()) else {
                return;
            };
            rest = later;
            let building = Building::of(tenant);
            let changed = if elapsed <= MAX_STEP_TICKS {
                step(building, windows, elapsed, now)
            } else {
                for (number, window) in windows.iter_mut().enumerate() {
                    *window = building.window(number, now);
                }
                0..windows.len()
            };
            if changed.is_empty() {
                continue;
            }
            for (band, stored) in (0..).zip(bands) {
                let quarter = dimensions.quarter(band);
                if quarter.start < changed.end && changed.start < quarter.end {
                    *stored = mean(windows.get(quarter).unwrap_or_default());
                }
            }
        }
    }
}

/// Relights the windows that drew lots in the last `elapsed` ticks, and returns a range that holds those that switched.
#[inline]
fn step(building: Building, windows: &mut [u8], elapsed: u32, now: Tick) -> Range<usize> {
    let (mut first, mut end) = (usize::MAX, 0);
    for ago in 0..elapsed {
        let mut number = building.first_to_draw(Tick(now.0.wrapping_sub(ago)));
        while let Some(window) = windows.get_mut(number) {
            let byte = building.window(number, now);
            if core::mem::replace(window, byte) != byte {
                (first, end) = (first.min(number), end.max(number + 1));
            }
            number += usize::from(PERIOD_TICKS);
        }
    }
    first..end
}

/// Rounded down.
#[inline]
fn mean(windows: &[u8]) -> u8 {
    let sum = windows.iter().fold(0u32, |sum, &window| sum.wrapping_add(window.into()));
    sum.checked_div(windows.len() as u32).unwrap_or(0) as u8
}
