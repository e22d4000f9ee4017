//! GeoJSON (RFC 7946): its lines, or failing those its points.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::members::{Members, parse, set_cell, set_member};
use crate::crs::Crs;
use crate::input::words::plural;
use crate::input::{Error, quoted};
use crate::trace::read::columns::name::{Name, Trust};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::table::{Place, Table};

const TYPES: &str = "featurecollection feature geometrycollection linestring multilinestring \
                     point multipoint polygon multipolygon";
const MAX_DEPTH: usize = 16;
/// Where converters from GPX and KML put a time for each position.
const TIMES: [&str; 3] = ["coordinateProperties.times", "coordTimes", "times"];
/// A fourth number may be any measure along the line. From here on it is a time after 1985.
const LEAST_UNIX_TIME: f64 = 5e8;

/// Any GeoJSON object.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: String,
    crs: Option<Value>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
    #[serde(borrow, alias = "geometries")]
    features: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    geometry: Option<&'a RawValue>,
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
}

/// A property that is a list, and so may hold a value for each position.
type Series<'a> = (String, Vec<&'a RawValue>);

/// What a file's objects have held so far, beside the lines that went into its table.
pub struct Features {
    ignores_times: bool,
    features: u32,
    /// The position being read, counted from 1, or 0.
    position: u32,
    polygons: usize,
    crs: Option<Crs>,
    /// They may be mere markers along a line, and then what is wrong with them does not matter.
    points: Table,
    bad_point: Option<Error>,
}

impl Features {
    pub fn new(path: &Path, ignores_times: bool) -> Self {
        let (features, position, polygons, crs, bad_point) = Default::default();
        Self {
            ignores_times,
            features,
            position,
            polygons,
            crs,
            points: Table::new(path),
            bad_point,
        }
    }

    pub fn knows(kind: &str) -> bool {
        TYPES.split(' ').any(|known| known.eq_ignore_ascii_case(kind))
    }

    pub fn read(&mut self, object: &RawValue, lines: &mut Table) -> Result<(), Error> {
        self.visit(object, &Members::new(), 0, lines)
            .map_err(|cause| lines.error_at(self.place(), cause))
    }

    pub fn finish(mut self, mut lines: Table) -> Result<Table, Error> {
        let has_others = self.points.rows.len() + self.polygons > 0;
        let (points, polygons) =
            (plural(self.points.rows.len(), "point"), plural(self.polygons, "polygon"));
        if !lines.rows.is_empty() {
            let note = format!("only its lines count, not its {points} and {polygons}");
            lines.notes.extend(has_others.then_some(note));
            return Ok(lines);
        }
        if self.polygons > 0 {
            return Err(lines.error(format!("holds {polygons} but no line; is it a city?")));
        }
        self.points.notes.push(format!("it has no line, so the path is its {points}"));
        self.points.merge_synonyms();
        self.bad_point.map_or(Ok(self.points), Err)
    }

    fn place(&self) -> Place {
        Place::Position { feature: self.features, index: self.position }
    }

    fn visit(
        &mut self,
        object: &RawValue,
        properties: &Members<'_>,
        depth: usize,
        lines: &mut Table,
    ) -> Result<(), String> {
        if depth == MAX_DEPTH {
            return Err(format!("collections nest deeper than the limit of {MAX_DEPTH}"));
        }
        let object: Object<'_> = parse(object)?;
        if let Some(crs) = &object.crs {
            self.crs = Some(named_crs(crs)?);
        }
        let coordinates = || object.coordinates.ok_or("a geometry has no coordinates");
        match object.kind.to_ascii_lowercase().as_str() {
            "featurecollection" | "geometrycollection" => {
                for member in object.features.iter().flatten() {
                    self.visit(member, &Members::new(), depth + 1, lines)?;
                }
            }
            "feature" => {
                self.features += 1;
                if let Some(geometry) = object.geometry {
                    self.visit(geometry, &members(object.properties), depth + 1, lines)?;
                }
            }
            "linestring" => {
                self.line(&parse::<Vec<_>>(coordinates()?)?, &series(properties), lines)?;
                set_hints(properties, lines)?;
            }
            "multilinestring" => {
                let all = series(properties);
                for (index, positions) in parse::<Vec<Vec<_>>>(coordinates()?)?.iter().enumerate() {
                    self.line(positions, &parts(&all, index), lines)?;
                }
                set_hints(properties, lines)?;
            }
            "point" => self.point(&parse::<Vec<_>>(coordinates()?)?, |points| {
                properties.iter().try_for_each(|(name, value)| set_member(points, name, value))
            }),
            "multipoint" => {
                let series = series(properties);
                for (index, position) in parse::<Vec<Vec<_>>>(coordinates()?)?.iter().enumerate() {
                    self.point(position, |points| set_series(&series, index, points));
                }
            }
            "polygon" | "multipolygon" => self.polygons += 1,
            _ => return Err(format!("{} is not a GeoJSON type", quoted(&object.kind))),
        }
        Ok(())
    }

    fn point(&mut self, position: &[f64], fill: impl FnOnce(&mut Table) -> Result<(), String>) {
        let place = self.place();
        let added = add_row(place, position, self.crs.as_ref(), &mut self.points);
        if let Err(cause) = added.and_then(|()| fill(&mut self.points)) {
            self.bad_point.get_or_insert_with(|| self.points.error_at(place, cause));
        }
    }

