//! The readers. Each streams its file into the survey.

mod citygml;
mod cityjson;
mod csv;
mod geojson;
mod json;
mod json_guard;
pub mod original;
mod wkt;
mod xml;

use std::io::BufRead;
use std::path::Path;

use super::source::Syntax;
use super::survey::Survey;
use crate::input::Error;

/// What a file turned out to be.
pub enum Outcome {
    /// Buildings, which the survey now has.
    Surveyed,
    /// The original demo's `city.meta.json`.
    Original(serde_json::Value),
}

pub fn read(
    path: &Path,
    syntax: Syntax,
    text: &mut dyn BufRead,
    survey: &mut Survey<'_>,
) -> Result<Outcome, Error> {
    match syntax {
        Syntax::Json => json::read(path, text, survey),
        Syntax::Xml => citygml::read(path, text, survey).map(|()| Outcome::Surveyed),
        Syntax::Csv => csv::read(path, text, survey).map(|()| Outcome::Surveyed),
    }
}
