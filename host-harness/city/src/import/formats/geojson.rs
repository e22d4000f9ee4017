//! GeoJSON features (RFC 7946), with the `crs` member of the 2008 specification.

use serde_json::Value;

use super::json_value::{excerpt, member, number, text};
use super::properties::{as_text, read_properties};
use crate::import::attributes::Facts;
use crate::import::collector::Collector;
use crate::import::hash;
use crate::import::shape::{ONLY_A_POINT, Primitives, Shape};
use crate::input::quoted;

/// Reads a feature, or a bare geometry.
pub fn read_feature(
    feature: &Value,
    place: u64,
    collector: &mut Collector<'_>,
) -> Result<(), String> {
    let is_feature = feature.get("geometry").is_some()
        || text(feature, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("feature"));
    let geometry = if is_feature { member(feature, "geometry") } else { Some(feature) };
    let shape = geometry.map_or(Ok(Shape::NONE), shape)?;
    let id = member(feature, "id").map(|id| id.as_str().map_or_else(|| id.to_string(), Into::into));
    let mut facts = Facts::default();
    facts.id = id.as_deref().map(hash::of_text);
    if let Some(properties) = member(feature, "properties") {
        read_properties(properties, &mut facts, &mut collector.attributes)?;
    }
    let is_bare_point = matches!(shape, Shape::Point(_)) && facts.radius_m.is_none();
    collector.add(place, if is_bare_point { Shape::Missing(ONLY_A_POINT) } else { shape }, facts)
}

pub fn shape(geometry: &Value) -> Result<Shape, String> {
    let mut primitives = Primitives::default();
    collect(geometry, &mut primitives)?;
    Ok(primitives.into_shape())
}

fn collect(geometry: &Value, primitives: &mut Primitives) -> Result<(), String> {
    let Some(kind) = text(geometry, "type") else {
        if member(geometry, "rings").is_some() {
            return Err("is Esri JSON; convert the file with `ogr2ogr city.geojson FILE`".into());
        }
        return Err(format!("expected a feature or a geometry, but found {}", excerpt(geometry)));
    };
    let items = |name| member(geometry, name).ok_or_else(|| format!("its {kind} has no {name}"));
    let mut polygon = |rings: &Value| -> Result<(), String> {
        if let Some((outer, holes)) = array(rings, "rings")?.split_first() {
            // A hole is only drawn, so a faulty one does not stop an import.
            primitives.add_polygon(ring(outer)?, holes.iter().flat_map(ring).collect());
        }
        Ok(())
    };
    match kind.to_lowercase().as_str() {
        "polygon" => polygon(items("coordinates")?)?,
        "multipolygon" => array(items("coordinates")?, "polygons")?.iter().try_for_each(polygon)?,
        "point" if items("coordinates")?.as_array().is_some_and(Vec::is_empty) => {}
        "point" => primitives.points.push(position(items("coordinates")?)?),
        "multipoint" => {
            for point in array(items("coordinates")?, "positions")? {
                primitives.points.push(position(point)?);
            }
        }
        "linestring" | "multilinestring" => primitives.has_lines = true,
        "geometrycollection" => {
            array(items("geometries")?, "geometries")?
                .iter()
                .try_for_each(|g| collect(g, primitives))?;
        }
        _ => return Err(format!("{} is not a type of GeoJSON geometry", quoted(kind))),
    }
    Ok(())
}

fn array<'a>(value: &'a Value, items: &str) -> Result<&'a [Value], String> {
    let array = value.as_array().map(Vec::as_slice);
    array.ok_or_else(|| format!("expected an array of {items}, but found {}", excerpt(value)))
}

fn ring(value: &Value) -> Result<Vec<[f64; 3]>, String> {
    array(value, "positions")?.iter().map(position).collect()
}

fn position(value: &Value) -> Result<[f64; 3], String> {
    let axis = |index: usize| value.get(index).and_then(number);
    match (axis(0), axis(1)) {
        (Some(x), Some(y)) => Ok([x, y, axis(2).unwrap_or(0.0)]),
        _ => Err(format!(
            "expected a position of two or three numbers, but found {}",
            excerpt(value)
        )),
    }
}

/// The system that a collection, a feature or its geometry names.
pub fn crs(object: &Value) -> Option<String> {
    let crs = member(object, "crs").or_else(|| member(member(object, "geometry")?, "crs"))?;
    let properties = member(crs, "properties").unwrap_or(crs);
    let name = crs.as_str().or(text(properties, "name")).or(text(properties, "href"));
    let code = || member(properties, "code").map(|code| format!("EPSG:{}", as_text(code)));
    Some(name.map(Into::into).or_else(code).unwrap_or_else(|| excerpt(crs)))
}

pub fn credit(collection: &Value) -> Option<String> {
    let names = ["copyright", "attribution", "credit", "license", "licence"];
    let credits: Vec<_> = names.iter().filter_map(|name| text(collection, name)).collect();
    (!credits.is_empty()).then(|| credits.join("; "))
}
