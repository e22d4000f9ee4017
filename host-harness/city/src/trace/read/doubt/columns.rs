//! Doubts about which columns were read, and in what units.

use super::reading::Reading;
use crate::trace::read::columns::name::{Extra, Trust, has_word};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::{Basis, Source};

pub fn guessed_units(reading: &Reading<'_>) -> impl Iterator<Item = String> {
    let is_guessed = |s: &&Source| s.basis == Basis::Guessed && !s.role().is_position();
    reading.layout.used.iter().filter(is_guessed).map(|source| {
        format!(
            "{} makes no sense as {}, so it is read as {}; {} confirms that, or gives another unit",
            source.quoted(),
            source.role().quantity().default_unit().label,
            source.unit.label,
            source.flag(source.role(), Some(source.unit)),
        )
    })
}

/// Columns that were read where another of the same role may be the right one.
pub fn alternatives(reading: &Reading<'_>) -> impl Iterator<Item = String> {
    let layout = reading.layout;
    let is_open = |used: &&Source| match used.role() {
        _ if used.is_flagged() => false,
        Role::Pitch => reading.options.pitch_deg.is_none(),
        role if role.is_vertical() => reading.vertical().is_some(),
        role => matches!(role, Role::Latitude | Role::X | Role::Heading),
    };
    layout.used.iter().filter(is_open).filter_map(move |used| {
        let mut others = layout.unused.iter().filter(|other| other.name.trust == Trust::Words);
        let (other, cause) = others.find_map(|other| Some((other, speaks_for(other, used)?)))?;
        Some(format!(
            "{} is read and {} is not, though {cause}; {} confirms that, and {} reads the other",
            used.quoted(),
            other.quoted(),
            used.flag(used.role(), None),
            other.flag(other.role(), None),
        ))
    })
}

/// Why `other` may be a better column than `used`.
fn speaks_for(other: &Source, used: &Source) -> Option<&'static str> {
    let (role, unknown) = (used.role(), |source: &Source| source.name.count(Extra::Unknown));
    let is_alike = other.role() == role
        || (role.is_vertical() && matches!(other.role(), Role::Height | Role::Elevation));
    let differs = other.values.readable > 0 && other.range() != used.range();
    // A gimbal that is held level says 0, and means it.
    let is_level = role == Role::Pitch && used.name.is_cameras();
    let are_elevations = role == Role::Elevation && other.role() == role && other.name.is_exact();
    let spans_differ = (used.span() - other.span()).abs() > 10.0 + used.span().min(other.span());
    Some(match () {
        _ if !differs => return None,
        _ if role == Role::X && other.role() == Role::Latitude && other.values.vary() => {
            "that one is in degrees"
        }
        _ if !is_alike || unknown(other) > unknown(used) => return None,
        _ if role.is_position() && unknown(used) > 0 => "their names are as likely",
        _ if role == Role::Latitude && !used.values.vary() && other.values.vary() => {
            "only the other moves"
        }
        _ if role.is_position() => return None,
        _ if used.values.are_all_zero() && !is_level => "it is always 0",
        _ if used.values.readable * 2 < other.values.readable => "most points lack it",
        _ if are_elevations && spans_differ => "they rise and fall unlike each other",
        _ => return None,
    })
}

/// Columns that look like a derived role, or like the camera's where the vehicle's is used.
pub fn unused(reading: &Reading<'_>) -> impl Iterator<Item = String> {
    let is_aimed = reading.route.points.iter().all(|point| point.planes.is_some());
    let has_quaternion = reading.titles().any(|title| {
        has_word(title, "qw quat quaternion")
            || (has_word(title, "w") && has_word(title, "q orientation rotation rot"))
    });
    let mut told = Vec::new();
    let missed = reading.layout.unused.iter().filter(move |s| is_missed(reading, s, is_aimed));
    let firsts = missed.filter(move |source| {
        let is_first = !told.contains(&source.role());
        told.push(source.role());
        is_first
    });
    firsts.map(move |source| {
        let (title, role, advice) =
            (source.quoted(), source.role().flag(), advice(source, has_quaternion));
        format!(
            "{title} looks like the {role}, but is not used; {advice}, and --column {role}=none \
             leaves it so"
        )
    })
}

/// `is_aimed` says that every point has its own planes, and so needs no angles.
fn is_missed(reading: &Reading<'_>, source: &Source, is_aimed: bool) -> bool {
    let Source { name, values, .. } = source;
    let has = |role| reading.layout.get(role).is_some();
    let is_vehicles =
        |used: &Source| name.is_cameras() && !used.name.is_cameras() && !used.is_flagged();
    let lacks_angle = reading.layout.get(name.role).is_none_or(is_vehicles) && !is_aimed;
    let is_unreadable = name.trust == Trust::Unreadable && name.count(Extra::Unknown) == 0;
    let is_one_line = reading.extent.steps + 1 == reading.route.points.len();
    (values.readable > 0 || is_unreadable)
        && match name.role {
            Role::Time => !has(Role::Time) && (values.vary() || is_unreadable),
            Role::Line => !has(Role::Line) && values.vary() && is_one_line,
            Role::Speed => !has(Role::Time) && !has(Role::Speed) && values.max > 0.0,
            Role::Order => !has(Role::Time) && !has(Role::Order) && !values.never_fall,
            Role::Heading => lacks_angle && !values.are_all_zero(),
            Role::Pitch => {
                lacks_angle && !values.are_all_zero() && reading.options.pitch_deg.is_none()
            }
            role if role.is_vertical() => {
                reading.layout.vertical().is_none() && reading.options.altitude_m.is_none()
            }
            _ => false,
        }
}

fn advice(source: &Source, has_quaternion: bool) -> String {
    match source.role() {
        _ if source.name.trust == Trust::Unreadable => "not all its cells can be read".into(),
        Role::Heading if has_quaternion && source.name.trust == Trust::Hint => {
            "a quaternion is not read, so convert it to heading and pitch".into()
        }
        Role::Heading if has_word(&source.title, "forward fwd look lookat target") => {
            "a direction or a target is not read, so convert it to heading and pitch".into()
        }
        Role::Order if source.name.trust != Trust::Hint => {
            "its numbers repeat or have gaps; --column line=NAME says where they start anew".into()
        }
        Role::Speed => format!("{} reads it", source.flag(Role::Speed, Some(source.unit))),
        role => format!("{} reads it", source.flag(role, None)),
    }
}
