//! What each thing costs, in bytes of the arena.

/// The metadata of one owned chunk.
pub const METADATA_BYTES: u32 = 45;
/// One building's row of a table.
pub const TABLE_BYTES: u32 = 20;
/// One building's floor and column counts.
pub const DIMENSION_BYTES: u32 = 8;
/// One building's cached bands.
pub const BAND_BYTES: u32 = 4;

/// A building's grid of windows, one byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Facade {
    floors: u8,
    columns: u8,
}

impl Facade {
    /// The windows of a building of this height and radius.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn new(height_m: f32, radius_m: f32, floor_height_m: f64) -> Self {
        Self {
            floors: round(f64::from(height_m) / floor_height_m).clamp(1, 80) as u8,
            columns: round(f64::from(radius_m) * 2.2).clamp(4, 72) as u8,
        }
    }

    /// From 1 to 80.
    pub const fn floors(self) -> u32 {
        self.floors as u32
    }

    /// From 4 to 72.
    pub const fn columns(self) -> u32 {
        self.columns as u32
    }

    /// Floors times columns.
    pub const fn windows(self) -> u32 {
        self.floors() * self.columns()
    }

    /// The building's detail: dimensions, band cache and windows.
    pub const fn detail_bytes(self) -> u32 {
        DIMENSION_BYTES + BAND_BYTES + self.windows()
    }
}

/// Halves go up. Adding 0.5 can misround only below 1, where both clamps hide it.
#[inline]
fn round(value: f64) -> u32 {
    (value + 0.5) as u32
}
