//! What an import refuses. Each is well above what publishers ship.

/// One file.
pub const MAX_FILE_BYTES: u64 = 32 << 30;
/// What is held in memory at once: a GeoJSON feature, a CityJSON object, or an XML tag or text.
pub const MAX_PIECE_BYTES: usize = 64 << 20;
/// Brackets of JSON and WKT, and elements of XML.
pub const MAX_DEPTH: usize = 100;
/// All files together.
const MAX_BUILDINGS: usize = 10_000_000;
/// The outlines of all files together, and the models of one CityJSON or CityGML building or document.
const MAX_VERTICES: usize = 200_000_000;
/// From the origin to a building. There, the tangent plane shortens lengths by 0.3%.
pub const MAX_REACH_M: f64 = 500_000.0;

pub fn too_large() -> String {
    format!("is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30)
}

pub fn too_long(piece: &str) -> String {
    format!("{piece} is longer than the limit of {} MiB", MAX_PIECE_BYTES >> 20)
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
