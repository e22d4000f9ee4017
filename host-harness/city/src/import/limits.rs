//! What an import refuses. Each is well above what publishers ship.

use std::path::Path;

use crate::input::{self, Error};

/// One file, packed or unpacked.
pub const MAX_FILE_BYTES: u64 = 32 << 30;
/// All files together.
const MAX_BUILDINGS: usize = 10_000_000;
/// The outlines of all files together, and the models of one CityJSON or CityGML building or document.
const MAX_VERTICES: usize = 200_000_000;
/// From the origin to a building. There, the tangent plane shortens lengths by 0.3%.
pub const MAX_REACH_M: f64 = 500_000.0;

/// The size of a file that is within the limit. A pipe's is 0.
pub fn file_size(path: &Path) -> Result<u64, Error> {
    input::file_size(path, MAX_FILE_BYTES)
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
