//! The fields of [`Options`](super::Options), as messages name them.

use crate::input::Setting;

pub const AXIS_ORDER: Setting = Setting::named("axis_order");
pub const CHUNK_SIZE: Setting = Setting::named("chunk_size_m");
pub const CRS: Setting = Setting::named("crs");
pub const DEFAULT_HEIGHT: Setting = Setting::named("default_height_m");
pub const DEFAULT_RADIUS: Setting = Setting::named("default_radius_m");
pub const FLOOR_HEIGHT: Setting = Setting::named("floor_height_m");
pub const HALF_EXTENT: Setting = Setting::named("half_extent_m");
pub const HEIGHT_FIELD: Setting = Setting::named("height_field");
pub const HEIGHT_UNIT: Setting = Setting::named("height_unit");
pub const LEVELS_FIELD: Setting = Setting::named("levels_field");
pub const ORIGIN: Setting = Setting::named("origin");
pub const USAGE_FIELD: Setting = Setting::named("usage_field");
