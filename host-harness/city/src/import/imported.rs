//! The result of an import.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::report::Report;
use crate::city::City;
use crate::input::Error;

/// A city, and what was made of the files that it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The city. It carries its label, its credit and its input's hash.
    pub city: City,
    /// What was kept, skipped and defaulted.
    pub report: Report,
    pub(super) inputs: Vec<Input>,
    /// The question that a stored city raises if many of its heights were invented.
    pub(super) invented_heights: Option<Error>,
}

impl Imported {
    /// A city that came as tables and chunks.
    pub(super) fn whole(city: City, inputs: Vec<Input>) -> Self {
        let report = Report { kept: city.buildings().len() as u64, ..Report::default() };
        Self { city, report, inputs, invented_heights: None }
    }

    /// Checks that a memory budget may rest on this city.
    ///
    /// # Errors
    /// If it is a city folder in which more than one building in twenty has an invented height, and
    /// the options did not accept that height.
    pub fn check_heights(&self) -> Result<(), Error> {
        self.invented_heights.clone().map_or(Ok(()), Err)
    }
}

/// A file that a city was read from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    name: String,
    pub sha256: String,
}

impl Input {
    pub fn new(path: &Path, sha256: String) -> Self {
        Self { name: file_name(path), sha256 }
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