    fn line(
        &mut self,
        positions: &[Vec<f64>],
        series: &[Series<'_>],
        lines: &mut Table,
    ) -> Result<(), String> {
        let (series, misfits): (Vec<_>, Vec<_>) =
            series.iter().cloned().partition(|(_, values)| values.len() == positions.len());
        let times = misfits.iter().find(|(title, _)| TIMES.contains(&&**title));
        if let Some((_, times)) = times.filter(|_| !self.ignores_times) {
            let (positions, times) =
                (plural(positions.len(), "position"), plural(times.len(), "time"));
            return Err(format!(
                "a line has {positions} but {times}; add --speed to ignore the times"
            ));
        }
        for (index, position) in positions.iter().enumerate() {
            self.position += 1;
            add_row(self.place(), position, self.crs.as_ref(), lines)?;
            set_series(&series, index, lines)?;
        }
        self.position = 0;
        lines.end_line();
        Ok(())
    }
}

fn add_row(
    place: Place,
    position: &[f64],
    crs: Option<&Crs>,
    table: &mut Table,
) -> Result<(), String> {
    table.add_row(place)?;
    let &[east, north, ..] = position else {
        return Err("a position needs a longitude and a latitude".into());
    };
    let degrees = crs.map_or(Some([east, north]), |crs| crs.convert([east, north]));
    let [longitude_deg, latitude_deg] =
        degrees.ok_or_else(|| format!("{east:?}, {north:?} is no place in its crs"))?;
    let mut set = |role, title, value: f64| {
        let column = table.defined(role, title);
        table.set(column, &format!("{value:?}"));
    };
    set(Role::Longitude, "coordinate1", longitude_deg);
    set(Role::Latitude, "coordinate2", latitude_deg);
    if let Some(up) = position.get(2) {
        let no_unit = "its crs leaves open whether elevations are in feet; save the path in WGS84";
        let unit_m = crs.map_or(Some(1.0), Crs::vertical_unit_m).ok_or(no_unit)?;
        set(Role::Elevation, "coordinate3", up * unit_m);
    }
    if let Some(&measure) = position.get(3) {
        let column = table.titled("coordinate4")?;
        let trust = if measure >= LEAST_UNIX_TIME { Trust::Words } else { Trust::Hint };
        let name = || Name { rank: usize::MAX, ..Name::given(Role::Time, trust, None) };
        table.columns[column].name.get_or_insert_with(name);
        table.set(column, &format!("{measure:?}"));
    }
    Ok(())
}

/// A height for a whole line, such as a flight's altitude, is not read unasked but earns a doubt.
/// It stands at the line's last position.
fn set_hints(properties: &Members<'_>, lines: &mut Table) -> Result<(), String> {
    let is_about_height = |name: &Name| name.role.is_vertical() || name.role == Role::AltitudeMode;
    for (title, value) in properties {
        if !lines.rows.is_empty()
            && !value.get().starts_with(['[', '{'])
            && let Some(name) = Name::of(title).filter(is_about_height)
        {
            let column = lines.titled(title)?;
            lines.columns[column].name = Some(Name { trust: Trust::Hint, ..name });
            set_cell(lines, column, value)?;
        }
    }
    Ok(())
}

fn members(object: Option<&RawValue>) -> Members<'_> {
    object.and_then(|object| parse(object).ok()).unwrap_or_default()
}

/// The lists among a feature's properties. Of several with times, the one most wanted comes last.
fn series<'a>(properties: &Members<'a>) -> Vec<Series<'a>> {
    let nested = members(properties.get("coordinateProperties").copied()).into_iter();
    let nested = nested.map(|(name, value)| (format!("coordinateProperties.{name}"), value));
    let all = properties.iter().rev().map(|(name, &value)| (name.clone(), value)).chain(nested);
    all.filter_map(|(title, value)| Some((title, parse(value).ok()?))).collect()
}

/// The series of one part of a `MultiLineString`.
fn parts<'a>(series: &[Series<'a>], index: usize) -> Vec<Series<'a>> {
    let part = |(title, parts): &Series<'a>| Some((title.clone(), parse(parts.get(index)?).ok()?));
    series.iter().filter_map(part).collect()
}

fn set_series(series: &[Series<'_>], index: usize, table: &mut Table) -> Result<(), String> {
    for (title, values) in series {
        let is_times = TIMES.contains(&&**title);
        let column =
            if is_times { table.defined(Role::Time, title) } else { table.titled(title)? };
        values.get(index).map_or(Ok(()), |value| set_cell(table, column, value))?;
    }
    Ok(())
}

/// The `crs` member of GeoJSON from before RFC 7946, which GIS programs still write.
fn named_crs(crs: &Value) -> Result<Crs, String> {
    let name = crs["properties"]["name"].as_str().or(crs.as_str()).map(String::from);
    match Crs::named(&name.unwrap_or_else(|| crs["properties"]["code"].to_string())) {
        Ok(Crs::Local(_)) | Err(_) => Err(format!(
            "its crs {} is not a known one; save the path in WGS84",
            quoted(&crs["properties"].to_string())
        )),
        known => known,
    }
}
