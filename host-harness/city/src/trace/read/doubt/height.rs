//! Doubts about heights.

use super::reading::Reading;
use crate::input::words::count;
use crate::trace::read::columns::name::{Trust, has_word};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::{Basis, Source};
use crate::trace::read::columns::unit;
use crate::trace::read::route::Extent;
use crate::trace::read::wording::rounded;

/// A height above the ground comes at least this low when its vehicle takes off or lands.
const NEAR_GROUND_M: f64 = 10.0;

pub fn datum(reading: &Reading<'_>) -> Option<String> {
    let source = reading.vertical().filter(|source| !source.is_flagged())?;
    // Beside our own x and z, a height is y by another name.
    let is_on_a_map = reading.layout.get(Role::X).is_none_or(|x| !x.name.is_lettered())
        || reading.layout.frame.is_some();
    if !is_on_a_map || reading.options.ground_m.is_some() {
        return None;
    }
    let lowest_m = source.unit.convert(source.values.min);
    let is_aloft = source.values.readable > 0 && lowest_m > NEAR_GROUND_M;
    let looks_down = reading.layout.get(Role::Pitch).is_some_and(|pitch| pitch.values.max < -20.0);
    let is_filmed = looks_down || reading.layout.used.iter().any(|source| source.name.is_cameras());
    let cause = match (source.role(), reading.layout.altitude_mode()) {
        (Role::Elevation, Some(mode)) if source.name.trust == Trust::Format => {
            format!("though {} may say otherwise", mode.quoted())
        }
        _ if !source.name.is_bare() => return None,
        (Role::Height, Some(mode)) => format!("though {} may say otherwise", mode.quoted()),
        (Role::Height | Role::Y, None) if is_aloft => {
            format!("but never comes below {} m", rounded(lowest_m))
        }
        (Role::Elevation, None) if is_aloft && (is_filmed || is_planned(reading, source)) => {
            "so the camera comes down to the ground, but this looks like a flight".into()
        }
        _ => return None,
    };
    let [height, elevation] = [Role::Height, Role::Elevation].map(|role| source.flag(role, None));
    let datum = if source.role() == Role::Elevation { "sea level" } else { "the ground" };
    Some(format!(
        "{} is read as above {datum}, {cause}; {height} says that it is above the ground, and \
         {elevation} or --ground above sea level",
        source.quoted()
    ))
}

/// A measured altitude wavers, but a planned one is round and has no times.
fn is_planned(reading: &Reading<'_>, Source { values, .. }: &Source) -> bool {
    let is_round = !values.vary() || (values.min % 5.0 == 0.0 && values.max % 5.0 == 0.0);
    reading.layout.get(Role::Time).is_none() && values.readable > 1 && values.are_whole && is_round
}

/// A receiver writes 0 until it knows its elevation, and the lowest is taken for the ground.
pub fn dropout(reading: &Reading<'_>) -> Option<String> {
    let source = reading.vertical().filter(|_| reading.options.ground_m.is_none())?;
    let (point, other_m) = reading.steps().find_map(|(point, from, to)| {
        let (from_m, to_m) = (from.elevation_m?, to.elevation_m?);
        let (low_m, high_m) = (from_m.min(to_m), from_m.max(to_m));
        (low_m == 0.0 && high_m > 100.0).then_some((point, high_m))
    })?;
    Some(format!(
        "{} leaps between 0 and {} m at point {}; if 0 means unknown, the camera is that much too \
         high, and --ground gives the ground's true elevation",
        source.quoted(),
        rounded(other_m),
        count(point)
    ))
}

pub fn unit(reading: &Reading<'_>) -> Option<String> {
    let source = reading.vertical().filter(|source| source.basis == Basis::Assumed)?;
    let Extent { duration_s, heights_m: [low, high], .. } = reading.extent;
    let is_timed = reading.layout.get(Role::Time).is_some();
    let speed = reading.extent.speed().filter(|_| is_timed).unwrap_or(0.0);
    let climb = if is_timed && duration_s > 0.0 { (high - low) / duration_s } else { 0.0 };
    let has_title = |words| reading.titles().any(|title| has_word(title, words));
    let (cause, unit) = match () {
        _ if !reading.layout.is_geographic => return None,
        _ if reading.layout.get(Role::Latitude)?.unit == unit::DEGREES_E7
            && source.values.are_whole
            && source.values.max >= 1000.0 =>
        {
            ("the degrees beside it are scaled", unit::MILLIMETRES)
        }
        _ if source.values.max > 60_000.0 => ("it is higher than aircraft fly", unit::MILLIMETRES),
        _ if source.values.max > 9000.0
            || climb > 15.0
            || has_title("bank airspeed ias tas squawk callsign")
            || (speed > 30.0 && source.values.max > 500.0) =>
        {
            ("this looks like an aircraft's log", unit::FEET)
        }
        _ if has_title("ft feet kt kts knots mph") => ("other columns are not metric", unit::FEET),
        _ => return None,
    };
    Some(format!(
        "{} names no unit and is read as metres, but {cause}; if it is {}, add {}",
        source.quoted(),
        unit.label,
        source.flag(source.role(), Some(unit))
    ))
}
