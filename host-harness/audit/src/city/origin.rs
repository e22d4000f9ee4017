//! The place on the Earth from which a city is measured.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::InvalidCity;

const WGS84_RADIUS_M: f64 = 6_378_137.0;
const WGS84_FLATTENING: f64 = 1.0 / 298.257_223_563;

/// A WGS84 position, and the east/south plane that touches the ellipsoid there.
///
/// It parses from `LAT,LON` and serialises as `[latitude, longitude]`. It computes with `libm`, so
/// a file gives the same tables on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 2]", into = "[f64; 2]")]
pub struct Origin {
    latitude_deg: f64,
    longitude_deg: f64,
    sin_cos_latitude: (f64, f64),
    meridian_m: (f64, f64),
}

impl Origin {
    /// # Errors
    /// Unless the latitude is within ±90° and the longitude within ±180°.
    pub fn new(latitude_deg: f64, longitude_deg: f64) -> Result<Self, InvalidCity> {
        if !(latitude_deg.abs() <= 90.0 && longitude_deg.abs() <= 180.0) {
            return Err(InvalidCity(format!(
                "{latitude_deg},{longitude_deg} is not a latitude (-90 to 90) and then a longitude \
                 (-180 to 180)"
            )));
        }
        Ok(Self {
            latitude_deg,
            longitude_deg,
            sin_cos_latitude: libm::sincos(latitude_deg.to_radians()),
            meridian_m: on_meridian(latitude_deg),
        })
    }

    /// Degrees north.
    pub fn latitude_deg(&self) -> f64 {
        self.latitude_deg
    }

    /// Degrees east.
    pub fn longitude_deg(&self) -> f64 {
        self.longitude_deg
    }

    /// Metres east and south of a point at ellipsoid height 0.
    ///
    /// The far side of the Earth projects onto the near side: see [`distance_m`](Self::distance_m).
    pub fn project(&self, latitude_deg: f64, longitude_deg: f64) -> [f64; 2] {
        let [outward, east, polar] = self.offset(latitude_deg, longitude_deg);
        let (sin, cos) = self.sin_cos_latitude;
        [east, sin * outward - cos * polar]
    }

    /// The straight-line distance to a point at ellipsoid height 0.
    pub fn distance_m(&self, latitude_deg: f64, longitude_deg: f64) -> f64 {
        self.offset(latitude_deg, longitude_deg).iter().map(|m| m * m).sum::<f64>().sqrt()
    }

    /// From the origin to a point: away from the Earth's axis, east, and along the axis.
    fn offset(&self, latitude_deg: f64, longitude_deg: f64) -> [f64; 3] {
        let (from_axis, polar) = on_meridian(latitude_deg);
        let (sin, cos) = libm::sincos((longitude_deg - self.longitude_deg).to_radians());
        [from_axis * cos - self.meridian_m.0, from_axis * sin, polar - self.meridian_m.1]
    }
}

/// A parallel's distance from the Earth's axis, and from the equator's plane.
fn on_meridian(latitude_deg: f64) -> (f64, f64) {
    let eccentricity_squared = WGS84_FLATTENING * (2.0 - WGS84_FLATTENING);
    let (sin, cos) = libm::sincos(latitude_deg.to_radians());
    let normal_m = WGS84_RADIUS_M / (1.0 - eccentricity_squared * sin * sin).sqrt();
    (normal_m * cos, normal_m * (1.0 - eccentricity_squared) * sin)
}

impl FromStr for Origin {
    type Err = InvalidCity;

    fn from_str(text: &str) -> Result<Self, InvalidCity> {
        let degrees = |part: &str| part.trim().parse::<f64>().ok();
        match text.split_once(',').and_then(|(lat, lon)| degrees(lat).zip(degrees(lon))) {
            Some((latitude_deg, longitude_deg)) => Self::new(latitude_deg, longitude_deg),
            None => Err(InvalidCity("expected LAT,LON in degrees, as in 35.659,139.701".into())),
        }
    }
}

impl TryFrom<[f64; 2]> for Origin {
    type Error = InvalidCity;

    fn try_from([latitude_deg, longitude_deg]: [f64; 2]) -> Result<Self, InvalidCity> {
        Self::new(latitude_deg, longitude_deg)
    }
}

impl From<Origin> for [f64; 2] {
    fn from(origin: Origin) -> Self {
        [origin.latitude_deg, origin.longitude_deg]
    }
}
