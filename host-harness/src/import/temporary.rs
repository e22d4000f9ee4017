//! Reading cities from files.

use std::path::Path;

use serde_json::Value;

use crate::city::{City, Layout, Origin, Site, usage};

/// Reads WGS84 GeoJSON footprints that have a numeric `height`.
pub fn geojson(
    path: &Path,
    origin: Option<Origin>,
    half_extent_m: Option<f64>,
    chunk_size_m: f64,
) -> Result<City, Box<dyn std::error::Error + Send + Sync>> {
    use sha2::Digest;
    let bytes = std::fs::read(path)?;
    let json: Value = serde_json::from_slice(&bytes)?;
    let mut read = Vec::new();
    for feature in json["features"].as_array().ok_or("no features")? {
        let coordinates = feature["geometry"]["coordinates"].clone();
        let polygons: Vec<Vec<Vec<[f64; 2]>>> = match feature["geometry"]["type"].as_str() {
            Some("Polygon") => vec![serde_json::from_value(coordinates)?],
            Some("MultiPolygon") => serde_json::from_value(coordinates)?,
            _ => continue,
        };
        let mut rings: Vec<_> = polygons.into_iter().filter_map(|p| p.into_iter().next()).collect();
        rings.iter_mut().for_each(|ring| _ = ring.pop());
        read.push((rings, feature["properties"]["height"].as_f64().ok_or("no height")?));
    }
    let middle = |axis: usize| {
        let all = || read.iter().flat_map(|(rings, _)| rings).flatten().map(|point| point[axis]);
        (all().fold(f64::MAX, f64::min) + all().fold(f64::MIN, f64::max)) / 2.0
    };
    let origin = origin.map_or_else(|| Origin::new(middle(1), middle(0)), Ok)?;
    let mut layout = Layout::default();
    for (rings, height_m) in &read {
        let points: Vec<_> = rings.iter().flatten().map(|p| origin.project(p[1], p[0])).collect();
        let lengths: Vec<_> = rings.iter().map(|ring| ring.len() as u32).collect();
        let seed = rings.iter().flatten().fold(0, |seed, p| seed ^ p[0].to_bits() as u8);
        let height_m = *height_m as f32;
        let site = Site { height_m, ground_m: None, radius_m: None, usage: usage::UNKNOWN, seed };
        layout.push(&points, &lengths, site);
    }
    let grid = layout.grid(half_extent_m, chunk_size_m)?;
    let label = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut city = layout.into_city(label, grid)?;
    city.origin = Some(origin);
    city.input_sha256 =
        Some(sha2::Sha256::digest(bytes).iter().map(|b| format!("{b:02x}")).collect());
    Ok(city)
}
