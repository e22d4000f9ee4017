//! Paths in JSON: one document or a sequence, each GeoJSON, a pose, or a list of them.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::clock::Clock;
use super::field::{Field, Layout};
use super::geojson::Features;
use super::route::{Frame, Route, Waypoint};
use crate::input::{Error, quoted};
use crate::trace::Pose;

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

pub fn read(path: &Path, mut text: String, route: &mut Route) -> Result<(), Error> {
    if text.contains(RECORD_SEPARATOR) {
        text = text.replace(RECORD_SEPARATOR, " ");
    }
    let mut reader = Reader { path, route, features: Features::default(), layout: None };
    for document in Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let document = document.map_err(|cause| Error::new(path, format!("bad JSON: {cause}")))?;
        let items: Vec<&RawValue> = serde_json::from_str(document.get()).unwrap_or(vec![document]);
        items.into_iter().try_for_each(|item| reader.item(item))?;
    }
    reader.features.finish(path, reader.route)
}

struct Reader<'a> {
    path: &'a Path,
    route: &'a mut Route,
    features: Features,
    /// The last pose's members, which the next is likely to have too.
    layout: Option<(Vec<String>, Layout)>,
}

impl Reader<'_> {
    fn item(&mut self, item: &RawValue) -> Result<(), Error> {
        if !item.get().starts_with('{') {
            return self.pose(item);
        }
        let head: Head<'_> = parse(item).map_err(|cause| Error::new(self.path, cause))?;
        match (head.kind, head.poses, head.version) {
            (_, Some(_), Some(version)) if number("", &version) != Ok(Some(VERSION)) => {
                Err(Error::new(
                    self.path,
                    format!("has version {version}, but this cellcity reads version {VERSION}"),
                ))
            }
            (_, Some(poses), _) => poses.into_iter().try_for_each(|pose| self.pose(pose)),
            (Some(Value::String(kind)), ..) if Features::knows(&kind) => {
                self.features.read(self.path, item, self.route)
            }
            _ => self.pose(item),
        }
    }

    fn pose(&mut self, item: &RawValue) -> Result<(), Error> {
        let number = self.route.points.len() + 1;
        let point = self.waypoint(item);
        point
            .and_then(|point| self.route.push(point))
            .map_err(|cause| Error::new(self.path, cause).at(format_args!("pose {number}")))
    }

    fn waypoint(&mut self, item: &RawValue) -> Result<Waypoint, String> {
        let mut members: Map<String, Value> = parse(item)?;
        if let Some(position) = members.remove("position") {
            let xyz = match position {
                Value::Array(xyz) if xyz.len() == 3 => xyz,
                Value::Object(_) => ["x", "y", "z"].map(|axis| position[axis].clone()).into(),
                _ => return Err("its position is not [x, y, z]".into()),
            };
            members.extend(["x", "y", "z"].map(String::from).into_iter().zip(xyz));
        }
        let planes = members.remove("planes").filter(|planes| !planes.is_null());
        let (names, values): (Vec<String>, Vec<Value>) = members.into_iter().unzip();
        self.layout.take_if(|(known, _)| *known != names);
        let (_, layout) = self.layout.get_or_insert_with(|| (names.clone(), Layout::of(&names)));
        if let Some(fault) = &layout.fault {
            return Err(fault.clone());
        }

        let number = |index: usize| number(&names[index], &values[index]);
        let no_position = "has no position: expected x and z, or latitude and longitude";
        let (frame, axes) = layout.position().ok_or(no_position)?;
        let axis = |field| layout.value(field, number)?.ok_or(no_position.to_owned());
        let mut point = layout.waypoint(frame, [axis(axes[0])?, axis(axes[1])?], number)?;
        if let Some(index) = layout.index(Field::Time) {
            let scale = layout.scale(Field::Time);
            point.time_s = time(&values[index], scale, &mut self.route.clock)?;
        }
        if let Some(planes) = planes.map(|planes| self::planes(&planes)).transpose()? {
            // A record spells out the standard camera's planes too, and that camera can be turned.
            let is_standard =
                point.heading_deg.zip(point.pitch_deg).is_some_and(|(heading, pitch)| {
                    frame == Frame::Local
                        && Pose::looking(0.0, point.position(), heading, pitch).planes == planes
                });
            point.planes = (!is_standard).then(|| planes.into());
        }
        Ok(point)
    }
}

/// Reads a part of the file. The line and column in an error would be those within the part.
pub fn parse<'a, T: Deserialize<'a>>(part: &'a RawValue) -> Result<T, String> {
    serde_json::from_str(part.get()).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        cause.chars().take(200).collect()
    })
}

/// A number times `scale` in seconds, or a timestamp.
pub fn time(value: &Value, scale: f64, clock: &mut Clock) -> Result<Option<f64>, String> {
    match value {
        _ if !clock.is_enabled() => Ok(None),
        Value::String(text) if text.contains(':') => clock.timestamp(text),
        value => number("time", value)?.map_or(Ok(None), |number| clock.number(number * scale)),
    }
}

fn number(name: &str, value: &Value) -> Result<Option<f64>, String> {
    let number = match value {
        Value::Null => return Ok(None),
        Value::String(text) => text.trim().parse().ok(),
        value => value.as_f64(),
    };
    number.filter(|number| number.is_finite()).map(Some).ok_or_else(|| {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        format!("{name} {} is not a number", quoted(&text))
    })
}

/// 24 numbers, or six lists of four.
fn planes(value: &Value) -> Result<[[f32; 4]; 6], String> {
    let flat = <[f64; 24]>::deserialize(value);
    let planes = flat.map(bytemuck::cast).or_else(|_| <[[f64; 4]; 6]>::deserialize(value));
    let planes = planes.map_err(|_| "its planes are not 24 numbers: a, b, c, d for six planes")?;
    let planes = planes.map(|plane| plane.map(|value| value as f32));
    match planes.as_flattened().iter().position(|value| !value.is_finite()) {
        Some(index) => Err(format!("planes[{index}] is too large for an f32")),
        None => Ok(planes),
    }
}
