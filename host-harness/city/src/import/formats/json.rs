//! A city in JSON of any kind: GeoJSON, CityJSON or the original demo's.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

use super::{cityjson, geojson};
use crate::import::collector::Collector;
use crate::import::coordinates::{Convention, Declared};
use crate::import::folder;
use crate::input::geojson::crs;
use crate::input::json::{self, Handler, Reading, Within, corners, member, text};
use crate::input::{Error, quoted};

pub fn read(
    path: &Path,
    text: impl Read,
    collector: &mut Collector<'_>,
) -> Result<Option<Value>, Error> {
    let mut reader = Reader {
        path,
        collector,
        features: 0,
        city_json: cityjson::Reader::default(),
        declared: Declared::new(Convention::Map),
        original_meta: None,
    };
    json::walk(path, text, &mut reader)?;
    let Reader { declared, original_meta, .. } = reader;
    let place_name = if declared.convention == Convention::Map { "feature" } else { "building" };
    collector.finish_file(path, place_name, declared)?;
    Ok(original_meta)
}

struct Reader<'a, 'b> {
    path: &'a Path,
    collector: &'a mut Collector<'b>,
    features: u64,
    city_json: cityjson::Reader,
    declared: Declared,
    original_meta: Option<Value>,
}

impl Handler for Reader<'_, '_> {
    fn reading(&self, name: &str) -> Reading {
        match name {
            "features" | "cityobjects" | "vertices" => Reading::ByItem,
            "appearance" | "geometry-templates" | "elements" | "arcs" => Reading::Skipped,
            _ => Reading::Whole,
        }
    }

    fn item(&mut self, Within { list, name, .. }: Within<'_>, item: Value) -> Result<(), Error> {
        let read = match list {
            "vertices" => self.city_json.add_vertex(&item),
            "cityobjects" if name.is_empty() => Err("a city object has no identifier".into()),
            "cityobjects" => {
                let added = self.city_json.add_object(name, &item, self.collector);
                added.map_err(|cause| format!("{}: {cause}", quoted(name)))
            }
            _ => self.feature(&item),
        };
        read.map_err(|cause| Error::new(self.path, cause))
    }

    fn document(&mut self, document: Value) -> Result<(), Error> {
        self.finish(document).map_err(|cause| Error::new(self.path, cause))
    }
}

impl Reader<'_, '_> {
    fn feature(&mut self, feature: &Value) -> Result<(), String> {
        self.features += 1;
        geojson::read_feature(feature, self.features, self.collector)
            .and_then(|()| self.declare(crs(feature)))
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
    fn finish(&mut self, document: Value) -> Result<(), String> {
        let kind = text(&document, "type").unwrap_or_default().to_lowercase();
        let has = |name| member(&document, name).is_some();
        match kind.as_str() {
            _ if has("features") => {
                self.declared.credit = self.declared.credit.take().or(geojson::credit(&document));
                self.declared.extent.extend(corners(member(&document, "bbox")));
                self.declare(crs(&document))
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
