//! Questions about which column has a role.

use super::reading::Reading;
use crate::input::{Question, quoted};
use crate::trace::read::columns::name::{Extra, Trust, has_word};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::Source;
use crate::trace::read::settings::column;

/// A column was read for `role`, but another may be the right one.
pub fn alternative(reading: &Reading<'_>, role: Role) -> Option<Question> {
    let used = reading.layout.get(role).filter(|used| !used.is_flagged())?;
    let is_open = match role {
        Role::Pitch => reading.options.pitch_deg.is_none(),
        _ if role.is_vertical() => reading.vertical().is_some(),
        _ => matches!(role, Role::Latitude | Role::X | Role::Heading),
    };
    let mut others = reading.layout.unused.iter().filter(|other| other.name.trust == Trust::Words);
    let (other, cause) = others.find_map(|other| Some((other, speaks_for(other, used)?)))?;
    let finding =
        format!("{} may be meant, and not {}, since {cause}", other.quoted(), used.quoted());
    is_open.then(|| {
        [other, used].iter().fold(Question::new(finding), |question, source| {
            let condition = format!("{} is right", source.quoted());
            question.answer(condition, [source.read_as(source.role())])
        })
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
            "the former is in degrees"
        }
        _ if !is_alike || unknown(other) > unknown(used) => return None,
        _ if role.is_position() && unknown(used) > 0 => "their names are as likely",
        _ if role == Role::Latitude && !used.values.vary() && other.values.vary() => {
            "only the former moves"
        }
        _ if role.is_position() => return None,
        _ if used.values.are_all_zero() && !is_level => "the latter is always 0",
        _ if used.values.readable * 2 < other.values.readable => "most points lack the latter",
        _ if are_elevations && spans_differ => "they rise and fall unlike each other",
        _ => return None,
    })
}

/// A column was not read, but looks like a derived role, or like the camera's beside the vehicle's.
pub fn unused(reading: &Reading<'_>, role: Role) -> Option<Question> {
    let is_aimed = reading.route.points.iter().all(|point| point.planes.is_some());
    let mut sources = reading.layout.unused.iter().filter(|source| source.role() == role);
    let source = sources.find(|source| is_missed(reading, source, is_aimed))?;
    let question = Question::new(format!("{} looks like the {}", source.quoted(), role.flag()));
    let has_quaternion = reading.titles().any(|title| {
        has_word(title, "qw quat quaternion")
            || (has_word(title, "w") && has_word(title, "q orientation rotation rot"))
    });
    let convert = |what: &str| {
        let names = [Role::Heading, Role::Pitch].map(|role| column(role, "NAME"));
        format!(
            "{what} is not read, so convert it to angles, and name them with {} {}",
            names[0], names[1]
        )
    };
    let remedy = match role {
        _ if source.name.trust == Trust::Unreadable => {
            "mend its cells, as not all can be read".into()
        }
        Role::Heading if has_quaternion && source.name.trust == Trust::Hint => {
            convert("a quaternion")
        }
        Role::Heading if has_word(&source.title, "forward fwd look lookat target") => {
            convert("a direction or a target")
        }
        Role::Order if source.name.trust != Trust::Hint => format!(
            "its numbers repeat or have gaps, so say where they start anew with {}",
            column(Role::Line, "NAME")
        ),
        Role::Speed => format!("{} {}", source.read_as(role), source.read_in(source.unit)),
        _ => source.read_as(role).to_string(),
    };
    let present = reading.layout.get(role).map_or(column(role, "none"), |used| used.read_as(role));
    let mut question = question.advise("it is", remedy);
    if role == Role::Heading && has_quaternion {
        let others = reading.layout.unrecognised.iter().filter(|title| !has_word(title, "x y z"));
        for title in others.filter(|title| !title.starts_with(['q', 'Q'])).take(3) {
            question = question.answer(format_args!("{} is", quoted(title)), [column(role, title)]);
        }
    }
    Some(question.answer("it is not", [present]))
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
            // A course is the way that the camera moves, and so what it faces anyway.
            Role::Heading => {
                lacks_angle
                    && !values.are_all_zero()
                    && !matches!(name.phrase, "course" | "bearing")
            }
            Role::Pitch => {
                lacks_angle && !values.are_all_zero() && reading.options.pitch_deg.is_none()
            }
            role if role.is_vertical() => {
                reading.layout.vertical().is_none() && reading.options.altitude_m.is_none()
            }
            _ => false,
        }
}
