//! The readers. Each streams its file into the collector.

mod citygml;
mod cityjson;
mod csv;
mod geojson;
mod json;
pub mod original;
mod properties;
mod wkt;

use std::fs::File;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::collector::Collector;
use super::limits::MAX_FILE_BYTES;
use crate::input::{Error, Foreign, Format, Source, hex, inspected};

/// Reads a file once, and tells `advance` of its bytes. It gives the original demo's
/// `city.meta.json`, if that is what the file turned out to be, and the file's SHA-256.
pub fn read(
    path: &Path,
    advance: &mut dyn FnMut(u64),
    collector: &mut Collector<'_>,
) -> Result<(Option<serde_json::Value>, String), Error> {
    let mut hasher = Sha256::new();
    let hashed = inspected(File::open(path).map_err(|cause| Error::new(path, cause))?, |bytes| {
        hasher.update(&*bytes);
        advance(bytes.len() as u64);
        Ok(())
    });
    let source = Source::new(path, hashed, MAX_FILE_BYTES)?;
    let original_meta = match (source.format(), source.text()) {
        (Format::Json, text) => json::read(path, text, collector),
        (Format::Xml, text) => citygml::read(path, text, collector).map(|()| None),
        (Format::Text, text) => csv::read(path, text, collector).map(|()| None),
        (Format::Foreign(format), _) => Err(Error::new(path, advice(format))),
        (Format::Empty, _) => Err(Error::new(path, "is empty")),
        (Format::Binary, _) => {
            Err(Error::new(path, "is not text in UTF-8, nor in UTF-16 with a byte-order mark"))
        }
    }?;
    Ok((original_meta, hex(&hasher.finalize())))
}

fn advice(format: Foreign) -> String {
    use Foreign::{FlatGeobuf, GeoPackage, Kml, OsmPbf, Parquet, Shapefile, Zip};
    let advice = match format {
        Zip => "unpack it, or save the sheet as CSV",
        OsmPbf => "convert it with `osmium export FILE -o city.geojson`",
        Shapefile | GeoPackage | Parquet | FlatGeobuf | Kml => {
            "convert it with `ogr2ogr city.geojson FILE`"
        }
        _ => "cities are read from GeoJSON, CSV, CityJSON or CityGML",
    };
    format!("is {}; {advice}", format.name())
}
