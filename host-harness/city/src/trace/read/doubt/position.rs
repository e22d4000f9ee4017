//! Doubts about where the points are.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::reading::Reading;
use crate::input::words::{count, metres, quoted};
use crate::trace::read::columns::name::{Trust, has_word};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::{Basis, Source};
use crate::trace::read::columns::unit;
use crate::trace::read::guess::AIRLINER_SPEED;
use crate::trace::read::wording::{duration, rounded};

const HIGHEST_FLIGHT_M: f64 = 20_000.0;

pub fn recentred_unasked(reading: &Reading<'_>) -> Option<String> {
    (reading.layout.is_geographic && !reading.options.recentre && reading.city.origin().is_none())
        .then(|| {
            "the synthetic city has no place on the Earth, so the path is re-centred on it".into()
        })
}

pub fn degrees(reading: &Reading<'_>) -> Option<String> {
    let (lat, lon) = (reading.layout.get(Role::Latitude)?, reading.layout.get(Role::Longitude)?);
    let flags =
        |unit| format!("{} {}", lat.flag(lat.role(), Some(unit)), lon.flag(lon.role(), Some(unit)));
    let titles = format!("{} and {}", lat.quoted(), lon.quoted());
    if lat.basis == Basis::Guessed {
        let [north, east] = [lat, lon].map(|s| rounded(s.range()[1]));
        return Some(format!(
            "{titles} are too large for degrees, so they are read as {}, which gives {north}° \
             and {east}°; {} confirms that, or gives another unit, such as e6 or semicircles",
            lat.unit.label,
            flags(lat.unit)
        ));
    }
    // Taken as degrees, every place in radians is in the Gulf of Guinea.
    let size = lat.values.largest_size();
    let fits = (0.05..=FRAC_PI_2).contains(&size) && lon.values.largest_size() <= TAU / 2.0;
    let is_there = reading.city.origin().is_some_and(|origin| origin.distance_m(0.0, 0.0) < 5e5);
    let is_round = format!("{size}").len() <= "0.1234".len();
    (lat.basis == Basis::Assumed && fits && !is_there && !is_round).then(|| {
        format!(
            "{titles} are read as degrees, which puts the path in the open sea; if they are \
             radians, add {}",
            flags(unit::RADIANS)
        )
    })
}

pub fn order_in_cell(reading: &Reading<'_>) -> Option<String> {
    let (lat, lon) = (reading.layout.get(Role::Latitude)?, reading.layout.get(Role::Longitude)?);
    let whole = lat.part_of.as_ref().filter(|_| lat.name.trust == Trust::Words)?;
    Some(format!(
        "{} is read with its {} first; {} {} confirms that, and the reverse swaps them",
        quoted(whole),
        if lat.column < lon.column { "latitude" } else { "longitude" },
        lat.flag(Role::Latitude, None),
        lon.flag(Role::Longitude, None),
    ))
}

/// The columns x, y and z, where nothing but their letters says where they point.
fn lettered_axes<'a>(reading: &'a Reading<'_>) -> Option<[&'a Source; 3]> {
    let [x, y, z] = [Role::X, Role::Y, Role::Z].map(|role| {
        reading.layout.get(role).filter(|s| s.name.trust == Trust::Words && s.name.is_lettered())
    });
    reading.layout.frame.is_none().then_some([x?, y?, z?])
}

/// GIS programs export longitude, latitude and elevation as X, Y and Z.
pub fn degrees_as_metres(reading: &Reading<'_>) -> Option<String> {
    let [x, y, z] = lettered_axes(reading)?;
    let fit = x.values.largest_size() <= 180.0 && y.values.largest_size() <= 90.0;
    let widest = x.span().max(y.span());
    (fit && widest > 0.0 && widest < 0.5).then(|| {
        format!(
            "{} and {} hardly change; if they are degrees, name them lon and lat, or add {} {} {}",
            x.quoted(),
            y.quoted(),
            x.flag(Role::Longitude, None),
            y.flag(Role::Latitude, None),
            z.flag(Role::Elevation, None),
        )
    })
}

/// Most programs but ours keep z vertical. Their y then wanders, or dips below the ground.
pub fn frame(reading: &Reading<'_>) -> Option<String> {
    let layout = reading.layout;
    let has_yaw = layout.get(Role::Heading).is_some_and(|heading| heading.name.phrase == "yaw");
    if layout.is_geographic && reading.options.frame.is_some() && !has_yaw {
        return Some("it is in latitude and longitude, so --frame changes nothing".into());
    }
    let [_, y, z] = lettered_axes(reading)?;
    let ground_m = reading.city.chunks().iter().map(|chunk| chunk.y_min).fold(0.0, f32::min);
    let ([y_min, y_max], [z_min, z_max]) = (y.range(), z.range());
    let z_size = z_max.max(-z_min);
    // A height keeps to one side of the ground.
    let z_could_be_height = (z_min > -2.0 || z_max < 2.0) && z_size < HIGHEST_FLIGHT_M;
    let z_leaves_ground = (2.0..500.0).contains(&z_size);
    let is_from_elsewhere = !y.name.is_exact()
        || reading.titles().any(|t| has_word(t, "yaw roll rot rotation orientation q qw vz"));
    let cause = match () {
        _ if y_min < f64::from(ground_m) - 1.0 => "y goes below the ground",
        _ if y_min > HIGHEST_FLIGHT_M => {
            "y is higher than aircraft fly, as in Earth-centred or map coordinates"
        }
        _ if !z_could_be_height => return None,
        _ if y.span() > 5.0 + 2.0 * z.span() => "y varies much more than z",
        _ if z_leaves_ground && y_min <= 0.0 && z.span() < y.span() => "y touches the ground",
        _ if z_leaves_ground && y_max < 1.0 && (z_min == z_max || z_max < 2.0) => {
            "y never leaves the ground"
        }
        _ if is_from_elsewhere => "the names are another program's, and z could be a height",
        _ => return None,
    };
    Some(format!(
        "{} is read as up and {} as south, but {cause}; if z is vertical, add --frame {} or the \
         like, and if not, --frame east-up-south",
        y.quoted(),
        z.quoted(),
        if z_min + z_max < 0.0 { "north-east-down" } else { "east-north-up" },
    ))
}

/// A bad fix, a row cut short, or the rows of several vehicles. Where every step is too fast, the
/// times are the likelier cause.
pub fn jump(reading: &Reading<'_>) -> Option<String> {
    let (lat, lon) = (reading.layout.get(Role::Latitude)?, reading.layout.get(Role::Longitude)?);
    reading.layout.get(Role::Time)?;
    let moves = || {
        reading.steps().filter_map(|(point, from, to)| {
            let length_m = libm::hypot(to.at[0] - from.at[0], to.at[1] - from.at[1]);
            let time_s = (to.time_s? - from.time_s?).abs();
            Some((length_m > AIRLINER_SPEED * time_s.max(1.0), point, length_m, time_s))
        })
    };
    let (_, point, length_m, time_s) = moves().find(|&(is_jump, ..)| is_jump)?;
    let is_uneven = moves().any(|(is_jump, .., time_s)| !is_jump || time_s == 0.0);
    let has_sound_times = reading.extent.duration_s >= 1.0;
    (is_uneven && has_sound_times).then(|| {
        format!(
            "by {} and {} the camera jumps {} in {} at point {}; remove any bad fix, or if the \
             rows are of several vehicles, add --column line=NAME",
            lat.quoted(),
            lon.quoted(),
            metres(length_m),
            duration(time_s),
            count(point)
        )
    })
}
