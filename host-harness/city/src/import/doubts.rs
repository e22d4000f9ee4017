//! Every warning of an import: what was read, but may have been read wrongly. Each names the flag
//! that settles it.

use super::attributes::{Attributes, Height, MAX_HEIGHT_M, Source};
use super::coordinates::{Convention, Coordinates, Declared, Measured};
use super::options::Options;
use super::ring::{self, Point};
use crate::crs::{AxisOrder, System};
use crate::input::words::{place, plural};

/// About where one file's buildings lie.
pub fn of_position(
    coordinates: &Coordinates,
    declared: &Declared,
    measured: &Measured,
) -> impl Iterator<Item = String> {
    let name = coordinates.name.as_deref().unwrap_or_default();
    let system = coordinates.crs.system();
    let directions = coordinates.has_other_directions.then(|| {
        format!(
            "the axes of {name} point west or south, but its coordinates fit only as east and \
             north, and are taken so; see --crs"
        )
    });
    let datum = system.is_some_and(|system| system.lacks_datum_shift).then(|| {
        format!(
            "no shift from the datum of {name} to WGS84 is known, so the city may lie some hundred \
             metres off; give --crs a PROJ string with +towgs84"
        )
    });
    [
        other_order(coordinates, measured, name),
        directions,
        system.and_then(|system| outside_area(system, coordinates, measured, name)),
        datum,
        outside_extent(coordinates, declared, measured),
    ]
    .into_iter()
    .flatten()
}

fn other_order(coordinates: &Coordinates, measured: &Measured, name: &str) -> Option<String> {
    let (other, flag) = match coordinates.order {
        _ if !coordinates.is_order_in_doubt => return None,
        AxisOrder::EastFirst => (AxisOrder::NorthFirst, "lat-lon"),
        AxisOrder::NorthFirst => (AxisOrder::EastFirst, "lon-lat"),
    };
    let here = place(coordinates.convert(measured.typical_pair).ok()?);
    let there = place(coordinates.crs.convert(other.east_first(measured.typical_pair))?);
    Some(format!(
        "{name} defines northing first, but publishers use both orders; with {} first the city \
         is at {here}, and with --axis-order {flag} it would be at {there}",
        coordinates.first_axis()
    ))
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
            "the city is at {}, outside the area of use of {name}, which is from {} to {}; check \
             --crs and --axis-order",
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
    let (member, suspect) = match declared.convention {
        Convention::CityJson => ("geographicalExtent", "its transform"),
        Convention::CityGml => ("Envelope", "how it was exported"),
        _ => ("bbox", "how it was exported"),
    };
    (!measured.bounds.iter().all(is_inside)).then(|| {
        format!(
            "its vertices, from {}, contradict its own {member}, from {}; check {suspect}, and --crs",
            corners(measured.bounds),
            corners([min, max]),
        )
    })
}

/// About the unit of z, in a file that has 3D shapes.
pub fn of_shapes(coordinates: &Coordinates, options: &Options) -> Option<String> {
    let (system, name) = coordinates.crs.system().zip(coordinates.name.as_deref())?;
    match (options.height_unit, system.vertical_unit_m) {
        (None, _) => system.unknown_vertical_code.map(|code| {
            format!("the vertical system {code} is not a known one, so z is taken as metres; see --height-unit")
        }),
        (Some(unit), Some(stated_m)) if (unit.metres() - stated_m).abs() > 1e-3 => Some(format!(
            "z is taken as {} by --height-unit, but {name} gives it a unit of {stated_m:.4} m",
            unit.symbol()
        )),
        _ => None,
    }
}

/// A field whose heights were taken as metres on no one's word.
pub fn of_unit(source: Source, attributes: &Attributes<'_>) -> Option<String> {
    let field = attributes.doubtful_field(source)?;
    Some(format!("{field} states no unit and is taken as metres; see --height-unit"))
}

/// Heights that were passed over, of which the first is at `place`.
pub fn of_unusable_heights(count: usize, place: &str, example: &str) -> String {
    format!(
        "heights that are not a length above 0 and up to {MAX_HEIGHT_M} m: {count}, from {place} \
         on, as with {example}; see --height-field and --height-unit"
    )
}

/// A city that mostly has the default height, and the unused fields that may hold better ones.
pub fn of_missing_heights(
    heights: impl ExactSizeIterator<Item = Option<Height>>,
    attributes: &Attributes<'_>,
) -> Option<String> {
    const HEIGHT_WORDS: &str = "height hgt hoehe höhe hoogte haut altura altezza 高さ";
    const LEVEL_WORDS: &str = "floor flr storey story stories level etage étage geschoss \
                               bouwla verdieping piso planta piani 階";
    let (all, missing) = (heights.len(), heights.filter(Option::is_none).count());
    let [heights, levels] = [HEIGHT_WORDS, LEVEL_WORDS].map(|words| attributes.unused_like(words));
    let finding = match missing {
        _ if missing == all => "no building has a height".into(),
        _ if missing * 2 > all && (heights.is_some() || levels.is_some()) => {
            format!("{} of {} have no height", missing, plural(all, "building"))
        }
        _ => return None,
    };
    let such_as = |names: Option<String>| names.map_or(String::new(), |n| format!(", such as {n}"));
    Some(format!(
        "{finding}; --height-field names a field of heights{}; --levels-field names one of floor \
         counts{}",
        such_as(heights),
        such_as(levels)
    ))
}
