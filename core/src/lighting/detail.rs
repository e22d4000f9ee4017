//! A chunk's detail as it lies in the arena: every building's dimensions, then every building's
//! cached bands, then every building's windows.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Lanes;
use super::window::{Building, PERIOD_TICKS, Tick};
use crate::U32Le;
use crate::le::records_mut;
use crate::price::{BAND_BYTES, DIMENSION_BYTES, Facade};
use crate::table::Tenant;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Dimensions {
    floors: U32Le,
    columns: U32Le,
}

const _: () = assert!(size_of::<Dimensions>() == DIMENSION_BYTES as usize);

impl Dimensions {
    pub fn of(facade: Facade) -> Self {
        Self { floors: facade.floors().into(), columns: facade.columns().into() }
    }

    #[inline]
    fn windows(self) -> usize {
        self.floors.get().wrapping_mul(self.columns.get()) as usize
    }

    /// The windows of one band. With fewer than four floors, bands share a floor.
    #[inline]
    pub fn quarter(self, band: u32) -> Range<usize> {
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
            *stored = Dimensions::of(facade);
        }
    }

    #[inline]
    pub fn bands(&self) -> &[u8] {
        self.bands.as_flattened()
    }

    #[inline(always)]
    pub(super) fn advance<L: Lanes>(&mut self, lanes: L, shown: Option<Tick>, now: Tick) {
        let elapsed = shown.map_or(u32::MAX, |shown| now.0.wrapping_sub(shown.0));
        if elapsed <= L::MAX_STEP_TICKS {
            self.step(lanes, elapsed, now);
        } else {
            self.light_anew(lanes, now);
        }
    }

    /// The bands wait for a second pass, since reading windows just written would stall on the stores.
    #[inline(always)]
    fn light_anew(&mut self, lanes: impl Lanes, now: Tick) {
        let mut onward = &mut *self.windows;
        for (&tenant, dimensions) in self.tenants.iter().zip(&*self.dimensions) {
            lanes.fill(Building::of(tenant), onward, dimensions.windows(), now);
            onward = onward.get_mut(dimensions.windows()..).unwrap_or_default();
        }
        let mut onward = &*self.windows;
        for (&dimensions, bands) in self.dimensions.iter().zip(&mut *self.bands) {
            *bands = lanes.bands(dimensions, onward);
            onward = onward.get(dimensions.windows()..).unwrap_or_default();
        }
    }

    /// Relights only the windows that drew lots in the last `elapsed` ticks.
    #[inline(always)]
    fn step(&mut self, lanes: impl Lanes, elapsed: u32, now: Tick) {
        let mut onward = &mut *self.windows;
        for ((&tenant, &dimensions), bands) in
            self.tenants.iter().zip(&*self.dimensions).zip(&mut *self.bands)
        {
            let building = Building::of(tenant);
            let windows = onward.get_mut(..dimensions.windows()).unwrap_or_default();
            let mut switched = false;
            for ago in 0..elapsed {
                let mut number = building.first_to_draw(Tick(now.0.wrapping_sub(ago)));
                while let Some(window) = windows.get_mut(number) {
                    let byte = building.window(number, now);
                    switched |= core::mem::replace(window, byte) != byte;
                    number += usize::from(PERIOD_TICKS);
                }
            }
            if switched {
                *bands = lanes.bands(dimensions, onward);
            }
            onward = onward.get_mut(dimensions.windows()..).unwrap_or_default();
        }
    }
}
