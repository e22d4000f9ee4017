//! Questions about headings and pitches.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::reading::{Reading, which_unit};
use crate::input::{Question, Setting};
use crate::trace::read::columns::flags::Frame;
use crate::trace::read::columns::name::Trust;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::Source;
use crate::trace::read::columns::unit::{CENTIDEGREES, DECIDEGREES, DEGREES, RADIANS};
use crate::trace::read::settings::{FRAME, column};
use crate::trace::read::wording::rounded;

/// The heading and the pitch, where they are small enough to be radians.
fn could_be_radians<'a>(reading: &'a Reading<'_>) -> Vec<&'a Source> {
    let small = |role, most: f64| {
        let source = reading.assumed(role).filter(|source| source.values.readable > 0)?;
        (source.values.largest_size() <= most + 0.01 && !source.values.are_whole).then_some(source)
    };
    let heading = small(Role::Heading, TAU);
    let has_radians = reading.layout.get(Role::Heading).is_some_and(|h| h.unit == RADIANS);
    let pitch = small(Role::Pitch, FRAC_PI_2).filter(|_| heading.is_some() || has_radians);
    heading.into_iter().chain(pitch).collect()
}

pub fn unit(reading: &Reading<'_>) -> Option<Question> {
    let small = could_be_radians(reading);
    if let Some(first) = small.first() {
        let size = rounded(first.values.largest_size());
        let finding = format!("{} names no unit, and never passes {size}", first.quoted());
        return Some(which_unit(finding, &small, &[RADIANS, DEGREES]));
    }
    // A device that keeps its positions whole does the same with its headings.
    let most = if reading.has_scaled_degrees() { 360.0 } else { 1080.0 };
    let large = reading.assumed(Role::Heading).filter(|h| h.values.largest_size() > most)?;
    let size = rounded(large.values.largest_size());
    let finding = format!("{} names no unit, and reaches {size}", large.quoted());
    Some(which_unit(finding, &[large], &[CENTIDEGREES, DECIDEGREES, DEGREES]))
}

pub fn heading(reading: &Reading<'_>) -> Option<Question> {
    let layout = reading.layout;
    let heading = layout.get(Role::Heading).filter(|heading| !heading.is_flagged())?;
    let title = heading.quoted();
    let is_yaw = heading.name.phrase == "yaw" && !heading.name.is_negated;
    if is_yaw && !layout.is_geographic && layout.frame.is_none() {
        let question =
            Question::new(format!("{title} is a yaw, which programs measure differently"))
                .answer("it is clockwise from north", [heading.read_as(Role::Heading)])
                .answer("it is anticlockwise from north", [reversed(reading, heading)])
                .answer(
                    "z is up and it turns from x, the east, towards y",
                    [FRAME.to("east-north-up")],
                );
        return Some(question);
    }
    // Receivers without a compass write 0.
    let [x, z] = reading.route.points[0].at;
    let strays = reading.route.points.iter().any(|p| (p.at[0] - x).abs().max(p.at[1] - z) > 10.0);
    (layout.is_geographic && heading.values.are_all_zero() && strays).then(|| {
        Question::new(format!("{title} is always 0"))
            .answer("the camera faces the way that it moves", [column(Role::Heading, "none")])
            .answer("it faces north wherever it goes", [heading.read_as(Role::Heading)])
    })
}

pub fn pitch(reading: &Reading<'_>) -> Option<Question> {
    let layout = reading.layout;
    let pitch = layout.get(Role::Pitch).filter(|_| reading.options.pitch_deg.is_none());
    let pitch = pitch.filter(|pitch| pitch.name.trust == Trust::Words && !pitch.name.is_negated)?;
    let has_yaw = layout.get(Role::Heading).is_some_and(|heading| heading.name.phrase == "yaw");
    let in_radians = could_be_radians(reading).iter().any(|source| source.role() == Role::Pitch);
    let least_deg = if in_radians { pitch.values.min.to_degrees() } else { pitch.range()[0] };
    let finding = match () {
        _ if pitch.values.readable == 0 || pitch.values.are_all_zero() => return None,
        _ if has_yaw && layout.frame.is_some_and(Frame::pitches_down) => {
            "may count downwards, since with z up a turn about y lowers the nose"
        }
        _ if least_deg > 30.0 => "would have the camera face the sky all the way",
        _ => return None,
    };
    let question = Question::new(format!("{} {finding}", pitch.quoted()))
        .answer("it counts down from level", [reversed(reading, pitch)])
        .answer("it counts up from level", [pitch.read_as(Role::Pitch)]);
    Some(question)
}

/// Turns an angle round. Where its unit is open too, this leaves that to the other answer.
fn reversed(reading: &Reading<'_>, source: &Source) -> Setting {
    let is_open = could_be_radians(reading).iter().any(|open| open.role() == source.role());
    column(source.role(), format_args!(":-{}", if is_open { "" } else { source.unit.symbol() }))
}
