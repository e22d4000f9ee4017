//! Reading cities. Every file here is authored, apart from those of `real_data`.

mod city_models;
mod courtyards;
mod faults;
mod folder;
mod geojson;
mod invented;
mod limits;
mod original;
mod real_data;
mod sheets;
mod systems;

use std::path::PathBuf;

use cellcity::city::{Building, City};
use cellcity::import::{self, Imported, Options};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A file in a folder of its own.
fn saved(name: &str, content: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    (folder, path)
}

fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    // Most of these towns are about something else, and have no heights.
    options.default_height_m = Some(10.0);
    set(&mut options);
    options
}

/// Reads a file whose name does not give its format away.
fn read_with(
    content: impl AsRef<[u8]>,
    set: impl FnOnce(&mut Options),
) -> Result<Imported, String> {
    let (_folder, path) = saved("town", content);
    import::read(&[path], &options(set)).map_err(|error| error.to_string())
}

fn read(content: impl AsRef<[u8]>) -> Imported {
    read_with(content, |_| {}).unwrap()
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, expected: &[&str]) {
    let (_folder, path) = saved("town", content);
    assert_says(&crate::failure(crate::cellcity(&["invoice", "--city"]).arg(path), 2), expected);
}

#[track_caller]
fn assert_says(message: &str, expected: &[&str]) {
    expected.iter().for_each(|part| assert!(message.contains(part), "no {part:?} in: {message}"));
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// One figure of each building, from west to east.
fn each<T>(city: &City, figure: impl Fn(&Building) -> T) -> Vec<T> {
    let mut buildings = city.buildings().to_vec();
    buildings.sort_by(|a, b| a.x.total_cmp(&b.x));
    buildings.iter().map(figure).collect()
}

fn heights(imported: &Imported) -> Vec<f32> {
    each(&imported.city, |building| building.height_m)
}

fn counts(imported: &Imported) -> [u64; 3] {
    [imported.report.kept, imported.report.skipped, imported.report.defaulted]
}

fn square([x, y]: [f64; 2], side: f64) -> Value {
    let ring = [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]];
    json!({"type": "Polygon", "coordinates": [ring]})
}

fn feature(geometry: Value, properties: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": geometry})
}

/// A row of houses in Tokyo, from west to east, with these properties.
fn street(properties: Value) -> Vec<Value> {
    let plots = (0..).map(|index| square([139.7 + f64::from(index) * 3e-4, 35.66], 1e-4));
    plots.zip(properties.as_array().unwrap()).map(|(plot, p)| feature(plot, p.clone())).collect()
}

fn collection(features: &[Value]) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

fn in_system(name: &str, features: &[Value]) -> String {
    // The system comes last, so that it is not yet known as the features stream past.
    let crs = json!({"type": "name", "properties": {"name": name}});
    format!(r#"{{"features": {}, "type": "FeatureCollection", "crs": {crs}}}"#, json!(features))
}

#[track_caller]
fn assert_at(imported: &Imported, [latitude_deg, longitude_deg]: [f64; 2], tolerance_m: f64) {
    let origin = imported.city.origin().unwrap();
    assert!(origin.distance_m(latitude_deg, longitude_deg) <= tolerance_m, "{origin:?}");
}

#[track_caller]
fn assert_notes(imported: &Imported, expected: &[&str]) {
    assert_says(&imported.report.notes.join("\n"), expected);
}
