//! Units that a file leaves unsaid, where only the size of its numbers tells them. The summary says so.

use std::ops::Range;

use super::columns::layout::Layout;
use super::columns::role::{DEGREES, Role};
use super::columns::source::{Basis, Source};
use super::columns::table::Table;
use super::columns::timestamp;
use super::columns::unit::{self, Unit};
use super::route::Route;

pub const WEEK_S: f64 = 7.0 * 86_400.0;
/// From 1998 to 2049.
pub const UNIX_SECONDS: Range<f64> = 9e8..2.5e9;
/// Over the ground, with the wind behind it.
pub const AIRLINER_SPEED: f64 = 400.0;
/// Nothing that films a city is faster.
pub const TOP_SPEED: f64 = 2000.0;

/// The guesses that need only the numbers themselves.
pub fn units(layout: &mut Layout, table: &Table) {
    let cells = |source: &Source| table.columns[source.column].cells();
    let has_date = layout.get(Role::Date).is_some();
    if let Some(time) = assumed(layout, Role::Time)
        && timestamp::are_digits(cells(time), has_date)
    {
        (time.unit, time.basis) = (unit::CLOCK_DIGITS, Basis::Stated);
    }
    let (Some(lon), Some(lat)) = (layout.get(Role::Longitude), layout.get(Role::Latitude)) else {
        return placeholders(layout);
    };
    let sizes = [lon, lat].map(|source| source.values.largest_size());
    let fits = |unit: Unit| unit.convert(sizes[0]) <= 180.0 && unit.convert(sizes[1]) <= 90.0;
    let has_hemispheres = lat.hemispheres.is_some() || lat.values.have_hemispheres;
    // Smaller whole numbers may be metres on some grid.
    let are_e7 = lon.values.are_whole && lat.values.are_whole && sizes[0].max(sizes[1]) > 2e7;
    let unit = match () {
        _ if fits(unit::DEGREES) || lon.basis == Basis::Stated || lat.basis == Basis::Stated => {
            None
        }
        _ if has_hemispheres && fits(unit::DEGREES_MINUTES) => Some(unit::DEGREES_MINUTES),
        _ => (are_e7 && fits(unit::DEGREES_E7)).then_some(unit::DEGREES_E7),
    };
    let is_degrees = |source: &&mut Source| DEGREES.contains(&source.role());
    if let Some(unit) = unit {
        layout.used.iter_mut().filter(is_degrees).for_each(|source| source.guess(unit));
    }
    placeholders(layout);
}

/// A heading of -1 or 511 means "unknown" only among others that keep from 0 to 360.
fn placeholders(layout: &mut Layout) {
    let is_geographic = layout.is_geographic;
    if let Some(Source { name, unit, values, .. }) = layout.get_mut(Role::Heading) {
        let is_course = matches!(name.phrase, "course" | "bearing");
        let hovers_at_north = (0.0..10.0).contains(&values.max);
        let is_compass = values.min >= 0.0 && unit.convert(values.max.max(0.0)) <= 360.0;
        if !(is_compass && (is_course || (is_geographic && !hovers_at_north))) {
            (values.placeholders, values.placeholder_count) = (&[], 0);
        }
    }
}

/// The unit of times whose size shows them to count from 1970: from the year 1973 to 5138.
pub fn unix_unit(route: &Route, first: f64) -> Option<(Unit, f64)> {
    route.layout.get(Role::Time).filter(|time| time.basis == Basis::Assumed)?;
    match first {
        // A worker accepts up to 1e12 seconds, so in the city's frame those stand.
        ..=1e12 if !route.layout.is_geographic => None,
        1e11..1e14 => Some((unit::MILLISECONDS, 1e3)),
        1e14..1e17 => Some((unit::MICROSECONDS, 1e6)),
        1e17..1e20 => Some((unit::NANOSECONDS, 1e9)),
        _ => None,
    }
}

/// The unit of times that are absurd as seconds, if the camera's speed points to one.
pub fn time_unit(route: &Route, first: f64) -> Option<Unit> {
    let time = route.layout.get(Role::Time).filter(|time| time.basis == Basis::Assumed)?;
    let extent = route.extent();
    let speed = extent.speed()?;
    let is_ours = !route.layout.is_geographic && time.title == "time";
    let is_unix = UNIX_SECONDS.contains(&first);
    // Spreadsheets count days from 1900, and astronomers from long before.
    if speed > TOP_SPEED && (2e4..3e6).contains(&first) {
        return Some(unit::DAYS);
    }
    let crawls = extent.duration_s > WEEK_S && (0.1..=50.0).contains(&(speed * 1e6));
    (crawls && !is_ours && !is_unix).then_some(unit::MICROSECONDS)
}

fn assumed(layout: &mut Layout, role: Role) -> Option<&mut Source> {
    layout.get_mut(role).filter(|source| source.basis == Basis::Assumed)
}
