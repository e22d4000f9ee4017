//! Telling a file's format, and reading it into a table.

mod csv;
mod foreign;
mod geojson;
mod gpx;
mod json;
mod members;

use std::path::Path;

use super::columns::overrides::Overrides;
use super::columns::table::Table;
use crate::input::{self, Error};

const MAX_FILE_BYTES: u64 = 512 << 20;

/// The name's ending tells the format, or failing that the first character.
pub fn read(path: &Path, overrides: Overrides<'_>) -> Result<Table, Error> {
    let text = input::read_text(path, input::open(path)?, MAX_FILE_BYTES)?;
    if let Some(advice) = foreign::advice(&text) {
        return Err(Error::new(path, advice));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, ending)| ending);
    match (extension, text.trim_start().chars().next()) {
        (_, None) => Err(Error::new(path, "is empty")),
        ("csv" | "tsv", _) => csv::read(path, &text, overrides),
        ("gpx", _) | (_, Some('<')) => gpx::read(path, &text),
        ("json" | "geojson", _) | (_, Some('{' | '[' | json::RECORD_SEPARATOR)) => {
            json::read(path, text, overrides.ignores_times)
        }
        _ => csv::read(path, &text, overrides),
    }
}
