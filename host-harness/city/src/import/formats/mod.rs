//! The readers. Each streams its file into the collector.

mod citygml;
mod cityjson;
mod csv;
mod geojson;
mod json;
mod json_limits;
mod json_value;
pub mod original;
mod properties;
mod wkt;
mod xml;

use std::io::BufRead;
use std::path::Path;

use super::collector::Collector;
use super::stream::Syntax;
use crate::input::Error;

/// Returns the original demo's `city.meta.json`, if that is what the file turned out to be.
pub fn read(
    path: &Path,
    syntax: Syntax,
    text: &mut dyn BufRead,
    collector: &mut Collector<'_>,
) -> Result<Option<serde_json::Value>, Error> {
    match syntax {
        Syntax::Json => json::read(path, text, collector),
        Syntax::Xml => citygml::read(path, text, collector).map(|()| None),
        Syntax::Csv => csv::read(path, text, collector).map(|()| None),
    }
}
