//! Reading a file of any format into a table.

mod csv;
mod foreign;
mod geojson;
mod gpx;
mod json;
mod members;

use std::path::Path;

use super::columns::overrides::Overrides;
use super::columns::table::Table;
use crate::input::{Error, Format, Source};

const MAX_FILE_BYTES: u64 = 512 << 20;

pub fn read(path: &Path, overrides: Overrides<'_>) -> Result<Table, Error> {
    let source = Source::open(path, MAX_FILE_BYTES)?;
    match source.format() {
        Format::Empty => Err(Error::new(path, "is empty")),
        Format::Foreign(format) => Err(Error::new(path, foreign::advice(format))),
        Format::Xml => gpx::read(path, &source.into_string()?),
        Format::Json => json::read(path, &source.into_string()?, overrides.ignores_times),
        Format::Text | Format::Binary => csv::read(path, &source.into_string()?, overrides),
    }
}
