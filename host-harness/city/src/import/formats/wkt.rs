//! Well-known text, with the additions of PostGIS.

use std::borrow::Cow;

use wkt::Wkt;
use wkt::types::{Coord, Polygon};

use crate::import::shape::{Primitives, Shape};
use crate::input::limits::{self, MAX_DEPTH};

/// The shape, and the code in a leading `SRID=4326;`. An error goes on from the text's name.
pub fn parse(text: &str) -> Result<(Shape, Option<&str>), String> {
    let (srid, text) = match text.split_once(';') {
        Some((prefix, rest)) if let Some((_, srid)) = prefix.split_once('=') => (Some(srid), rest),
        _ => (None, text),
    };
    if text.bytes().all(|byte| byte.is_ascii_hexdigit()) && text.len() > 40 {
        return Err("is WKB; export it as WKT, as ST_AsText does".into());
    }
    // The parser recurses.
    let mut depth = 0_usize;
    for byte in text.bytes() {
        depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        if depth > MAX_DEPTH {
            return Err(limits::too_deep());
        }
    }
    let text = text.replace('\u{a0}', " ");
    let geometry = with_dimension(&text).parse().map_err(|cause| format!("is not WKT: {cause}"))?;
    let mut primitives = Primitives::default();
    collect(&geometry, &mut primitives);
    Ok((primitives.into_shape(), srid))
}

/// PostGIS and older GDAL write three or four numbers without announcing a Z or a ZM.
fn with_dimension(text: &str) -> Cow<'_, str> {
    let first = text.split([',', ')']).next().and_then(|start| start.rsplit('(').next());
    let words = first.unwrap_or_default().split_whitespace();
    let dimension = match words.map_while(|word| word.parse::<f64>().ok()).count() {
        3 => " Z (",
        4 => " ZM (",
        _ => return text.into(),
    };
    // No geometry's name ends in Z or M.
    let is_bare_name = |end: char| end.is_alphabetic() && !"ZzMm".contains(end);
    let announce = |piece: &str| match piece.strip_suffix('(') {
        Some(name) if name.trim_end().ends_with(is_bare_name) => name.to_owned() + dimension,
        _ => piece.to_owned(),
    };
    text.split_inclusive('(').map(announce).collect()
}

fn collect(geometry: &Wkt<f64>, primitives: &mut Primitives) {
    let position = |coord: &Coord<f64>| [coord.x, coord.y, coord.z.unwrap_or(0.0)];
    let mut add_polygon = |polygon: &Polygon<f64>| {
        let mut rings =
            polygon.rings().iter().map(|ring| ring.coords().iter().map(position).collect());
        if let Some(outer) = rings.next() {
            primitives.add_polygon(outer, rings.collect());
        }
    };
    match geometry {
        Wkt::Polygon(polygon) => add_polygon(polygon),
        Wkt::MultiPolygon(all) => all.polygons().iter().for_each(add_polygon),
        Wkt::Point(point) => primitives.points.extend(point.coord().map(position)),
        Wkt::MultiPoint(all) => {
            primitives
                .points
                .extend(all.points().iter().filter_map(|point| point.coord()).map(position));
        }
        Wkt::LineString(_) | Wkt::MultiLineString(_) => primitives.has_lines = true,
        Wkt::GeometryCollection(all) => {
            all.geometries().iter().for_each(|g| collect(g, primitives))
        }
    }
}
