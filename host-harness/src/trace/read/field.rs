//! The names of a pose's values, which CSV columns and JSON members share.

use super::route::{Frame, Waypoint};
use crate::input::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Time,
    Date,
    X,
    Y,
    Z,
    Longitude,
    Latitude,
    Elevation,
    Heading,
    Pitch,
    Line,
}

/// Where a file has two names for one field, the earlier here wins.
const NAMES: [(Field, &str); 11] = [
    (Field::Time, "time t seconds timestamp datetime utc gpstime elapsed elapsedtime"),
    (Field::Date, "date"),
    (Field::X, "x camx posx"),
    (Field::Y, "y camy posy height agl heightaboveground heightabovetakeoff"),
    (Field::Z, "z camz posz"),
    (Field::Longitude, "longitude lon lng long gpslongitude shapeptlon"),
    (Field::Latitude, "latitude lat gpslatitude shapeptlat"),
    (Field::Elevation, "elevation ele elev altitude alt gpsaltitude"),
    (Field::Heading, "heading compassheading bearing course azimuth"),
    (Field::Pitch, "pitch"),
    (Field::Line, "segment trksegid tracksegid trackid trackfid shapeid"),
];
const FOOT_M: f64 = 0.3048;

impl Field {
    /// What a value in `unit` must be multiplied by, if that is a unit of this field.
    fn scale(self, unit: &str) -> Option<f64> {
        use Field::*;
        match (self, unit) {
            (_, "") | (Date | Line, _) => Some(1.0),
            (Time, "s" | "sec" | "second" | "seconds" | "utc" | "gmt" | "local") => Some(1.0),
            (Time, "ms" | "millis" | "millisecond" | "milliseconds") => Some(1e-3),
            (Time, "us" | "µs") => Some(1e-6),
            (Time, "ns") => Some(1e-9),
            (Time, "min") => Some(60.0),
            (X | Y | Z | Elevation, "m" | "meter" | "meters" | "metre" | "metres") => Some(1.0),
            (X | Y | Z | Elevation, "ft" | "feet") => Some(FOOT_M),
            (Longitude | Latitude | Heading | Pitch, "deg" | "degree" | "degrees" | "°") => {
                Some(1.0)
            }
            (Longitude | Latitude | Heading | Pitch, "rad" | "radians") => Some(1_f64.to_degrees()),
            _ => None,
        }
    }
}

/// Where each field is among a list of names, and the scale of its unit.
#[derive(Debug, Default)]
pub struct Layout {
    found: [Option<(usize, f64)>; NAMES.len()],
    /// What makes these names unusable, though they may be meant as a header.
    pub fault: Option<String>,
}

impl Layout {
    /// Letter case and punctuation do not matter, and a unit may follow: `Altitude (ft)`, `time_ms`.
    pub fn of(names: &[impl AsRef<str>]) -> Self {
        let letters = |text: &str| -> String {
            text.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '°', "")
        };
        let split = |name: &str| {
            let (name, unit) = name.split_once(['(', '[']).unwrap_or((name, ""));
            (letters(name), letters(unit))
        };
        let parts: Vec<(String, String)> = names.iter().map(|name| split(name.as_ref())).collect();

        let mut layout = Self::default();
        for (field, aliases) in NAMES {
            for alias in aliases.split(' ') {
                let mut matches = parts.iter().enumerate().filter_map(|(index, (name, unit))| {
                    match name.strip_prefix(alias)? {
                        "" => Some((index, field.scale(unit))),
                        // `x_m` has a unit, but `xm` is another name. So is `segment_length`.
                        _ if alias.len() == 1 && !names[index].as_ref().contains('_') => None,
                        _ if matches!(field, Field::Date | Field::Line) => None,
                        suffix => Some((index, Some(field.scale(suffix)?))),
                    }
                });
                let Some((index, scale)) = matches.next() else { continue };
                let name = quoted(names[index].as_ref());
                if scale.is_none() {
                    layout.fault = Some(format!("the unit of {name} is unknown"));
                } else if matches.any(|(other, _)| parts[other] == parts[index]) {
                    layout.fault = Some(format!("{name} is there twice"));
                }
                layout.found[field as usize] = Some((index, scale.unwrap_or(1.0)));
                break;
            }
        }
        layout
    }

    pub fn index(&self, field: Field) -> Option<usize> {
        self.found[field as usize].map(|(index, _)| index)
    }

    pub fn scale(&self, field: Field) -> f64 {
        self.found[field as usize].map_or(1.0, |(_, scale)| scale)
    }

    /// The frame and the two fields that give a position, if there are any.
    pub fn position(&self) -> Option<(Frame, [Field; 2])> {
        [
            (Frame::Geographic, [Field::Longitude, Field::Latitude]),
            (Frame::Local, [Field::X, Field::Z]),
        ]
        .into_iter()
        .find(|(_, fields)| fields.iter().all(|&field| self.index(field).is_some()))
    }

    /// A point at `at` with its height and direction, from the `number` at each index.
    pub fn waypoint<E>(
        &self,
        frame: Frame,
        at: [f64; 2],
        number: impl Fn(usize) -> Result<Option<f64>, E>,
    ) -> Result<Waypoint, E> {
        let value = |field: Field| self.value(field, &number);
        // Beside latitude and longitude, an x and a y are the same again or an accelerometer's.
        let has_y = self.index(Field::Y).is_some()
            && (frame == Frame::Local || self.index(Field::X).is_none());
        let (y, elevation_m) = match frame {
            _ if has_y => (value(Field::Y)?, None),
            Frame::Local => (value(Field::Elevation)?, None),
            Frame::Geographic => (None, value(Field::Elevation)?),
        };
        let (heading_deg, pitch_deg) = (value(Field::Heading)?, value(Field::Pitch)?);
        Ok(Waypoint { frame, at, y, elevation_m, heading_deg, pitch_deg, ..Waypoint::default() })
    }

    /// A field in metres, seconds or degrees.
    pub fn value<E>(
        &self,
        field: Field,
        number: impl Fn(usize) -> Result<Option<f64>, E>,
    ) -> Result<Option<f64>, E> {
        let value = self.index(field).map(number).transpose()?.flatten();
        Ok(value.map(|value| value * self.scale(field)))
    }
}
