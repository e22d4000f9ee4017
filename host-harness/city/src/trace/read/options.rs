//! The options that shape a path.

use super::columns::flags::{ColumnChoice, Frame};
use super::settings::{ALTITUDE, FPS, GROUND, PITCH, SPEED};

/// How to fit a path to a city. Each field overrides what the path itself says.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Keep only this track segment, route or line, counted from 1.
    pub line: Option<usize>,
    /// Move the path's middle to the city's.
    pub recentre: bool,
    /// Time it by this speed, in metres a second.
    pub speed: Option<f64>,
    /// Hold the camera this far above the ground.
    pub altitude_m: Option<f64>,
    /// The elevation of the city's y = 0, for a path that has elevations.
    pub ground_m: Option<f64>,
    /// Look this far up from level.
    pub pitch_deg: Option<f64>,
    /// Resample to this many poses a second.
    pub fps: Option<f64>,
    /// Which columns of a file to read, and in what units.
    pub columns: Vec<ColumnChoice>,
    /// Where a file's x, y and z point.
    pub frame: Option<Frame>,
}

impl Options {
    pub(super) fn check(&self) -> Result<(), String> {
        let limits = [
            (SPEED, self.speed, 1e-3, 1e6),
            (FPS, self.fps, 1e-6, 1e6),
            (ALTITUDE, self.altitude_m, -1e6, 1e6),
            (GROUND, self.ground_m, -1e6, 1e6),
            (PITCH, self.pitch_deg, -90.0, 90.0),
        ];
        for (setting, value, least, most) in limits {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                return Err(format!("{setting} {value} is not from {least} to {most}"));
            }
        }
        Ok(())
    }
}
