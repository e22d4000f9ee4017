//! GeoJSON (RFC 7946): its lines, or failing those its points.

use std::path::Path;

use serde_json::{Map, Value};

use super::members::{set_cell, set_member};
use crate::crs::Crs;
use crate::input::geojson::{self, Geometry, array};
use crate::input::json::{items, member, number};
use crate::input::words::plural;
use crate::input::{Error, quoted};
use crate::trace::read::columns::name::{Name, Trust};
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::table::{Place, Table};
use crate::trace::read::settings::SPEED;

/// Where converters from GPX and KML put a time for each position.
const TIMES: [&str; 3] = ["coordinateProperties.times", "coordTimes", "times"];
/// A fourth number may be any measure along the line. From here on it is a time after 1985.
const LEAST_UNIX_TIME: f64 = 5e8;

/// A property that is a list, and so may hold a value for each position.
type Series<'a> = (String, &'a [Value]);

/// What a file's objects have held so far, beside the lines that went into its table.
pub struct Features {
    ignores_times: bool,
    features: u32,
    /// The position being read, counted from 1, or 0.
    position: u32,
    polygons: usize,
    /// The last system that was named, and its name.
    crs: Option<(Crs, String)>,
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

    pub fn has_crs(&self) -> bool {
        self.crs.is_some()
    }

    /// Reads any GeoJSON object. `outer_crs` is that of its collection.
    pub fn read(
        &mut self,
        object: &Value,
        outer_crs: Option<String>,
        lines: &mut Table,
    ) -> Result<(), Error> {
        let crs = geojson::crs(object).or(outer_crs);
        if let Some(features) = member(object, "features") {
            return items(Some(features)).iter().try_for_each(|f| self.read(f, crs.clone(), lines));
        }
        self.features += u32::from(geojson::is_feature(object));
        let read = self.declare(crs).and_then(|()| self.feature(object, lines));
        read.map_err(|cause| lines.error_at(self.place(), cause))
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

    fn declare(&mut self, name: Option<String>) -> Result<(), String> {
        let is_new = |name: &String| self.crs.as_ref().is_none_or(|(_, known)| known != name);
        let Some(name) = name.filter(is_new) else { return Ok(()) };
        let known = Crs::named(&name).ok().filter(|crs| !matches!(crs, Crs::Local(_)));
        let unknown =
            || format!("its crs {} is not a known one; save the path in WGS84", quoted(&name));
        self.crs = Some((known.ok_or_else(unknown)?, name));
        Ok(())
    }

    fn feature(&mut self, feature: &Value, lines: &mut Table) -> Result<(), String> {
        let none = Map::new();
        let properties = member(feature, "properties").and_then(Value::as_object).unwrap_or(&none);
        let series = series(properties);
        for geometry in geojson::geometries(feature)? {
            match geometry {
                Geometry::LineString(positions) => {
                    self.line(positions, &series, lines)?;
                    set_hints(properties, lines)?;
                }
                Geometry::MultiLineString(all) => {
                    for (index, positions) in all.iter().enumerate() {
                        self.line(array(positions, "positions")?, &parts(&series, index), lines)?;
                    }
                    set_hints(properties, lines)?;
                }
                Geometry::Point(position) => self.point(position, |points| {
                    properties.iter().try_for_each(|(name, value)| set_member(points, name, value))
                }),
                Geometry::MultiPoint(positions) => {
                    for (index, position) in positions.iter().enumerate() {
                        self.point(position, |points| set_series(&series, index, points));
                    }
                }
                Geometry::Polygon(_) => self.polygons += 1,
            }
        }
        Ok(())
    }

    fn point(&mut self, position: &Value, fill: impl FnOnce(&mut Table) -> Result<(), String>) {
        let place = self.place();
        let added = add_row(place, position, self.crs.as_ref().map(|c| &c.0), &mut self.points);
        if let Err(cause) = added.and_then(|()| fill(&mut self.points)) {
            self.bad_point.get_or_insert_with(|| self.points.error_at(place, cause));
        }
    }

    fn line(
        &mut self,
        positions: &[Value],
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
                "a line has {positions} but {times}; add {SPEED} to ignore the times"
            ));
        }
        for (index, position) in positions.iter().enumerate() {
            self.position += 1;
            add_row(self.place(), position, self.crs.as_ref().map(|c| &c.0), lines)?;
            set_series(&series, index, lines)?;
        }
        self.position = 0;
        lines.end_line();
        Ok(())
    }
}

fn add_row(
    place: Place,
    position: &Value,
    crs: Option<&Crs>,
    table: &mut Table,
) -> Result<(), String> {
    table.add_row(place)?;
    let [east, north] = geojson::position(position)?;
    let further = |index: usize| match position.get(index).filter(|value| !value.is_null()) {
        Some(value) => number(value).map(Some).ok_or("a coordinate is not a number"),
        None => Ok(None),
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
    if let Some(up) = further(2)? {
        let no_unit = "its crs leaves open whether elevations are in feet; save the path in WGS84";
        let unit_m = crs.map_or(Some(1.0), Crs::vertical_unit_m).ok_or(no_unit)?;
        set(Role::Elevation, "coordinate3", up * unit_m);
    }
    if let Some(measure) = further(3)? {
        let column = table.titled("coordinate4")?;
        let trust = if measure >= LEAST_UNIX_TIME { Trust::Words } else { Trust::Hint };
        let name = || Name { rank: usize::MAX, ..Name::given(Role::Time, trust, None) };
        table.columns[column].name.get_or_insert_with(name);
        table.set(column, &format!("{measure:?}"));
    }
    Ok(())
}

/// A height for a whole line, such as a flight's altitude, is not read unasked but earns a question.
/// It stands at the line's last position.
fn set_hints(properties: &Map<String, Value>, lines: &mut Table) -> Result<(), String> {
    let is_about_height = |name: &Name| name.role.is_vertical() || name.role == Role::AltitudeMode;
    for (title, value) in properties {
        if !(lines.rows.is_empty() || value.is_array() || value.is_object())
            && let Some(name) = Name::of(title).filter(is_about_height)
        {
            let column = lines.titled(title)?;
            lines.columns[column].name = Some(Name { trust: Trust::Hint, ..name });
            set_cell(lines, column, value);
        }
    }
    Ok(())
}

/// The lists among a feature's properties. Of several with times, the one most wanted comes last.
fn series(properties: &Map<String, Value>) -> Vec<Series<'_>> {
    let nested = properties.get("coordinateProperties").and_then(Value::as_object).into_iter();
    let nested =
        nested.flatten().map(|(name, value)| (format!("coordinateProperties.{name}"), value));
    let all = properties.iter().rev().map(|(name, value)| (name.clone(), value)).chain(nested);
    all.filter_map(|(title, value)| Some((title, &value.as_array()?[..]))).collect()
}

/// The series of one part of a `MultiLineString`.
fn parts<'a>(series: &[Series<'a>], index: usize) -> Vec<Series<'a>> {
    let part =
        |(title, parts): &Series<'a>| Some((title.clone(), &parts.get(index)?.as_array()?[..]));
    series.iter().filter_map(part).collect()
}

fn set_series(series: &[Series<'_>], index: usize, table: &mut Table) -> Result<(), String> {
    for (title, values) in series {
        let is_times = TIMES.contains(&&**title);
        let column =
            if is_times { table.defined(Role::Time, title) } else { table.titled(title)? };
        set_cell(table, column, values.get(index).unwrap_or(&Value::Null));
    }
    Ok(())
}
