//! GeoJSON features as buildings.

use serde_json::Value;

use super::properties::read_properties;
use crate::import::attributes::Facts;
use crate::import::collector::Collector;
use crate::import::hash;
use crate::import::shape::{ONLY_A_POINT, Primitives, Shape};
use crate::input::geojson::{self, Geometry, array};
use crate::input::json::{as_text, member, number, text};

/// Reads a feature, or a bare geometry.
pub fn read_feature(
    feature: &Value,
    place: u64,
    collector: &mut Collector<'_>,
) -> Result<(), String> {
    let shape = shape(feature)?;
    let mut facts = Facts::default();
    facts.id = member(feature, "id").map(|id| hash::of_text(&as_text(id)));
    if let Some(properties) = member(feature, "properties") {
        read_properties(properties, &mut facts, &mut collector.attributes)?;
    }
    let is_bare_point = matches!(shape, Shape::Point(_)) && facts.radius_m.is_none();
    collector.add(place, if is_bare_point { Shape::Missing(ONLY_A_POINT) } else { shape }, facts)
}

pub fn shape(feature: &Value) -> Result<Shape, String> {
    let mut primitives = Primitives::default();
    for geometry in geojson::geometries(feature)? {
        match geometry {
            Geometry::Polygon([]) => {}
            // A hole is only drawn, so a faulty one does not stop an import.
            Geometry::Polygon([outer, holes @ ..]) => {
                primitives.add_polygon(ring(outer)?, holes.iter().flat_map(ring).collect());
            }
            Geometry::Point(point) => primitives.points.push(position(point)?),
            Geometry::MultiPoint(points) => primitives.points.extend(positions(points)?),
            Geometry::LineString(_) | Geometry::MultiLineString(_) => primitives.has_lines = true,
        }
    }
    Ok(primitives.into_shape())
}

fn ring(value: &Value) -> Result<Vec<[f64; 3]>, String> {
    positions(array(value, "positions")?)
}

fn positions(values: &[Value]) -> Result<Vec<[f64; 3]>, String> {
    values.iter().map(position).collect()
}

fn position(value: &Value) -> Result<[f64; 3], String> {
    geojson::position(value).map(|[x, y]| [x, y, value.get(2).and_then(number).unwrap_or(0.0)])
}

pub fn credit(collection: &Value) -> Option<String> {
    let names = ["copyright", "attribution", "credit", "license", "licence"];
    let credits: Vec<_> = names.iter().filter_map(|name| text(collection, name)).collect();
    (!credits.is_empty()).then(|| credits.join("; "))
}
