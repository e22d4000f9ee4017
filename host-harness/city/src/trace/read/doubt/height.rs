//! Questions about heights.

use super::reading::{Reading, which_unit};
use crate::input::Question;
use crate::input::words::count;
use crate::trace::read::columns::name::{Trust, has_word};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::{Basis, Source};
use crate::trace::read::columns::unit;
use crate::trace::read::place::{DROPOUT_M, EYE_HEIGHT_M};
use crate::trace::read::route::Extent;
use crate::trace::read::settings::GROUND;
use crate::trace::read::wording::rounded;

/// A height above the ground comes at least this low when its vehicle takes off or lands.
const NEAR_GROUND_M: f64 = 10.0;
/// In metres a second, for a drone.
const FASTEST_CLIMB: f64 = 10.0;

pub fn datum(reading: &Reading<'_>) -> Option<Question> {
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
            format!("may be above the ground or above sea level, by {}", mode.quoted())
        }
        _ if !source.name.is_bare() => return None,
        (Role::Height, Some(mode)) => {
            format!("may be above the ground or above sea level, by {}", mode.quoted())
        }
        (Role::Height | Role::Y, None) if is_aloft => {
            format!("never comes below {} m", rounded(lowest_m))
        }
        (Role::Elevation, None) if is_aloft && (is_filmed || is_planned(reading, source)) => {
            "looks like a flight's, and does not say what it is above".into()
        }
        _ => return None,
    };
    let question = Question::new(format!("{} {cause}", source.quoted()))
        .answer("it is above the ground", [source.read_as(Role::Height)])
        .answer("it is above sea level, and touches the ground", [source.read_as(Role::Elevation)])
        .answer("it is above sea level, and the ground is M metres up", [GROUND.to("M")]);
    Some(question)
}

/// A measured altitude wavers, but a planned one is round and has no times.
fn is_planned(reading: &Reading<'_>, Source { values, .. }: &Source) -> bool {
    let is_round = !values.vary() || (values.min % 5.0 == 0.0 && values.max % 5.0 == 0.0);
    reading.layout.get(Role::Time).is_none() && values.readable > 1 && values.are_whole && is_round
}

/// A receiver writes 0 until it knows its elevation, and the lowest is taken for the ground.
pub fn dropout(reading: &Reading<'_>) -> Option<Question> {
    let source = reading.vertical().filter(|_| reading.options.ground_m.is_none())?;
    let is_timed = reading.layout.get(Role::Time).is_some();
    let (point, other_m) = reading.steps().find_map(|(point, from, to)| {
        let (from_m, to_m) = (from.elevation_m?, to.elevation_m?);
        let (low_m, high_m) = (from_m.min(to_m), from_m.max(to_m));
        let climb = high_m / (to.time_s? - from.time_s?).abs();
        let is_sudden = high_m > 100.0 || (is_timed && climb > FASTEST_CLIMB);
        (low_m == 0.0 && is_sudden).then_some((point, high_m))
    })?;
    let known = reading.route.points.iter().filter_map(|point| point.elevation_m);
    let lowest_m = known.filter(|&m| m != 0.0).fold(other_m, f64::min);
    let ground = |lowest_m: f64| [GROUND.to((lowest_m - EYE_HEIGHT_M).floor())];
    let (title, other, point) = (source.quoted(), rounded(other_m), count(point));
    // A take-off passes through the heights in between.
    (lowest_m - EYE_HEIGHT_M > DROPOUT_M + 1.0 && lowest_m > other_m / 2.0).then(|| {
        Question::new(format!("{title} leaps between 0 and {other} m at point {point}"))
            .answer("0 means unknown, and the path touches the ground", ground(lowest_m))
            .answer("0 is true", ground(0.0))
    })
}

pub fn unit(reading: &Reading<'_>) -> Option<Question> {
    let source = reading.vertical().filter(|source| source.basis == Basis::Assumed)?;
    let Extent { duration_s, heights_m: [low, high], .. } = reading.extent;
    let is_timed = reading.layout.get(Role::Time).is_some();
    let speed = reading.extent.speed().filter(|_| is_timed).unwrap_or(0.0);
    let climb = if is_timed && duration_s > 0.0 { (high - low) / duration_s } else { 0.0 };
    let has_title = |words| reading.titles().any(|title| has_word(title, words));
    let (cause, unit) = match () {
        _ if !reading.layout.is_geographic => return None,
        _ if reading.has_scaled_degrees()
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
    let finding = format!("{} names no unit, and {cause}", source.quoted());
    Some(which_unit(finding, &[source], &[unit, unit::METRES]))
}
