//! What an import refuses. Each is well above what publishers ship.

use std::path::Path;

use crate::input::Error;
use crate::input::words::count;

/// One file, before and after gzip.
pub const MAX_FILE_BYTES: u64 = 32 << 30;
/// What is held in memory at once: a GeoJSON feature, a CityJSON object, or an XML tag or text.
pub const MAX_PIECE_BYTES: usize = 64 << 20;
/// The values in one piece of JSON. In memory each takes up to 150 bytes, however short it is.
pub const MAX_PIECE_VALUES: usize = 10_000_000;
/// An object takes the memory of so many values.
pub const VALUES_IN_AN_OBJECT: usize = 8;
/// Brackets of JSON and WKT, and elements of XML.
pub const MAX_DEPTH: usize = 100;
/// All files together.
const MAX_BUILDINGS: usize = 10_000_000;
/// The outlines of all files together, and the models of one CityJSON or CityGML building or document.
const MAX_VERTICES: usize = 200_000_000;
/// From the origin to a building. There, the tangent plane shortens lengths by 0.3%.
pub const MAX_REACH_M: f64 = 500_000.0;

/// The size of a file that is within the limit. A pipe's is 0.
pub fn file_size(path: &Path) -> Result<u64, Error> {
    match path.metadata().map_err(|cause| Error::new(path, cause))?.len() {
        bytes @ ..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(Error::new(path, too_large())),
    }
}

pub fn too_large() -> String {
    format!("is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30)
}

pub fn too_long(piece: &str) -> String {
    format!("{piece} is longer than the limit of {} MiB", MAX_PIECE_BYTES >> 20)
}

pub fn too_many_values() -> String {
    format!("a feature or object has more values than the limit of {}", count(MAX_PIECE_VALUES))
}

pub fn too_deep() -> String {
    format!("is nested deeper than the limit of {MAX_DEPTH} levels")
}

pub fn check_buildings(count: usize) -> Result<(), String> {
    check(count, MAX_BUILDINGS, "buildings")
}

pub fn check_vertices(count: usize) -> Result<(), String> {
    check(count, MAX_VERTICES, "vertices")
}

fn check(count: usize, limit: usize, things: &str) -> Result<(), String> {
    if count > limit { Err(format!("has more {things} than the limit of {limit}")) } else { Ok(()) }
}
