//! Questions about where the points are.

use super::reading::{Reading, which_unit};
use crate::input::Question;
use crate::input::words::{count, metres, quoted};
use crate::trace::read::columns::name::{Trust, has_word};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::{Basis, Source};
use crate::trace::read::columns::unit::{self, Unit};
use crate::trace::read::guess::{AIRLINER_SPEED, TOP_SPEED};
use crate::trace::read::settings::{FRAME, column};
use crate::trace::read::wording::{duration, rounded};

const HIGHEST_FLIGHT_M: f64 = 20_000.0;

pub fn degrees(reading: &Reading<'_>) -> Option<Question> {
    let (lat, lon) = (reading.layout.get(Role::Latitude)?, reading.layout.get(Role::Longitude)?);
    let ask = |finding: &str, units: &[Unit]| {
        which_unit(format!("{} and {} {finding}", lat.quoted(), lon.quoted()), &[lat, lon], units)
    };
    let fits = |unit: &Unit| {
        unit.convert(lat.values.largest_size()) <= 90.0
            && unit.convert(lon.values.largest_size()) <= 180.0
    };
    // Taken as degrees, every place in radians is in the Gulf of Guinea.
    let size = lat.values.largest_size();
    let is_round = format!("{size}").len() <= "0.1234".len();
    match lat.basis {
        _ if reading.lands_on_the_city() => None,
        Basis::Guessed if reading.has_scaled_degrees() => {
            let units = [unit::DEGREES_E7, unit::DEGREES_E6, unit::SEMICIRCLES].into_iter();
            Some(ask("are too large for degrees", &Vec::from_iter(units.filter(fits))))
        }
        Basis::Assumed if fits(&unit::RADIANS) && size >= 0.05 && !is_round => {
            Some(ask("would, as degrees, be in the open sea", &[unit::RADIANS, unit::DEGREES]))
        }
        _ => None,
    }
}

pub fn order_in_cell(reading: &Reading<'_>) -> Option<Question> {
    let (lat, lon) = (reading.layout.get(Role::Latitude)?, reading.layout.get(Role::Longitude)?);
    let whole = lat.part_of.as_ref().filter(|_| lat.name.trust == Trust::Words)?;
    let [first, second] = if lat.column < lon.column { [lat, lon] } else { [lon, lat] };
    let settings = |a: &Source, b: &Source| [a.read_as(Role::Latitude), b.read_as(Role::Longitude)];
    (lon.values.largest_size() <= 90.0 && !reading.lands_on_the_city()).then(|| {
        Question::new(format!("{} does not say which of its numbers is which", quoted(whole)))
            .answer("latitude comes first", settings(first, second))
            .answer("longitude comes first", settings(second, first))
    })
}

/// The columns x, y and z, where nothing but their letters says where they point.
fn lettered_axes<'a>(reading: &'a Reading<'_>) -> Option<[&'a Source; 3]> {
    let [x, y, z] = [Role::X, Role::Y, Role::Z].map(|role| {
        reading.layout.get(role).filter(|s| s.name.trust == Trust::Words && s.name.is_lettered())
    });
    reading.layout.frame.is_none().then_some([x?, y?, z?])
}

/// GIS programs export longitude, latitude and elevation as X, Y and Z.
pub fn degrees_as_metres(reading: &Reading<'_>) -> Option<Question> {
    let [x, y, z] = lettered_axes(reading)?;
    let fit = x.values.largest_size() <= 180.0 && y.values.largest_size() <= 90.0;
    let widest = x.span().max(y.span());
    (fit && widest > 0.0 && widest < 0.5).then(|| {
        let as_degrees =
            [x.read_as(Role::Longitude), y.read_as(Role::Latitude), z.read_as(Role::Elevation)];
        Question::new(format!("{} and {} hardly change", x.quoted(), y.quoted()))
            .answer("they are longitude and latitude", as_degrees)
            .answer("they are metres east and up", [FRAME.to("east-up-south")])
    })
}

/// Game engines count in centimetres, and a path of theirs would outrun an airliner.
pub fn centimetres(reading: &Reading<'_>) -> Option<Question> {
    let top_speed = if reading.layout.frame.is_some() { AIRLINER_SPEED } else { TOP_SPEED * 5.0 };
    let speed = reading.layout.get(Role::Time).and(reading.extent.speed())?;
    let axes =
        Vec::from_iter([Role::X, Role::Y, Role::Z].into_iter().filter_map(|r| reading.assumed(r)));
    let finding = format!("in metres, the camera moves at {} m/s", rounded(speed));
    (speed > top_speed && reading.assumed(Role::X).is_some())
        .then(|| which_unit(finding, &axes, &[unit::CENTIMETRES, unit::MILLIMETRES, unit::METRES]))
}

/// Most programs but ours keep z vertical. Their y then wanders, or dips below the ground.
pub fn frame(reading: &Reading<'_>) -> Option<Question> {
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
    let (direction, frame) =
        if z_min + z_max < 0.0 { ("down", "north-east-down") } else { ("up", "east-north-up") };
    let question = Question::new(format!("{} may not be the height, since {cause}", y.quoted()))
        .answer(format_args!("{} points {direction}", z.quoted()), [FRAME.to(frame)])
        .answer(format_args!("{} points up", y.quoted()), [FRAME.to("east-up-south")]);
    Some(question)
}

/// A bad fix, a row cut short, or the rows of several vehicles. Where every step is too fast, the
/// times are the likelier cause.
pub fn jump(reading: &Reading<'_>) -> Option<Question> {
    let is_open = reading.layout.is_geographic && !reading.is_chosen(Role::Line);
    reading.layout.get(Role::Time).filter(|_| is_open)?;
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
        let (length, time, point) = (metres(length_m), duration(time_s), count(point));
        Question::new(format!("the camera jumps {length} in {time} at point {point}"))
            .advise("that is a bad fix", "remove it")
            .answer("the rows are of several vehicles", [column(Role::Line, "NAME")])
            .answer("the camera does go there", [column(Role::Line, "none")])
    })
}
