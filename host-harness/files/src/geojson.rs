//! The geometries of GeoJSON (RFC 7946), with the `crs` member of the 2008 specification.

use serde_json::Value;

use crate::json::{as_text, excerpt, member, number, text};
use crate::quoted;

const TYPES: &str = "featurecollection feature geometrycollection linestring multilinestring \
                     point multipoint polygon multipolygon";

/// A geometry's `coordinates`. A multipolygon comes as its polygons.
#[derive(Clone, Copy, Debug)]
pub enum Geometry<'a> {
    /// A position.
    Point(&'a Value),
    /// Positions.
    MultiPoint(&'a [Value]),
    /// Positions.
    LineString(&'a [Value]),
    /// Arrays of positions.
    MultiLineString(&'a [Value]),
    /// Arrays of positions, the outer ring first.
    Polygon(&'a [Value]),
}

/// Whether the object's `type` is one of GeoJSON's.
pub fn is_object(object: &Value) -> bool {
    text(object, "type").is_some_and(|kind| TYPES.split(' ').any(|t| t.eq_ignore_ascii_case(kind)))
}

/// Whether it is a feature and no bare geometry.
pub fn is_feature(object: &Value) -> bool {
    object.get("geometry").is_some()
        || text(object, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("feature"))
}

/// What a feature, a geometry or a collection of geometries holds.
///
/// # Errors
/// If it is none of those.
pub fn geometries(object: &Value) -> Result<Vec<Geometry<'_>>, String> {
    if is_feature(object) {
        return member(object, "geometry").map_or(Ok(Vec::new()), geometries);
    }
    let Some(kind) = text(object, "type") else {
        if member(object, "rings").is_some() {
            return Err("is Esri JSON; convert the file with `ogr2ogr out.geojson FILE`".into());
        }
        return Err(format!("expected a feature or a geometry, but found {}", excerpt(object)));
    };
    let part = |name| member(object, name).ok_or_else(|| format!("its {kind} has no {name}"));
    let list = |items| array(part("coordinates")?, items);
    Ok(match kind.to_lowercase().as_str() {
        "point" if part("coordinates")?.as_array().is_some_and(Vec::is_empty) => Vec::new(),
        "point" => vec![Geometry::Point(part("coordinates")?)],
        "multipoint" => vec![Geometry::MultiPoint(list("positions")?)],
        "linestring" => vec![Geometry::LineString(list("positions")?)],
        "multilinestring" => vec![Geometry::MultiLineString(list("lines")?)],
        "polygon" => vec![Geometry::Polygon(list("rings")?)],
        "multipolygon" => {
            let polygons = list("polygons")?.iter().map(|rings| array(rings, "rings"));
            polygons.map(|rings| rings.map(Geometry::Polygon)).collect::<Result<_, _>>()?
        }
        "geometrycollection" => {
            let members = array(part("geometries")?, "geometries")?.iter().map(geometries);
            members.collect::<Result<Vec<_>, _>>()?.concat()
        }
        _ => return Err(format!("{} is not a type of GeoJSON geometry", quoted(kind))),
    })
}

/// The items of an array, which `items` names.
///
/// # Errors
/// If it is no array.
pub fn array<'a>(value: &'a Value, items: &str) -> Result<&'a [Value], String> {
    let array = value.as_array().map(Vec::as_slice);
    array.ok_or_else(|| format!("expected an array of {items}, but found {}", excerpt(value)))
}

/// The first two numbers of a position.
///
/// # Errors
/// If it does not start with two numbers.
pub fn position(value: &Value) -> Result<[f64; 2], String> {
    match [0, 1].map(|index| value.get(index).and_then(number)) {
        [Some(x), Some(y)] => Ok([x, y]),
        _ => Err(format!(
            "expected a position of two or three numbers, but found {}",
            excerpt(value)
        )),
    }
}

/// The coordinate system that a collection, a feature or its geometry names.
pub fn crs(object: &Value) -> Option<String> {
    let crs = member(object, "crs").or_else(|| member(member(object, "geometry")?, "crs"))?;
    let properties = member(crs, "properties").unwrap_or(crs);
    let name = crs.as_str().or(text(properties, "name")).or(text(properties, "href"));
    let code = || member(properties, "code").map(|code| format!("EPSG:{}", as_text(code)));
    Some(name.map(Into::into).or_else(code).unwrap_or_else(|| excerpt(crs)))
}
