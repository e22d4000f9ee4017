//! Paths in JSON: one document or a sequence, each GeoJSON, a pose, or a list of them.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::geojson::Features;
use super::members::{Members, parse, set_member};
use crate::input::{Error, quoted};
use crate::trace::read::columns::table::{Place, Table};

/// Begins each text of an RFC 8142 sequence.
pub const RECORD_SEPARATOR: char = '\u{1e}';
const VERSION: f64 = 1.0;

/// Enough of an object to tell what it is.
#[derive(Deserialize)]
#[serde(expecting = "a pose or a GeoJSON object")]
struct Head<'a> {
    #[serde(rename = "type")]
    kind: Option<Value>,
    version: Option<Value>,
    #[serde(borrow)]
    poses: Option<Vec<&'a RawValue>>,
}

pub fn read(path: &Path, mut text: String, ignores_times: bool) -> Result<Table, Error> {
    if text.contains(RECORD_SEPARATOR) {
        text = text.replace(RECORD_SEPARATOR, " ");
    }
    let (mut table, mut features) = (Table::new(path), Features::new(path, ignores_times));
    let length = text.trim().len();
    for document in Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let document = document.map_err(|cause| Error::new(path, format!("bad JSON: {cause}")))?;
        let items: Vec<&RawValue> = serde_json::from_str(document.get()).unwrap_or(vec![document]);
        let is_alone = document.get().starts_with('{') && document.get().len() == length;
        items.into_iter().try_for_each(|value| item(value, is_alone, &mut table, &mut features))?;
    }
    table.merge_synonyms();
    features.finish(table)
}

fn item(
    item: &RawValue,
    is_alone: bool,
    table: &mut Table,
    features: &mut Features,
) -> Result<(), Error> {
    if !item.get().starts_with('{') {
        return pose(item, table);
    }
    let head: Head<'_> = parse(item).map_err(|cause| table.error(cause))?;
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    match (head.kind, head.poses, head.version) {
        (_, Some(_), Some(version)) if number(&version) != Some(VERSION) => Err(table
            .error(format!("has version {version}, but this cellcity reads version {VERSION}"))),
        (_, Some(poses), version) => {
            table.is_versioned = version.is_some();
            poses.into_iter().try_for_each(|value| pose(value, table))
        }
        (Some(Value::String(kind)), ..) if Features::knows(&kind) => features.read(item, table),
        _ => match is_alone.then(|| listed_poses(item)).flatten() {
            Some((name, poses)) => {
                table.notes.push(format!("the path is its list {}", quoted(&name)));
                poses.into_iter().try_for_each(|value| pose(value, table))
            }
            None => pose(item, table),
        },
    }
}

/// The longest list of objects in a document, which programs name as they like.
fn listed_poses(document: &RawValue) -> Option<(String, Vec<&RawValue>)> {
    let members: Members<'_> = parse(document).ok()?;
    let lists = members.into_iter().filter_map(|(name, value)| {
        let list: Vec<&RawValue> = parse(value).ok()?;
        list.first()?.get().starts_with('{').then_some((name, list))
    });
    lists.max_by_key(|(_, list)| list.len())
}

fn pose(item: &RawValue, table: &mut Table) -> Result<(), Error> {
    let place = Place::Pose(table.rows.len() as u32 + 1);
    let filled = table.add_row(place).and_then(|()| fill(item, table));
    filled.map_err(|cause| table.error_at(place, cause))
}

fn fill(item: &RawValue, table: &mut Table) -> Result<(), String> {
    let mut members: Members<'_> = parse(item)?;
    if let Some(&position) = members.get("position") {
        let axes = ["x", "y", "z"].map(String::from);
        let xyz = parse::<[&RawValue; 3]>(position).map(|xyz| axes.into_iter().zip(xyz).collect());
        let xyz: Members<'_> =
            xyz.or_else(|_| parse(position)).map_err(|_| "its position is not [x, y, z]")?;
        members.remove("position");
        members.extend(xyz);
    }
    let planes = members.remove("planes").filter(|planes| planes.get() != "null");
    if let (Some(row), Some(planes)) = (table.rows.last_mut(), planes) {
        row.planes = Some(self::planes(planes)?.into());
    }
    members.iter().try_for_each(|(name, value)| set_member(table, name, value))
}

/// 24 numbers, or six lists of four.
fn planes(value: &RawValue) -> Result<[[f32; 4]; 6], String> {
    let planes =
        parse::<[f64; 24]>(value).map(bytemuck::cast).or_else(|_| parse::<[[f64; 4]; 6]>(value));
    let planes = planes.map_err(|_| "its planes are not 24 numbers: a, b, c, d for six planes")?;
    let planes = planes.map(|plane| plane.map(|value| value as f32));
    match planes.as_flattened().iter().position(|value| !value.is_finite()) {
        Some(index) => Err(format!("planes[{index}] is too large for an f32")),
        None => Ok(planes),
    }
}
