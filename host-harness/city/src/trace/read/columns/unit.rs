//! The units that a path's numbers may be in.

/// What a unit measures. Each is read into seconds, metres, degrees or metres a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Time,
    Length,
    Angle,
    Speed,
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    quantity: Quantity,
    pub label: &'static str,
    /// How files spell it. The first is what messages suggest.
    spellings: &'static str,
    scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Times(f64),
    /// Dividing keeps 900000000 at exactly 90 degrees.
    Over(f64),
    DegreesAndMinutes,
}

use Quantity::{Angle, Length, Speed, Time};
use Scale::{Over, Times};

const fn unit(
    quantity: Quantity,
    label: &'static str,
    spellings: &'static str,
    scale: Scale,
) -> Unit {
    Unit { quantity, label, spellings, scale }
}

pub const SECONDS: Unit = unit(Time, "seconds", "s sec secs second seconds", Times(1.0));
pub const MILLISECONDS: Unit =
    unit(Time, "milliseconds", "ms msec millis millisecond milliseconds", Times(1e-3));
pub const MICROSECONDS: Unit =
    unit(Time, "microseconds", "us usec micros microsecond microseconds", Times(1e-6));
pub const NANOSECONDS: Unit =
    unit(Time, "nanoseconds", "ns nsec nanos nanosecond nanoseconds", Times(1e-9));
pub const MINUTES: Unit = unit(Time, "minutes", "min mins minutes", Times(60.0));
pub const HOURS: Unit = unit(Time, "hours", "hours hrs hr", Times(3600.0));
pub const DAYS: Unit = unit(Time, "days", "days", Times(86_400.0));
/// A clock's digits with nothing between them, which are read as a timestamp.
pub const CLOCK_DIGITS: Unit = unit(Time, "clock digits", "hhmmss", Times(1.0));
pub const METRES: Unit = unit(Length, "metres", "m meter meters metre metres", Times(1.0));
pub const MILLIMETRES: Unit = unit(Length, "millimetres", "mm millimeters millimetres", Over(1e3));
pub const CENTIMETRES: Unit = unit(Length, "centimetres", "cm centimeters centimetres", Over(1e2));
pub const FEET: Unit = unit(Length, "feet", "ft feet foot", Times(0.3048));
pub const DEGREES: Unit = unit(Angle, "degrees", "deg degs degree degrees", Times(1.0));
pub const RADIANS: Unit = unit(Angle, "radians", "rad radian radians", Times(1_f64.to_degrees()));
pub const CENTIDEGREES: Unit =
    unit(Angle, "hundredths of a degree", "cdeg centidegrees", Over(1e2));
pub const DECIDEGREES: Unit = unit(Angle, "tenths of a degree", "ddeg decidegrees", Over(10.0));
pub const SEMICIRCLES: Unit =
    unit(Angle, "semicircles", "semicircles", Times(180.0 / (1_u64 << 31) as f64));
pub const DEGREES_E6: Unit = unit(Angle, "degrees × 10⁶", "e6 dege6 1e6", Over(1e6));
pub const DEGREES_E7: Unit = unit(Angle, "degrees × 10⁷", "e7 dege7 1e7", Over(1e7));
pub const DEGREES_MINUTES: Unit =
    unit(Angle, "degrees and minutes", "ddmm nmea", Scale::DegreesAndMinutes);

/// The first of each quantity is its default.
const UNITS: [Unit; 25] = [
    SECONDS,
    MILLISECONDS,
    MICROSECONDS,
    NANOSECONDS,
    MINUTES,
    HOURS,
    DAYS,
    CLOCK_DIGITS,
    METRES,
    FEET,
    MILLIMETRES,
    CENTIMETRES,
    unit(Length, "kilometres", "km kilometers kilometres", Times(1e3)),
    DEGREES,
    RADIANS,
    CENTIDEGREES,
    DECIDEGREES,
    DEGREES_E6,
    DEGREES_E7,
    SEMICIRCLES,
    DEGREES_MINUTES,
    unit(Speed, "m/s", "m/s mps ms", Times(1.0)),
    unit(Speed, "km/h", "km/h kmh kph kmph", Over(3.6)),
    unit(Speed, "mph", "mph", Times(0.44704)),
    unit(Speed, "knots", "kt kts kn knots", Times(1852.0 / 3600.0)),
];

impl Quantity {
    fn units(self) -> impl Iterator<Item = Unit> {
        UNITS.into_iter().filter(move |unit| unit.quantity == self)
    }

    pub fn default_unit(self) -> Unit {
        self.units().next().unwrap_or(unit(self, "", "", Times(1.0)))
    }

    pub fn unit(self, spelling: &str) -> Option<Unit> {
        let spelling = if spelling == "°" { "deg" } else { spelling };
        self.units()
            .find(|unit| unit.spellings.split(' ').any(|s| s.eq_ignore_ascii_case(spelling)))
    }

    /// "m, ft, mm".
    pub fn symbols(self) -> String {
        self.units().map(Unit::symbol).collect::<Vec<_>>().join(", ")
    }
}

impl Unit {
    pub fn all_spellings() -> impl Iterator<Item = &'static str> {
        UNITS.into_iter().flat_map(|unit| unit.spellings.split(' '))
    }

    pub fn symbol(self) -> &'static str {
        self.spellings.split(' ').next().unwrap_or_default()
    }

    pub fn convert(self, value: f64) -> f64 {
        match self.scale {
            Times(factor) => value * factor,
            Over(divisor) => value / divisor,
            Scale::DegreesAndMinutes => (value / 100.0).trunc() + value % 100.0 / 60.0,
        }
    }
}
