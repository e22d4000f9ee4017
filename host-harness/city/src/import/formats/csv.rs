//! A sheet with a building in each row.

use std::io::BufRead;
use std::path::Path;

use super::{geojson, properties, wkt};
use crate::import::attributes::Facts;
use crate::import::collector::Collector;
use crate::import::coordinates::{Convention, Declared};
use crate::import::settings::{AXIS_ORDER, CRS};
use crate::import::shape::Shape;
use crate::input::{Error, Header, Row, Sheet};

const EXPECTED: &str = "x and z, or longitude and latitude, or a WKT column named geometry or wkt";
const GEOMETRY: [&str; 12] = [
    "wkt",
    "the_geom",
    "geometry",
    "geom",
    "wkt_geom",
    "geom_wkt",
    "geometry_wkt",
    "wkt_geometry",
    "wkb_geometry",
    "geo_shape",
    "st_astext",
    ".geo",
];
/// These may as well hold a word or an area, so they come after any columns of positions.
const PERHAPS_GEOMETRY: [&str; 5] = ["shape", "footprint", "outline", "polygon", "multipolygon"];
const LONGITUDE: [&str; 6] = ["longitude", "lon", "lng", "long", "lon_deg", "経度"];
const LATITUDE: [&str; 4] = ["latitude", "lat", "lat_deg", "緯度"];
const X: [&str; 3] = ["x", "x_m", "x (m)"];
const Z: [&str; 3] = ["z", "z_m", "z (m)"];
const EASTING: [&str; 5] = ["x", "easting", "east", "point_x", "x_coord"];
const NORTHING: [&str; 5] = ["y", "northing", "north", "point_y", "y_coord"];

/// Where a row's geometry is.
#[derive(Clone, Copy)]
enum Columns {
    Geometry(usize),
    Degrees([usize; 2]),
    EastNorth([usize; 2]),
    EastSouth([usize; 2]),
}

impl Columns {
    fn find(header: &Header, has_crs: bool) -> Option<Self> {
        let pair =
            |first: &[&str], second: &[&str]| Some([header.find(first)?, header.find(second)?]);
        let (table, map) = (pair(&X, &Z), pair(&EASTING, &NORTHING));
        // Beside x and y, a z is an elevation, unless the sheet has the contract's other columns.
        let is_table =
            map.is_none() || (!has_crs && header.find(&["radius", "radius_m"]).is_some());
        (header.find(&GEOMETRY).map(Self::Geometry))
            .or(pair(&LONGITUDE, &LATITUDE).map(Self::Degrees))
            .or(table.filter(|_| is_table).map(Self::EastSouth))
            .or(map.map(Self::EastNorth))
            .or(header.find(&PERHAPS_GEOMETRY).map(Self::Geometry))
    }

    fn shape(self, row: Row<'_>, crs: &mut Option<String>) -> Result<Shape, Error> {
        let (columns, north) = match self {
            Self::Geometry(column) => {
                return geometry(&row.text(column), crs)
                    .map_err(|cause| row.cell_error(column, cause));
            }
            Self::Degrees(columns) | Self::EastNorth(columns) => (columns, 1.0),
            Self::EastSouth(columns) => (columns, -1.0),
        };
        match (row.number(columns[0])?, row.number(columns[1])?) {
            (Some(first), Some(second)) => Ok(Shape::Point([first, second * north])),
            (None, None) => Ok(Shape::Missing("no position")),
            (first, _) => Err(row.cell_error(columns[usize::from(first.is_some())], "is empty")),
        }
    }
}

fn geometry(text: &str, crs: &mut Option<String>) -> Result<Shape, String> {
    if text.is_empty() {
        return Ok(Shape::NONE);
    }
    if text.starts_with('{') {
        let json = serde_json::from_str(text).map_err(|cause| cause.to_string());
        return json
            .and_then(|json| geojson::shape(&json))
            .map_err(|e| format!("is not GeoJSON: {e}"));
    }
    let (shape, srid) = wkt::parse(text)?;
    match srid.map(|srid| format!("EPSG:{srid}")) {
        Some(named) if *crs.get_or_insert_with(|| named.clone()) != named => {
            Err("has another SRID than the rows above".into())
        }
        _ => Ok(shape),
    }
}

pub fn read(path: &Path, text: impl BufRead, collector: &mut Collector<'_>) -> Result<(), Error> {
    let options = collector.options;
    let find = |header: &Header| Columns::find(header, options.crs.is_some());
    let mut sheet = Sheet::new(path, text, EXPECTED, |header| find(header).is_some())?;
    let columns = find(sheet.header()).ok_or_else(|| Error::new(path, EXPECTED))?;
    let is_table = matches!(columns, Columns::EastSouth(_));
    if is_table && (options.crs.is_some() || options.axis_order.is_some()) {
        let cause = format!(
            "has x and z, in metres east and south, so {CRS} and {AXIS_ORDER} do not apply"
        );
        return Err(Error::new(path, cause));
    }
    if is_table && sheet.header().find(&["y"]).is_some() {
        collector.report.note(format!("x and z are the position, and y is not used; see {CRS}"));
    }
    let names = sheet.header().names().to_vec();
    let fields: Vec<_> = (names.iter().enumerate())
        .map(|(column, name)| (column, name, collector.attributes.role(name)))
        .filter(|(_, name, role)| role.matters() || properties::is_nested(name))
        .collect();
    if let Some((_, name, _)) = fields.iter().find(|(column, name, role)| {
        role.is_numeric() && names[..*column].iter().any(|other| other.eq_ignore_ascii_case(name))
    }) {
        return Err(Error::new(
            path,
            format!("has two columns named {name}; remove or rename one"),
        ));
    }

    let mut crs = None;
    while let Some(row) = sheet.next_row()? {
        let (shape, mut facts) = (columns.shape(row, &mut crs)?, Facts::default());
        for &(column, name, role) in &fields {
            let cell = if role.is_numeric() { row.decimal(column)? } else { row.text(column) };
            let read = if role.matters() {
                collector.attributes.read(&mut facts, name, &cell)
            } else {
                properties::read_tags(&cell, &mut facts, &mut collector.attributes)
            };
            read.map_err(|cause| row.error(cause))?;
        }
        collector.add(row.line(), shape, facts).map_err(|cause| row.error(cause))?;
    }
    let convention = match columns {
        Columns::EastSouth(_) => Convention::Table,
        Columns::Degrees(_) => Convention::Map,
        Columns::Geometry(_) | Columns::EastNorth(_) => Convention::Unnamed,
    };
    collector.finish_file(path, "line", Declared { crs, ..Declared::new(convention) })
}
