//! The fields of [`Options`](super::Options), as messages name them.

use std::fmt::Display;

use super::columns::role::Role;
use crate::input::Setting;

pub const ALTITUDE: Setting = Setting::named("altitude_m");
pub const COLUMN: Setting = Setting::named("columns");
pub const FPS: Setting = Setting::named("fps");
pub const FRAME: Setting = Setting::named("frame");
pub const GROUND: Setting = Setting::named("ground_m");
pub const LINE: Setting = Setting::named("line");
pub const PITCH: Setting = Setting::named("pitch_deg");
pub const RECENTRE: Setting = Setting::named("recentre");
pub const SPEED: Setting = Setting::named("speed");

/// `choice` is what follows `ROLE=`.
pub fn column(role: Role, choice: impl Display) -> Setting {
    COLUMN.to(format_args!("{}={choice}", role.flag()))
}
