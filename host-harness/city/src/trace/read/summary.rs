//! Saying what was read, so that a wrong column or unit can be seen at a glance.

use super::columns::layout::Layout;
use super::columns::role::Role;
use super::columns::source::{Basis, Source};
use super::columns::unit::CLOCK_DIGITS;
use super::route::Route;
use super::settings::COLUMN;
use super::wording::{duration, rounded};
use crate::input::words::{metres, plural, quoted_list};

pub fn of(route: &Route) -> Vec<String> {
    use Role::*;
    if route.layout.used.is_empty() {
        return Vec::new();
    }
    let roles =
        [Time, Date, Speed, Latitude, Longitude, X, Y, Z, Height, Elevation, Heading, Pitch];
    let needs_date = |time: &Source| time.values.are_times_of_day || time.unit == CLOCK_DIGITS;
    let is_read = |role: &Role| *role != Date || route.layout.get(Time).is_some_and(needs_date);
    let sources = roles.into_iter().filter(is_read).filter_map(|role| route.layout.get(role));
    let columns: Vec<String> = sources.map(column).collect();

    let extent = route.extent();
    let heights = match extent.heights_m.map(rounded) {
        [low, high] if low == high => format!("y = {low} m"),
        [low, high] => format!("y from {low} to {high} m"),
    };
    let course = format!(
        "{} over {} in {}{}, with {heights}",
        plural(route.points.len(), "point"),
        metres(extent.distance_m),
        duration(extent.duration_s),
        extent.speed().map_or(String::new(), |speed| format!(" at {} m/s", rounded(speed))),
    );
    let read = format!("read {}", columns.join(", "));
    [read, course].into_iter().chain(unrecognised(&route.layout)).collect()
}

/// What was derived may be in a column whose name we do not know, as in another language.
fn unrecognised(layout: &Layout) -> Option<String> {
    let titles = &layout.unrecognised;
    let is_whole = layout.vertical().and(layout.get(Role::Time)).and(layout.get(Role::Heading));
    (is_whole.is_none() && !titles.is_empty())
        .then(|| format!("found no role for {}; {COLUMN} gives one", quoted_list(titles.iter(), 8)))
}

fn column(source: &Source) -> String {
    let (role, title, mut unit) = (source.role(), source.quoted(), source.unit.label);
    if role == Role::Date {
        return format!("date from {title}");
    }
    if source.values.are_timestamps && source.unit != CLOCK_DIGITS {
        unit = "timestamps";
    }
    let direction = match (role, source.name.is_negated) {
        (Role::X, false) => " east",
        (Role::X, true) => " west",
        (Role::Y, false) => " up",
        (Role::Y, true) => " down",
        (Role::Z, false) => " south",
        (Role::Z, true) => " north",
        (Role::Heading, true) => " anticlockwise",
        (_, true) => ", negated",
        (Role::Height, _) => " above the ground",
        (Role::Elevation, _) => " above sea level",
        _ => "",
    };
    let origin = match source.offset {
        0.0 => String::new(),
        offset => format!(" from {offset}°"),
    };
    let hemisphere = if source.hemispheres.is_some() { ", by hemisphere" } else { "" };
    let guessed = if source.basis == Basis::Guessed { ", from its size" } else { "" };
    let unknown = match source.values.placeholder_count {
        0 => String::new(),
        count => format!(", {} for unknown", plural(count, "placeholder")),
    };
    format!(
        "{} from {title} ({unit}{direction}{origin}{hemisphere}{guessed}{unknown})",
        role.flag()
    )
}
