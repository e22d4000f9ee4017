//! A file of one JSON document or many, of any kind. Members may come in any order, so what a
//! document is becomes clear only at its end; its long members are read a piece at a time.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::json_guard::{Allowance, Guard};
use super::{Outcome, cityjson, geojson};
use crate::import::coordinates::{Convention, Declared};
use crate::import::folder;
use crate::import::survey::Survey;
use crate::input::{Error, quoted};

pub fn read(path: &Path, text: impl BufRead, survey: &mut Survey<'_>) -> Result<Outcome, Error> {
    let allowance = Allowance::default();
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::new(Guard::new(text, &allowance)));
    let mut file = File {
        survey,
        allowance: &allowance,
        features: 0,
        city_json: cityjson::Reader::default(),
        declared: Declared { convention: Convention::Map, crs: None, credit: None },
        outcome: Outcome::Surveyed,
    };
    loop {
        allowance.renew();
        match json.end() {
            Ok(()) => break,
            Err(cause) if cause.is_io() => return Err(located(path, &cause)),
            Err(_) => Part(&mut file, Kind::Document).deserialize(&mut json),
        }
        .map_err(|cause| located(path, &cause))?;
    }
    let File { declared, outcome, .. } = file;
    let place_name = if declared.convention == Convention::Map { "feature" } else { "building" };
    survey.finish_file(path, place_name, declared)?;
    Ok(outcome)
}

fn located(path: &Path, cause: &serde_json::Error) -> Error {
    let (line, column, message) = (cause.line(), cause.column(), cause.to_string());
    let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
    let error = match cause.classify() {
        serde_json::error::Category::Eof => {
            Error::new(path, "the JSON ends early; is the file cut short?")
        }
        serde_json::error::Category::Syntax => {
            Error::new(path, format!("is not valid JSON: {message}"))
        }
        // A message may quote a value of any length.
        _ => Error::new(path, message.chars().take(400).collect::<String>()),
    };
    if line == 0 { error } else { error.at(format_args!("line {line}, column {column}")) }
}

/// A member of an object, in any letter case. Null is as good as none.
pub fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let object = object.as_object()?;
    let any_case = || Some(object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1);
    object.get(name).or_else(any_case).filter(|value| !value.is_null())
}

pub fn text<'a>(object: &'a Value, name: &str) -> Option<&'a str> {
    member(object, name)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// A finite number, also one in quotes.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n| n.is_finite())
}

/// The start of a value, for a message.
pub fn excerpt(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string().chars().take(60).collect(), quoted)
}

struct File<'a, 'b> {
    survey: &'a mut Survey<'b>,
    allowance: &'a Allowance,
    features: u64,
    city_json: cityjson::Reader,
    declared: Declared,
    outcome: Outcome,
}

impl File<'_, '_> {
    fn feature(&mut self, feature: &Value) -> Result<(), String> {
        self.features += 1;
        geojson::read_feature(feature, self.features, self.survey)
            .and_then(|()| self.declare(geojson::crs(feature)))
            .map_err(|cause| format!("feature {}: {cause}", self.features))
    }

    fn declare(&mut self, crs: Option<String>) -> Result<(), String> {
        match (&self.declared.crs, crs) {
            (Some(first), Some(crs)) if *first != crs && self.survey.options.crs.is_none() => {
                Err(format!("has two coordinate systems, {} and {}", quoted(first), quoted(&crs)))
            }
            (None, crs) => {
                self.declared.crs = crs;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Takes a document without its long members.
    fn document(&mut self, document: Value, has_features: bool) -> Result<(), String> {
        let kind = text(&document, "type").unwrap_or_default().to_lowercase();
        let has = |name| member(&document, name).is_some();
        match kind.as_str() {
            _ if has_features => {
                self.declared.credit = self.declared.credit.take().or(geojson::credit(&document));
                self.declare(geojson::crs(&document))
            }
            "featurecollection" => Err("the FeatureCollection has no \"features\"".into()),
            "cityjson" | "cityjsonfeature" => {
                self.declared.convention = Convention::CityJson;
                self.declared.credit = self.declared.credit.take().or(cityjson::credit(&document));
                self.declare(cityjson::crs(&document))?;
                self.city_json.finish_document(&document, kind == "cityjson", self.survey)
            }
            _ if has("geometry")
                || has("coordinates")
                || has("geometries")
                || kind == "feature" =>
            {
                self.feature(&document)
            }
            _ if has("sections") || has("counts") => {
                self.outcome = Outcome::Original(document);
                Ok(())
            }
            "topology" => Err("is TopoJSON; convert it with `ogr2ogr city.geojson FILE`".into()),
            _ if has("elements") => Err("is Overpass's own JSON; export it as GeoJSON".into()),
            _ if text(&document, "format") == Some(folder::FORMAT) => Err(format!(
                "is a city folder's manifest, which must be named {}",
                folder::MANIFEST
            )),
            _ => Err("is JSON, but not GeoJSON, CityJSON or the original's city.meta.json".into()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Document,
    Features,
    CityObjects,
    Vertices,
}

/// Reads one part of the file as it streams past.
struct Part<'a, 'b, 'c>(&'a mut File<'b, 'c>, Kind);

impl<'de> DeserializeSeed<'de> for Part<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.1 {
            Kind::Document => "a GeoJSON or CityJSON object",
            Kind::Features => "an array of features",
            Kind::CityObjects => "an object of city objects",
            Kind::Vertices => "an array of vertices",
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if self.1 == Kind::CityObjects {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let Self(file, kind) = self;
        loop {
            file.allowance.renew();
            let read = match kind {
                Kind::Vertices => items.next_element()?.map(|v| file.city_json.add_vertex(&v)),
                _ => items.next_element::<Value>()?.map(|feature| file.feature(&feature)),
            };
            let Some(read) = read else { return Ok(()) };
            read.map_err(de::Error::custom)?;
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        match self {
            Self(file, Kind::Document) => read_document(file, members),
            Self(file, Kind::CityObjects) => {
                while let Some((id, object)) = members.next_entry::<String, Value>()? {
                    file.allowance.renew();
                    let read = file.city_json.add_object(&id, &object, file.survey);
                    read.map_err(|cause| de::Error::custom(format!("{}: {cause}", quoted(&id))))?;
                }
                Ok(())
            }
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}

fn read_document<'de, A: MapAccess<'de>>(
    file: &mut File<'_, '_>,
    mut members: A,
) -> Result<(), A::Error> {
    let (mut rest, mut has_features) = (Map::new(), false);
    while let Some(key) = members.next_key::<String>()? {
        match key.to_lowercase().as_str() {
            "features" => {
                has_features = true;
                members.next_value_seed(Part(file, Kind::Features))?;
            }
            "cityobjects" => members.next_value_seed(Part(file, Kind::CityObjects))?,
            "vertices" => members.next_value_seed(Part(file, Kind::Vertices))?,
            "appearance" | "geometry-templates" | "elements" | "arcs" => {
                file.allowance.lift();
                members.next_value::<IgnoredAny>()?;
                file.allowance.renew();
                rest.insert(key, Value::Bool(true));
            }
            _ => _ = rest.insert(key, members.next_value()?),
        }
    }
    file.document(Value::Object(rest), has_features).map_err(de::Error::custom)
}
