//! Settling the heights of one file's buildings, which takes all of them: their field, and their unit.

use super::attributes::{Attributes, HEIGHT_ROOF, Height, MAX_HEIGHT_M, Source};
use super::building::RawBuilding;
use super::coordinates::Coordinates;
use super::doubts::{of_large_heights, which_unit};
use super::options::{Options, Unit};
use super::report::Report;
use crate::input::Question;

/// Turns what came from z into metres. Returns a question if the unit of any height is open.
pub fn settle(
    buildings: &mut [RawBuilding],
    coordinates: &Coordinates,
    options: &Options,
    attributes: &mut Attributes<'_>,
    report: &mut Report,
) -> Option<Question> {
    // Fields that never meet are one field under two names.
    if !buildings.iter().any(|building| building.facts.has_rival_heights()) {
        buildings.iter_mut().for_each(|b| b.height = b.facts.use_spare_height().or(b.height));
    }
    let unit_m = options.height_unit.map(Unit::metres).or(coordinates.crs.vertical_unit_m());
    let has_shapes = buildings.iter().any(|building| building.ground_m.is_some());
    if let Some(unit_m) = unit_m.filter(|&unit_m| has_shapes && unit_m != 1.0) {
        report.note(format!("a unit of z is {unit_m:.4} m"));
    }
    let scale = unit_m.unwrap_or(1.0) as f32;
    for building in buildings.iter_mut() {
        building.ground_m = building.ground_m.map(|ground_m| ground_m * scale);
        if let Some(Height { metres, source: Source::Geometry }) = &mut building.height {
            *metres *= scale;
            if f64::from(*metres) > MAX_HEIGHT_M {
                attributes
                    .refuse_height(&mut building.facts, || format!("a shape {metres} m tall"));
                (building.height, building.ground_m) = (None, None);
            }
        }
    }
    if options.height_unit.is_some() {
        return None;
    }
    let large = buildings.iter().filter(|building| building.facts.has_large_height).count();
    of_large_heights(large, buildings.len()).or_else(|| {
        let finding = sign_of_feet(buildings, coordinates, has_shapes)?;
        Some(which_unit(finding, [Unit::Feet, Unit::Metres]))
    })
}

/// Why heights that state no unit may well be feet.
fn sign_of_feet(
    buildings: &[RawBuilding],
    Coordinates { crs, .. }: &Coordinates,
    has_shapes: bool,
) -> Option<String> {
    let bare = buildings.iter().filter_map(|building| match building.height?.source {
        Source::Field { index, is_unit_assumed: true, .. } => Some((index, building)),
        _ => None,
    });
    let storeys = bare.clone().filter_map(|(_, building)| building.facts.storey_m());
    let storeys: Vec<f64> = storeys.map(f64::from).collect();
    let has_feet = crs.is_in_feet() || crs.vertical_unit_m() != Some(1.0);
    let unknown_code = crs.system().and_then(|system| system.unknown_vertical_code);

    Some(match (unknown_code, storeys.len(), median(storeys)) {
        _ if bare.clone().any(|(index, _)| index == HEIGHT_ROOF) => {
            "height_roof does not state its unit, and New York City gives it in feet".into()
        }
        _ if has_feet && bare.clone().next().is_some() => {
            "its coordinates are in feet, and its heights state no unit".into()
        }
        _ if has_shapes && crs.vertical_unit_m().is_none() => {
            "its x and y are in feet, and its z states no unit".into()
        }
        (Some(code), ..) if has_shapes => format!("the vertical system {code} is not a known one"),
        // A floor is about 3 m, or 10 ft. One or two tall halls prove nothing.
        (_, 3.., Some(storey @ 8.0..)) => {
            format!("its heights of {storey:.1} a floor look like feet")
        }
        _ => return None,
    })
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
