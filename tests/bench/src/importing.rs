//! Importing a city, and one ten times as large.

use anyhow::{Context, Result, ensure};
use cellcity::import;
use serde_json::Value;

use crate::Subject;
use crate::timing::{best_of, nanoseconds};

/// A little more than Shibuya's width.
const DEGREES_APART: f64 = 0.025;

pub fn run(Subject { city_file, city, .. }: &Subject) -> Result<()> {
    let original: Value = serde_json::from_slice(&std::fs::read(city_file)?)?;
    let folder = tempfile::tempdir()?;
    let path = |copies: u32| folder.path().join(format!("{copies}.geojson"));
    for copies in [1, 10] {
        std::fs::write(path(copies), side_by_side(&original, copies)?.to_string())?;
    }
    let time_per_building = |copies: u32| {
        let buildings = copies as usize * city.buildings().len();
        let time = nanoseconds(|| {
            let imported = import::read(&[path(copies)], &import::Options::default())?;
            ensure!(imported.city.buildings().len() == buildings, "buildings were skipped");
            Ok(imported)
        });
        time.map(|time| time / buildings as f64)
    };
    let [usual, tenfold] = best_of(9, |_| Ok([time_per_building(1)?, time_per_building(10)?]))?;
    println!("time per imported building");
    crate::scale::compare("ten times the city", tenfold, usual);
    Ok(())
}

fn side_by_side(collection: &Value, copies: u32) -> Result<Value> {
    let originals = collection["features"].as_array().context("the city has no features")?;
    let mut features = Vec::new();
    for copy in 0..copies {
        for mut feature in originals.iter().cloned() {
            move_east(&mut feature["geometry"]["coordinates"], f64::from(copy) * DEGREES_APART);
            features.push(feature);
        }
    }
    Ok(serde_json::json!({ "type": "FeatureCollection", "features": features }))
}

fn move_east(coordinates: &mut Value, degrees: f64) {
    if let Some(longitude) = coordinates[0].as_f64() {
        // Rounded, so that a copy has as many digits to parse as the original.
        coordinates[0] = (((longitude + degrees) * 1e7).round() / 1e7).into();
    } else if let Some(parts) = coordinates.as_array_mut() {
        parts.iter_mut().for_each(|part| move_east(part, degrees));
    }
}
