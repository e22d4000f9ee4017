//! Paths in JSON: one document or a sequence, each GeoJSON, a pose, or a list of them.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::geojson::Features;
use super::members::set_member;
use crate::input::json::{self, Handler, Reading, Within, excerpt, items, member, number};
use crate::input::{Error, geojson, quoted};
use crate::trace::read::columns::table::{Place, Table};

const VERSION: f64 = 1.0;

pub fn read(path: &Path, text: &str, ignores_times: bool) -> Result<Table, Error> {
    let pass = |crs| {
        let features = Features::new(path, ignores_times);
        let mut reader = Reader { table: Table::new(path), features, first: None, pieces: 0, crs };
        json::walk(path, text.as_bytes(), &mut reader).map(|()| reader)
    };
    let mut reader = pass(None)?;
    // A collection may name its system after its features.
    if let Some(crs) = reader.crs.take().filter(|_| !reader.features.has_crs()) {
        reader = pass(Some(crs))?;
    }
    if let Some(only) = reader.first.take() {
        read_alone(&only, &mut reader.table)?;
    }
    reader.table.merge_synonyms();
    reader.features.finish(reader.table)
}

struct Reader {
    table: Table,
    features: Features,
    /// The file's first object, until it is clear whether it is the only one.
    first: Option<Value>,
    pieces: usize,
    /// The system of the last collection.
    crs: Option<String>,
}

impl Handler for Reader {
    fn reading(&self, name: &str) -> Reading {
        if matches!(name, "poses" | "features") { Reading::ByItem } else { Reading::Whole }
    }

    fn item(&mut self, within: Within<'_>, item: Value) -> Result<(), Error> {
        self.begin_piece()?;
        match within.list {
            "poses" => {
                self.check_version(within.document).and_then(|()| pose(&item, &mut self.table))
            }
            "features" if geojson::is_object(&item) || geojson::is_feature(&item) => {
                let crs = geojson::crs(within.document).or(self.crs.clone());
                self.features.read(&item, crs, &mut self.table)
            }
            "features" if !geojson::is_object(within.document) => Ok(()),
            "features" => self.features.read(&item, None, &mut self.table),
            _ => self.object(&item),
        }
    }

    fn document(&mut self, document: Value) -> Result<(), Error> {
        self.begin_piece()?;
        if member(&document, "features").is_some() && geojson::is_object(&document) {
            self.crs = geojson::crs(&document).or(self.crs.take());
        } else if self.pieces == 1
            && !geojson::is_object(&document)
            && member(&document, "poses").is_none()
        {
            self.first = Some(document);
        } else {
            self.object(&document)?;
        }
        Ok(())
    }
}

impl Reader {
    fn begin_piece(&mut self) -> Result<(), Error> {
        self.pieces += 1;
        self.first.take().map_or(Ok(()), |first| self.object(&first))
    }

    fn object(&mut self, object: &Value) -> Result<(), Error> {
        if let Some(poses) = member(object, "poses") {
            self.check_version(object)?;
            items(Some(poses)).iter().try_for_each(|item| pose(item, &mut self.table))
        } else if geojson::is_object(object) {
            self.features.read(object, None, &mut self.table)
        } else {
            pose(object, &mut self.table)
        }
    }

    fn check_version(&mut self, document: &Value) -> Result<(), Error> {
        let version = member(document, "version");
        self.table.is_versioned = version.is_some();
        match version.filter(|version| number(version) != Some(VERSION)) {
            Some(other) => Err(self
                .table
                .error(format!("has version {other}, but this cellcity reads version {VERSION}"))),
            None => Ok(()),
        }
    }
}

/// The path is the object's longest list of objects, which programs name as they like.
fn read_alone(object: &Value, table: &mut Table) -> Result<(), Error> {
    let members = object.as_object().into_iter().flatten();
    let lists = members.map(|(name, value)| (name, items(Some(value))));
    let lists = lists.filter(|(_, list)| list.first().is_some_and(Value::is_object));
    match lists.max_by_key(|(_, list)| list.len()) {
        Some((name, poses)) => {
            table.notes.push(format!("the path is its list {}", quoted(name)));
            poses.iter().try_for_each(|item| pose(item, table))
        }
        None => pose(object, table),
    }
}

fn pose(item: &Value, table: &mut Table) -> Result<(), Error> {
    let place = Place::Pose(table.rows.len() as u32 + 1);
    let filled = table.add_row(place).and_then(|()| fill(item, table));
    filled.map_err(|cause| table.error_at(place, cause))
}

fn fill(item: &Value, table: &mut Table) -> Result<(), String> {
    let members = item.as_object();
    let members =
        members.ok_or_else(|| format!("expected an object, but found {}", excerpt(item)))?;
    for (name, value) in members {
        match (name.as_str(), value) {
            ("position", Value::Array(xyz)) if xyz.len() == 3 => {
                let mut axes = ["x", "y", "z"].into_iter().zip(xyz);
                axes.try_for_each(|(axis, value)| set_member(table, axis, value))?;
            }
            ("position", Value::Object(axes)) => {
                axes.iter().try_for_each(|(axis, value)| set_member(table, axis, value))?;
            }
            ("position", _) => return Err("its position is not [x, y, z]".into()),
            ("planes", Value::Null) => {}
            ("planes", _) => {
                let planes = planes(value)?;
                table.rows.last_mut().into_iter().for_each(|row| row.planes = Some(planes.into()));
            }
            _ => set_member(table, name, value)?,
        }
    }
    Ok(())
}

/// 24 numbers, or six lists of four.
fn planes(value: &Value) -> Result<[[f32; 4]; 6], String> {
    let flat = <[f64; 24]>::deserialize(value).map(bytemuck::cast);
    let planes = flat.or_else(|_| <[[f64; 4]; 6]>::deserialize(value));
    let planes = planes.map_err(|_| "its planes are not 24 numbers: a, b, c, d for six planes")?;
    let planes = planes.map(|plane| plane.map(|value| value as f32));
    match planes.as_flattened().iter().position(|value| !value.is_finite()) {
        Some(index) => Err(format!("planes[{index}] is too large for an f32")),
        None => Ok(planes),
    }
}
