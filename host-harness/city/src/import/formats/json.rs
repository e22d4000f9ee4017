//! A file of one JSON document or many, of any kind. Members may come in any order, so what a
//! document is becomes clear only at its end; its long members are read a piece at a time.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::json_limits::{LimitedJson, PieceBudget};
use super::json_value::{corners, member, text};
use super::{cityjson, geojson};
use crate::import::collector::Collector;
use crate::import::coordinates::{Convention, Declared};
use crate::import::folder;
use crate::input::{Error, quoted};

pub fn read(
    path: &Path,
    text: impl BufRead,
    collector: &mut Collector<'_>,
) -> Result<Option<Value>, Error> {
    let budget = PieceBudget::default();
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::new(LimitedJson::new(text, &budget)));
    let mut reader = Reader {
        collector,
        budget: &budget,
        features: 0,
        city_json: cityjson::Reader::default(),
        declared: Declared::new(Convention::Map),
        original_meta: None,
    };
    loop {
        budget.renew();
        match json.end() {
            Ok(()) => break,
            Err(cause) if cause.is_io() => return Err(located(path, &cause)),
            Err(_) => Streamed(&mut reader, Expected::Document).deserialize(&mut json),
        }
        .map_err(|cause| located(path, &cause))?;
    }
    let Reader { declared, original_meta, .. } = reader;
    let place_name = if declared.convention == Convention::Map { "feature" } else { "building" };
    collector.finish_file(path, place_name, declared)?;
    Ok(original_meta)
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

struct Reader<'a, 'b> {
    collector: &'a mut Collector<'b>,
    budget: &'a PieceBudget,
    features: u64,
    city_json: cityjson::Reader,
    declared: Declared,
    original_meta: Option<Value>,
}

impl Reader<'_, '_> {
    fn feature(&mut self, feature: &Value) -> Result<(), String> {
        self.features += 1;
        geojson::read_feature(feature, self.features, self.collector)
            .and_then(|()| self.declare(geojson::crs(feature)))
            .map_err(|cause| format!("feature {}: {cause}", self.features))
    }

    fn declare(&mut self, crs: Option<String>) -> Result<(), String> {
        match (&self.declared.crs, crs) {
            (Some(first), Some(crs)) if *first != crs && self.collector.options.crs.is_none() => {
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
                self.declared.extent.extend(corners(member(&document, "bbox")));
                self.declare(geojson::crs(&document))
            }
            "featurecollection" => Err("the FeatureCollection has no \"features\"".into()),
            "cityjson" | "cityjsonfeature" => {
                self.declared.convention = Convention::CityJson;
                self.declared.credit = self.declared.credit.take().or(cityjson::credit(&document));
                self.declared.extent.extend(cityjson::extent(&document));
                self.declare(cityjson::crs(&document))?;
                self.city_json.finish_document(&document, kind == "cityjson", self.collector)
            }
            _ if has("geometry")
                || has("coordinates")
                || has("geometries")
                || kind == "feature" =>
            {
                self.feature(&document)
            }
            _ if has("sections") || has("counts") => {
                self.original_meta = Some(document);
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
enum Expected {
    Document,
    Features,
    CityObjects,
    Vertices,
}

/// Reads one part of the file as it streams past.
struct Streamed<'a, 'b, 'c>(&'a mut Reader<'b, 'c>, Expected);

impl<'de> DeserializeSeed<'de> for Streamed<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Streamed<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.1 {
            Expected::Document => "a GeoJSON or CityJSON object",
            Expected::Features => "an array of features",
            Expected::CityObjects => "an object of city objects",
            Expected::Vertices => "an array of vertices",
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if self.1 == Expected::CityObjects {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        let Self(reader, kind) = self;
        loop {
            reader.budget.renew();
            let read = match kind {
                Expected::Vertices => {
                    items.next_element()?.map(|v| reader.city_json.add_vertex(&v))
                }
                _ => items.next_element::<Value>()?.map(|feature| reader.feature(&feature)),
            };
            let Some(read) = read else { return Ok(()) };
            read.map_err(de::Error::custom)?;
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        match self {
            Self(reader, Expected::Document) => read_document(reader, members),
            Self(reader, Expected::CityObjects) => {
                while let Some((id, object)) = members.next_entry::<String, Value>()? {
                    reader.budget.renew();
                    let read = reader.city_json.add_object(&id, &object, reader.collector);
                    read.map_err(|cause| de::Error::custom(format!("{}: {cause}", quoted(&id))))?;
                }
                Ok(())
            }
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}

fn read_document<'de, A: MapAccess<'de>>(
    reader: &mut Reader<'_, '_>,
    mut members: A,
) -> Result<(), A::Error> {
    let (mut rest, mut has_features) = (Map::new(), false);
    while let Some(key) = members.next_key::<String>()? {
        match key.to_lowercase().as_str() {
            "features" => {
                has_features = true;
                members.next_value_seed(Streamed(reader, Expected::Features))?;
            }
            "cityobjects" => members.next_value_seed(Streamed(reader, Expected::CityObjects))?,
            "vertices" => members.next_value_seed(Streamed(reader, Expected::Vertices))?,
            "appearance" | "geometry-templates" | "elements" | "arcs" => {
                reader.budget.lift();
                members.next_value::<IgnoredAny>()?;
                reader.budget.renew();
                rest.insert(key, Value::Bool(true));
            }
            _ => _ = rest.insert(key, members.next_value()?),
        }
    }
    reader.document(Value::Object(rest), has_features).map_err(de::Error::custom)
}
