//! The lighting function, window by window, with nothing kept between calls.

use super::partition::{Facade, Update};

impl Update {
    pub(super) fn light(&self, bands: &mut Vec<u8>) {
        for facade in &self.table.buildings {
            bands.extend([0, 1, 2, 3].map(|band| {
                if self.detailed { facade.band(band, self.tick) } else { facade.analytic_band() }
            }));
        }
    }
}

impl Facade {
    fn class(&self) -> u64 {
        self.usage.min(4).into()
    }

    fn occupancy(&self) -> u64 {
        [140, 100, 70, 48, 84][self.class() as usize] + u64::from(self.seed) % 64
    }

    fn analytic_band(&self) -> u8 {
        (3 * self.occupancy()).div_ceil(4) as u8
    }

    fn band(&self, band: u64, tick: u64) -> u8 {
        let bottom = self.floors * band / 4;
        let floors = (self.floors * (band + 1) / 4 - bottom).max(1);
        let windows = bottom * self.columns..(bottom + floors) * self.columns;
        let sum: u64 = windows.map(|number| self.window(number, tick)).sum();
        (sum / (floors * self.columns)) as u8
    }

    fn window(&self, number: u64, tick: u64) -> u64 {
        let code = ((self.class() * 256 + u64::from(self.seed)) * 0x6A0B + number * 0x9E37) % 65536;
        let (lamp, phase) = (code / 512, code % 512);
        let epoch = (tick + phase) / 512;
        let mut hash = code ^ (epoch * 0xB505 % 65536);
        hash = (hash ^ (hash / 256)) * 0x2F6B % 65536;
        hash = (hash ^ (hash / 128)) * 0xB5AD % 65536;
        if hash / 256 < self.occupancy() { 128 + lamp } else { 0 }
    }
}
