//! GeoJSON features (RFC 7946), with the `crs` member of the 2008 specification.

use serde_json::Value;

use super::json::{excerpt, member, number, text};
use crate::import::attributes::{Attributes, Facts};
use crate::import::hash;
use crate::import::shape::{ONLY_A_POINT, Pieces, Shape};
use crate::import::survey::Survey;
use crate::input::quoted;

/// Properties that hold more of them: as an object, as JSON in a string, or as GDAL's list of tags.
const NESTED: [&str; 5] = ["tags", "other_tags", "all_tags", "attributes", "properties"];

/// Reads a feature, or a bare geometry.
pub fn read_feature(feature: &Value, place: u64, survey: &mut Survey<'_>) -> Result<(), String> {
    let is_feature = feature.get("geometry").is_some()
        || text(feature, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("feature"));
    let geometry = if is_feature { member(feature, "geometry") } else { Some(feature) };
    let shape = geometry.map_or(Ok(Shape::NONE), shape)?;
    let id = member(feature, "id").map(|id| id.as_str().map_or_else(|| id.to_string(), Into::into));
    let mut facts = Facts::default();
    facts.id = id.as_deref().map(hash::of_text);
    if let Some(properties) = member(feature, "properties") {
        read_properties(properties, &mut facts, &mut survey.attributes)?;
    }
    let is_bare_point = matches!(shape, Shape::Point(_)) && facts.radius_m.is_none();
    survey.add(place, if is_bare_point { Shape::Missing(ONLY_A_POINT) } else { shape }, facts)
}

pub fn read_properties(
    properties: &Value,
    facts: &mut Facts,
    attributes: &mut Attributes<'_>,
) -> Result<(), String> {
    for (name, value) in properties.as_object().into_iter().flatten() {
        match value {
            Value::String(tags) if is_nested(name) => read_tags(tags, facts, attributes)?,
            Value::Object(_) if is_nested(name) => read_properties(value, facts, attributes)?,
            Value::String(text) => attributes.read(facts, name, text)?,
            _ if attributes.role(name).matters() => {
                attributes.read(facts, name, &as_text(value))?
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn is_nested(name: &str) -> bool {
    NESTED.iter().any(|nested| nested.eq_ignore_ascii_case(name))
}

/// Reads `{"height": "12"}` or `"height"=>"12","building"=>"yes"`.
pub fn read_tags(
    tags: &str,
    facts: &mut Facts,
    attributes: &mut Attributes<'_>,
) -> Result<(), String> {
    let json = if tags.starts_with('"') {
        format!("{{{}}}", tags.replace("\"=>\"", "\":\""))
    } else {
        tags.into()
    };
    // A line break may stand as it is in such a list, but not in JSON.
    serde_json::from_str(&json.replace(char::is_control, " "))
        .map_or(Ok(()), |tags| read_properties(&tags, facts, attributes))
}

/// A value as a cell of a sheet would have it.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(";"),
        // A measure, as converters of CityGML write it.
        Value::Object(_) if let Some(measure) = member(value, "value") => {
            let unit = text(value, "uom").or(text(value, "unit"));
            format!(
                "{} {}",
                as_text(measure),
                super::citygml::unit_symbol(unit.unwrap_or_default())
            )
        }
        _ => value.to_string(),
    }
}

pub fn shape(geometry: &Value) -> Result<Shape, String> {
    let mut pieces = Pieces::default();
    collect(geometry, &mut pieces)?;
    Ok(pieces.into_shape())
}

fn collect(geometry: &Value, pieces: &mut Pieces) -> Result<(), String> {
    let Some(kind) = text(geometry, "type") else {
        if member(geometry, "rings").is_some() {
            return Err("is Esri JSON; convert the file with `ogr2ogr city.geojson FILE`".into());
        }
        return Err(format!("expected a feature or a geometry, but found {}", excerpt(geometry)));
    };
    let items = |name| member(geometry, name).ok_or_else(|| format!("its {kind} has no {name}"));
    let mut polygon = |rings: &Value| -> Result<(), String> {
        if let Some(outer) = array(rings, "rings")?.first() {
            let ring = array(outer, "positions")?.iter().map(position);
            pieces.polygons.push(ring.collect::<Result<_, _>>()?);
        }
        Ok(())
    };
    match kind.to_lowercase().as_str() {
        "polygon" => polygon(items("coordinates")?)?,
        "multipolygon" => array(items("coordinates")?, "polygons")?.iter().try_for_each(polygon)?,
        "point" if items("coordinates")?.as_array().is_some_and(Vec::is_empty) => {}
        "point" => pieces.points.push(position(items("coordinates")?)?),
        "multipoint" => {
            for point in array(items("coordinates")?, "positions")? {
                pieces.points.push(position(point)?);
            }
        }
        "linestring" | "multilinestring" => pieces.has_lines = true,
        "geometrycollection" => {
            array(items("geometries")?, "geometries")?
                .iter()
                .try_for_each(|g| collect(g, pieces))?;
        }
        _ => return Err(format!("{} is not a type of GeoJSON geometry", quoted(kind))),
    }
    Ok(())
}

fn array<'a>(value: &'a Value, items: &str) -> Result<&'a [Value], String> {
    let array = value.as_array().map(Vec::as_slice);
    array.ok_or_else(|| format!("expected an array of {items}, but found {}", excerpt(value)))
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
