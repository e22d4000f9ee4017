//! Doubts about times.

use super::reading::Reading;
use crate::input::words::count;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::Basis;
use crate::trace::read::columns::unit::{self, Unit};
use crate::trace::read::guess::{AIRLINER_SPEED, TOP_SPEED, UNIX_SECONDS, WEEK_S};
use crate::trace::read::route::Extent;
use crate::trace::read::wording::{duration, rounded};

pub fn pace(reading: &Reading<'_>) -> Option<String> {
    let time = reading.layout.get(Role::Time)?;
    let Extent { duration_s, distance_m, .. } = reading.extent;
    let speed = reading.extent.speed().unwrap_or(0.0);
    let is_assumed = time.basis == Basis::Assumed;
    let crawls = speed < 0.25
        && duration_s > 600.0
        && distance_m > 0.0
        && !UNIX_SECONDS.contains(&time.values.min);
    let is_slow = duration_s > WEEK_S || (is_assumed && crawls);
    // A path written for this program may rush through the city on purpose.
    let is_ours = !reading.layout.is_geographic && reading.layout.frame.is_none();
    let top_speed = if is_ours { TOP_SPEED * 5.0 } else { AIRLINER_SPEED };
    let is_instant = duration_s < 0.005 && (duration_s > 0.0 || distance_m > 1.0);
    if !(is_slow || is_instant || speed > top_speed) {
        return None;
    }

    let units = match is_slow {
        true => [unit::MILLISECONDS, unit::MICROSECONDS, unit::NANOSECONDS],
        false => [unit::MINUTES, unit::HOURS, unit::DAYS],
    };
    let is_sensible = |unit: &Unit| (0.25..250.0).contains(&(speed / unit.convert(1.0)));
    let unit = units.into_iter().find(is_sensible).unwrap_or(units[if is_slow { 0 } else { 2 }]);
    let advice = match is_assumed && duration_s > 0.0 {
        true => format!(
            "if it is {}, which gives {}, add {}",
            unit.label,
            duration(unit.convert(duration_s)),
            time.flag(Role::Time, Some(unit))
        ),
        false => "--column time=NAME:UNIT reads other times, and --speed ignores them".into(),
    };
    let could_be_small = !is_slow && !is_instant && reading.assumed(Role::X).is_some();
    let lengths = if could_be_small {
        ". For centimetres, add --column x=:cm, and y and z alike"
    } else {
        ""
    };
    let as_read = if is_assumed { ", read as seconds," } else { "" };
    Some(format!(
        "by {}{as_read} the path takes {} to cover {} m; {advice}{lengths}",
        time.quoted(),
        duration(duration_s),
        rounded(distance_m),
    ))
}

pub fn runs_backwards(reading: &Reading<'_>) -> Option<String> {
    let time = reading.layout.get(Role::Time)?;
    let (point, ..) = reading.steps().find(|(_, from, to)| to.time_s < from.time_s)?;
    Some(format!(
        "time runs backwards at point {}, and the points are played in the file's order; {} sorts \
         them by {}",
        count(point),
        time.flag(Role::Order, None),
        time.quoted()
    ))
}
