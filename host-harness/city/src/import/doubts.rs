//! What a city's files leave open, and what they settle in a way that is worth a note.

use super::attributes::{Attributes, Height, MAX_HEIGHT_M};
use super::coordinates::{Convention, Coordinates, Declared, Measured};
use super::options::{Options, Unit};
use super::ring::{self, Point};
use super::settings::{
    AXIS_ORDER, CRS, DEFAULT_HEIGHT, DEFAULT_RADIUS, HEIGHT_FIELD, HEIGHT_UNIT, LEVELS_FIELD,
};
use crate::crs::{AxisOrder, System};
use crate::input::words::{count, place, plural};
use crate::input::{Question, quoted};

/// The questions about where one file's buildings lie, and then the notes.
pub fn of_position(
    coordinates: &Coordinates,
    declared: &Declared,
    measured: &Measured,
    options: &Options,
) -> (Vec<Question>, Vec<String>) {
    let name = coordinates.name.as_deref().unwrap_or("local");
    let system = coordinates.crs.system();
    let mut questions = Vec::from_iter(other_order(coordinates, measured, name));
    let mut notes = Vec::from_iter(coordinates.has_other_directions.then(|| {
        format!(
            "the axes of {name} point west or south, but its coordinates fit only as east and \
             north, and are taken so"
        )
    }));
    let datum = system.is_some_and(|system| system.lacks_datum_shift).then(|| {
        format!("no shift from the datum of {name} to WGS84 is known, so the city may lie some hundred metres off")
    });
    // A shift moves the whole city, which changes its chunks only if the origin stays behind. A stale
    // extent changes nothing, but CityJSON's vertices pass through a transform that may be wrong.
    let has_transform = declared.convention == Convention::CityJson;
    for (finding, changes_the_city) in [
        (system.and_then(|system| outside_area(system, coordinates, measured, name)), true),
        (datum, options.origin.is_some()),
        (outside_extent(coordinates, declared, measured), has_transform),
    ] {
        match finding {
            Some(finding) if changes_the_city && options.crs.is_none() => questions.push(
                Question::new(finding)
                    .answer("another system, or a PROJ string, is right", [CRS.to("SYSTEM")])
                    .answer("the coordinates are right as they are", [CRS.to(name)]),
            ),
            finding => notes.extend(finding),
        }
    }
    (questions, notes)
}

fn other_order(coordinates: &Coordinates, measured: &Measured, name: &str) -> Option<Question> {
    let finding = format!("{name} defines northing first, but publishers use both orders");
    let orders = [(AxisOrder::EastFirst, "lon-lat"), (AxisOrder::NorthFirst, "lat-lon")];
    let question = coordinates.is_order_in_doubt.then(|| Question::new(finding))?;
    orders.into_iter().try_fold(question, |question, (order, value)| {
        let found = place(coordinates.crs.convert(order.east_first(measured.typical_pair))?);
        Some(question.answer(format_args!("the city is at {found}"), [AXIS_ORDER.to(value)]))
    })
}

fn outside_area(
    system: &System,
    coordinates: &Coordinates,
    measured: &Measured,
    name: &str,
) -> Option<String> {
    let (area, found) = (system.area?, coordinates.convert(measured.typical_pair).ok()?);
    (!area.contains(found)).then(|| {
        format!(
            "the city is at {}, outside the area of use of {name}, which is from {} to {}",
            place(found),
            place(area.south_west),
            place(area.north_east)
        )
    })
}

fn outside_extent(
    coordinates: &Coordinates,
    declared: &Declared,
    measured: &Measured,
) -> Option<String> {
    let [min, max] = ring::bounds(&declared.extent);
    // An extent without an area is a placeholder. A true one may be rounded, or a little stale.
    let slack = (min[0] < max[0] && min[1] < max[1]).then(|| ring::span(&[min, max]) / 2.0)?;
    let holds = |pair: Point| (0..2).all(|i| (min[i] - slack..=max[i] + slack).contains(&pair[i]));
    // Writers also give it in the other order, or in degrees.
    let is_inside = |&pair: &Point| {
        holds(pair) || holds([pair[1], pair[0]]) || coordinates.convert(pair).is_ok_and(holds)
    };
    let corners = |[[a, b], [c, d]]: [Point; 2]| format!("{a}, {b} to {c}, {d}");
    let member = match declared.convention {
        Convention::CityJson => "geographicalExtent",
        Convention::CityGml => "Envelope",
        _ => "bbox",
    };
    (!measured.bounds.iter().all(is_inside)).then(|| {
        format!(
            "its vertices, from {}, contradict its own {member}, from {}",
            corners(measured.bounds),
            corners([min, max]),
        )
    })
}

