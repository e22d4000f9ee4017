//! Doubts about headings and pitches.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::reading::Reading;
use crate::trace::read::columns::flags::Frame;
use crate::trace::read::columns::name::Trust;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::Source;
use crate::trace::read::columns::unit::{CENTIDEGREES, RADIANS};
use crate::trace::read::wording::rounded;

pub fn unit(reading: &Reading<'_>) -> Option<String> {
    let heading = reading.layout.get(Role::Heading).filter(|h| h.values.readable > 0)?;
    let could_be_radians = |source: &&Source, most: f64| {
        source.values.largest_size() <= most + 0.01 && !source.values.are_whole
    };
    let small_heading = reading.assumed(Role::Heading).filter(|h| could_be_radians(h, TAU));
    let small_pitch = reading.assumed(Role::Pitch).filter(|pitch| {
        could_be_radians(pitch, FRAC_PI_2) && (small_heading.is_some() || heading.unit == RADIANS)
    });
    if let Some(first) = small_heading.or(small_pitch) {
        let flags = [small_heading, small_pitch].into_iter().flatten();
        let flags: Vec<_> = flags.map(|s| s.flag(s.role(), Some(RADIANS))).collect();
        return Some(format!(
            "{} is read as degrees, but never passes {}; if it is radians, add {}",
            first.quoted(),
            rounded(first.values.largest_size()),
            flags.join(" ")
        ));
    }
    let large = reading.assumed(Role::Heading).filter(|h| h.values.largest_size() > 1080.0)?;
    Some(format!(
        "{} is read as degrees, but reaches {}; if it is {}, add {}",
        large.quoted(),
        rounded(large.values.largest_size()),
        CENTIDEGREES.label,
        large.flag(Role::Heading, Some(CENTIDEGREES))
    ))
}

pub fn heading(reading: &Reading<'_>) -> Option<String> {
    let layout = reading.layout;
    let heading = layout.get(Role::Heading).filter(|h| h.name.trust == Trust::Words)?;
    let (title, flag) = (heading.quoted(), heading.flag(Role::Heading, None));
    if heading.name.phrase == "yaw" && !layout.is_geographic && layout.frame.is_none() {
        return Some(format!(
            "{title} is read as clockwise from north, which programs differ on; {flag} confirms \
             that, --frame measures it from x, and --column heading=none ignores it"
        ));
    }
    // Receivers without a compass write 0.
    let start = reading.route.points[0].at;
    let strays = reading.route.points.iter().any(|point| (point.at[0] - start[0]).abs() > 10.0);
    (layout.is_geographic && heading.values.are_all_zero() && strays).then(|| {
        format!(
            "{title} is always 0, so the camera faces north wherever it goes; {flag} confirms \
             that, and --column heading=none turns it the way that it moves"
        )
    })
}

pub fn pitch(reading: &Reading<'_>) -> Option<String> {
    let layout = reading.layout;
    let pitch = layout.get(Role::Pitch).filter(|_| reading.options.pitch_deg.is_none());
    let pitch = pitch.filter(|pitch| pitch.name.trust == Trust::Words && !pitch.name.is_negated)?;
    let has_yaw = layout.get(Role::Heading).is_some_and(|heading| heading.name.phrase == "yaw");
    let cause = match () {
        _ if pitch.values.readable == 0 || pitch.values.are_all_zero() => return None,
        _ if has_yaw && layout.frame.is_some_and(Frame::pitches_down) => {
            "with z up, a turn about y lowers the nose"
        }
        _ if layout.is_geographic && pitch.range()[0] > 30.0 => {
            "then the camera always faces the sky"
        }
        _ => return None,
    };
    Some(format!(
        "{} is read as up from level, but {cause}; {} confirms that, and --column pitch=:-{} \
         counts it downwards",
        pitch.quoted(),
        pitch.flag(Role::Pitch, None),
        pitch.unit.symbol()
    ))
}
