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
    /// The questions that the city raises if many of its heights or radii were invented.
    pub(super) budget_doubts: Option<Error>,
}

impl Imported {
    /// A city that came as tables and chunks.
    pub(super) fn whole(city: City, inputs: Vec<Input>) -> Self {
        let report = Report { kept: city.buildings().len() as u64, ..Report::default() };
        Self { city, report, inputs, budget_doubts: None }
    }

    /// Checks that a memory budget may rest on this city.
    ///
    /// # Errors
    /// If more than one building in twenty has an invented height or radius, and the options did not
    /// accept it.
    pub fn check_for_budget(&self) -> Result<(), Error> {
        self.budget_doubts.clone().map_or(Ok(()), Err)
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