/// Asks for the unit of heights that state none.
pub fn which_unit(finding: impl std::fmt::Display, units: [Unit; 2]) -> Question {
    units.into_iter().fold(Question::new(finding), |question, unit| {
        let condition = format!("heights are in {}", format!("{unit:?}").to_lowercase());
        question.answer(condition, [HEIGHT_UNIT.to(unit.symbol())])
    })
}

/// Whether so many buildings are too many to be mere gaps in the data.
pub fn is_many(some: usize, all: usize) -> bool {
    some * 20 > all
}

/// Heights that cannot be metres.
pub fn of_large_heights(large: usize, all: usize) -> Option<Question> {
    let finding =
        format!("{} of {} would be over {MAX_HEIGHT_M} m", count(large), plural(all, "height"));
    is_many(large, all).then(|| which_unit(finding, [Unit::Centimetres, Unit::Metres]))
}

/// Many buildings would get the default height. Unused fields may hold better ones.
pub fn of_missing_heights(
    heights: impl ExactSizeIterator<Item = Option<Height>>,
    attributes: &Attributes<'_>,
    default_m: f64,
) -> Option<Question> {
    const HEIGHT_WORDS: &str = "height hgt hoehe höhe hoogte haut altura altezza 高さ";
    const LEVEL_WORDS: &str = "floor flr storey story stories level etage étage geschoss \
                               bouwla verdieping piso planta piani 階";
    let (all, missing) = (heights.len(), heights.filter(Option::is_none).count());
    let example = attributes
        .unusable_height
        .as_ref()
        .map(|example| format!(" ({example} is not a length above 0 and up to {MAX_HEIGHT_M} m)"));
    let mut question = is_many(missing, all).then(|| {
        let (missing, all) = (count(missing), plural(all, "building"));
        Question::new(format!(
            "no height is known for {missing} of {all}{}",
            example.unwrap_or_default()
        ))
    })?;
    for (words, setting, what) in
        [(HEIGHT_WORDS, HEIGHT_FIELD, "heights"), (LEVEL_WORDS, LEVELS_FIELD, "numbers of floors")]
    {
        let fields = attributes.unused_like(words);
        if fields.is_empty() {
            question =
                question.answer(format_args!("a field holds {what}"), [setting.clone().to("NAME")]);
        }
        for field in fields {
            let condition = format!("{} holds {what}", quoted(field));
            question = question.answer(condition, [setting.clone().to(field)]);
        }
    }
    let condition = format!("{default_m} m will do for them");
    Some(question.answer(condition, [DEFAULT_HEIGHT.to(default_m)]))
}

/// Many buildings are points with the default radius, which decides their columns of windows.
pub fn of_missing_radii(invented: usize, all: usize, default_m: f64) -> Option<Question> {
    is_many(invented, all).then(|| {
        let (invented, all) = (count(invented), plural(all, "building"));
        Question::new(format!(
            "no radius is known for {invented} of {all}, and a wider one has more windows"
        ))
        .advise("you know their sizes", "import their outlines, or a column called radius")
        .answer(
            format_args!("{default_m} m will do for this budget"),
            [DEFAULT_RADIUS.to(default_m)],
        )
    })
}

/// Many buildings of a finished city have heights that its files never gave.
pub fn of_stored_heights(invented: usize, all: usize, default_m: f64) -> Option<Question> {
    is_many(invented, all).then(|| {
        let (invented, all) = (count(invented), plural(all, "building"));
        Question::new(format!(
            "no height was known for {invented} of {all} when they were imported"
        ))
        .advise(
            "the original files have heights",
            format_args!("import them again, with {HEIGHT_FIELD} or {LEVELS_FIELD}"),
        )
        .answer("the stored heights will do for this budget", [DEFAULT_HEIGHT.to(default_m)])
    })
}
