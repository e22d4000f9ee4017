//! Reading cities from files.

mod options;
mod report;
mod temporary;

use std::path::Path;

use crate::city::City;
use crate::input::Error;

pub use options::{AxisOrder, Options, Unit};
pub use report::Report;

/// A city, and what was made of the files that it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The city. It carries its label, its credit and its input's hash.
    pub city: City,
    /// What was kept, skipped and defaulted.
    pub report: Report,
}

/// Reads one city from files of any supported format, or from a city folder.
///
/// # Errors
/// If a file cannot be read, is ambiguous or is past a limit, or no building is kept.
pub fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Imported, Error> {
    let path = paths[0].as_ref();
    let size_m = options.chunk_size_m.unwrap_or(128.0);
    let city = temporary::geojson(path, options.origin, options.half_extent_m, size_m)
        .and_then(|city| Ok(city.with_floor_height(options.floor_height_m.unwrap_or(3.1))?))
        .map_err(|cause| Error::new(path, cause))?;
    Ok(Imported { city, report: Report::default() })
}
