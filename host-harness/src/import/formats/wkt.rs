//! Well-known text, with the additions of PostGIS.

use std::borrow::Cow;

use wkt::Wkt;
use wkt::types::{Coord, Polygon};

use crate::import::limits::{self, MAX_DEPTH};
use crate::import::shape::{Pieces, Shape};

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
    let mut pieces = Pieces::default();
    collect(&geometry, &mut pieces);
    Ok((pieces.into_shape(), srid))
}

/// PostGIS and older GDAL write three numbers without announcing a Z.
fn with_dimension(text: &str) -> Cow<'_, str> {
    let Some((kind, rest)) = text.split_once('(') else { return text.into() };
    let first = rest.trim_start_matches(['(', ' ']).split([',', ')']).next().unwrap_or_default();
    let is_announced = kind.trim_end().ends_with(['Z', 'z', 'M', 'm']);
    let numbers = first.split_whitespace().map_while(|word| word.parse::<f64>().ok()).count();
    if numbers == 3 && !is_announced { format!("{kind} Z ({rest}").into() } else { text.into() }
}

fn collect(geometry: &Wkt<f64>, pieces: &mut Pieces) {
    let position = |coord: &Coord<f64>| [coord.x, coord.y, coord.z.unwrap_or(0.0)];
    let outer = |polygon: &Polygon<f64>| {
        Some(polygon.rings().first()?.coords().iter().map(position).collect())
    };
    match geometry {
        Wkt::Polygon(polygon) => pieces.polygons.extend(outer(polygon)),
        Wkt::MultiPolygon(all) => pieces.polygons.extend(all.polygons().iter().filter_map(outer)),
        Wkt::Point(point) => pieces.points.extend(point.coord().map(position)),
        Wkt::MultiPoint(all) => {
            pieces
                .points
                .extend(all.points().iter().filter_map(|point| point.coord()).map(position));
        }
        Wkt::LineString(_) | Wkt::MultiLineString(_) => pieces.has_lines = true,
        Wkt::GeometryCollection(all) => all.geometries().iter().for_each(|g| collect(g, pieces)),
    }
}
