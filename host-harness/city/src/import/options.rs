//! What the caller can say about the files.

use super::settings::*;
use crate::city::{DEFAULT_FLOOR_HEIGHT_M, Origin};
use crate::crs::{AxisOrder, Crs};
use crate::input::Setting;

/// How to read a city. The default takes everything from the files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Where x = 0, z = 0 lies. By default, the middle of the data.
    pub origin: Option<Origin>,
    /// Keeps buildings this far east, west, north and south of the origin. By default, all.
    pub half_extent_m: Option<f64>,
    /// The side of a chunk. By default, 128 m.
    pub chunk_size_m: Option<f64>,
    /// The height of a floor. By default, 3.1 m.
    pub floor_height_m: Option<f64>,
    /// The attribute or column that holds heights, in place of the usual ones. Those still fill its
    /// gaps if no building has both.
    pub height_field: Option<String>,
    /// The unit of 3D shapes' z, and of heights that do not state their own.
    pub height_unit: Option<Unit>,
    /// The height of a building whose data gives none. Without it, a city is read only if at most
    /// one building in twenty lacks a height, and those get 10 m.
    pub default_height_m: Option<f64>,
    /// The radius of a point whose data gives none. By default, 8 m.
    pub default_radius_m: Option<f64>,
    /// The attribute or column that holds the number of floors, in place of the usual ones.
    pub levels_field: Option<String>,
    /// The attribute or column that holds the usage, in place of the usual ones.
    pub usage_field: Option<String>,
    /// The coordinates' system, in place of the one that the file states: a code such as
    /// `EPSG:28992`, a PROJ string, or `local` or `local-ft` for a plane with no place on the Earth.
    pub crs: Option<String>,
    /// Which coordinate of a pair comes first, in place of the format's rule.
    pub axis_order: Option<AxisOrder>,
    /// What to call the city. By default, its first file's name.
    pub name: Option<String>,
    /// Whom the data is credited to, in place of what the files say.
    pub credit: Option<String>,
}

impl Options {
    /// Finds a bad value before any file is read.
    pub(super) fn check(&self) -> Result<(), String> {
        for (setting, metres) in [
            (HALF_EXTENT, self.half_extent_m),
            (CHUNK_SIZE, self.chunk_size_m),
            (FLOOR_HEIGHT, self.floor_height_m),
            (DEFAULT_HEIGHT, self.default_height_m),
            (DEFAULT_RADIUS, self.default_radius_m),
        ] {
            if let Some(metres) = metres.filter(|metres| !(metres.is_finite() && *metres > 0.0)) {
                return Err(format!("{setting} must be a positive number of metres, not {metres}"));
            }
        }
        self.crs.as_deref().map(named_crs).transpose().map(drop)
    }

    pub(super) fn floor_height_m(&self) -> f64 {
        self.floor_height_m.unwrap_or(DEFAULT_FLOOR_HEIGHT_M)
    }

    /// The first option given of those that say how to read footprints.
    pub(super) fn reading_setting(&self) -> Option<Setting> {
        [
            (HEIGHT_FIELD, self.height_field.is_some()),
            (HEIGHT_UNIT, self.height_unit.is_some()),
            (LEVELS_FIELD, self.levels_field.is_some()),
            (USAGE_FIELD, self.usage_field.is_some()),
            (CRS, self.crs.is_some()),
            (AXIS_ORDER, self.axis_order.is_some()),
        ]
        .into_iter()
        .find_map(|(setting, is_given)| is_given.then_some(setting))
    }
}

pub(super) fn named_crs(name: &str) -> Result<Crs, String> {
    let advice =
        |cause| format!("{cause}; give {CRS} an EPSG code, a PROJ string, local or local-ft");
    Crs::named(name).map_err(advice)
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unit {
    /// Metres.
    Metres,
    /// International feet, of 0.3048 m.
    Feet,
    /// Centimetres.
    Centimetres,
}
