//! Files that other people published.

use std::fs;

use cellcity::import::Unit;
use cellcity::invoice::WorkerInvoice;

use super::*;

fn published(name: &str) -> Vec<u8> {
    fs::read(crate::real_data(&format!("cities/{name}"))).unwrap()
}

#[track_caller]
fn assert_centred(city: &City, latitude_deg: f64, longitude_deg: f64) {
    assert!(
        city.origin().unwrap().distance_m(latitude_deg, longitude_deg) < 2.0,
        "{:?}",
        city.origin()
    );
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn shibuya_has_its_published_figures_also_through_a_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let mut import =
        crate::cellcity(&["import", "--origin", "35.65945,139.70056", "--half-extent", "1050"]);
    import.arg(crate::real_data("cities/shibuya.geojson")).arg("-o").arg(scratch.path());
    let summary = crate::json(&mut import);
    assert_eq!(
        ["kept", "skipped", "defaulted", "chunks"].map(|name| &summary[name]),
        [7704, 0, 0, 233]
    );

    let city = import::read(&[scratch.path()], &Options::default()).unwrap().city;
    let workers = [0, 1, 2, 3, 4, 5].map(|id| WorkerInvoice::of(&city, id, 6));
    assert_eq!(workers.map(|worker| worker.buildings), [1323, 1283, 1400, 1252, 1337, 1109]);
    assert_eq!(
        workers.map(|worker| worker.upper_bound),
        [231_165, 229_895, 243_276, 236_979, 251_381, 212_397]
    );
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn manhattan_has_points_and_missing_heights() {
    let imported = read(published("manhattan-overpass.geojson"));
    assert_eq!(counts(&imported), [1239, 47, 9]);
    assert_eq!(imported.report.heights_from["levels"], 2);
    assert_says(imported.city.credit().unwrap(), &["openstreetmap.org", "ODbL"]);
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn delft_is_projected_and_has_no_heights() {
    let imported = read(published("delft-epsg28992.geojson"));
    assert_eq!(counts(&imported), [1529, 0, 1529]);
    // The middle of the same file after GDAL took it to WGS84.
    assert_centred(&imported.city, 52.000_058, 4.374_138);
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn new_york_is_in_feet_and_does_not_say_so() {
    assert_refused(
        published("nyc-wkt-feet.csv"),
        &["height_roof does not state", "--height-unit ft"],
    );
    let imported =
        read_with(published("nyc-wkt-feet.csv"), |o| o.height_unit = Some(Unit::Feet)).unwrap();
    assert_eq!(counts(&imported), [499, 0, 0]);
    assert_near(heights(&imported).into_iter().fold(0.0, f32::max), 167.214_468 * 0.3048, 1e-4);
    let east_m = each(&imported.city, |b| b.x);
    assert_near(east_m[498] - east_m[0], 45_000.0, 1_000.0);
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn the_3dbag_counts_each_building_once_and_its_solids_match_its_attributes() {
    let file = String::from_utf8(published("3dbag.city.jsonl")).unwrap();
    assert_eq!(counts(&read(&file)), [52, 0, 0]);
    let (header, features) = file.split_once('\n').unwrap();
    for line in features.lines() {
        let feature: Value = serde_json::from_str(line).unwrap();
        let attributes = &feature["CityObjects"][feature["id"].as_str().unwrap()]["attributes"];
        let level = |name: &str| attributes[name].as_f64().unwrap();
        let height_m = f64::from(heights(&read(format!("{header}\n{line}")))[0]);
        let roof_m = level("h_dak_50p") - level("h_maaiveld") - 0.5
            ..level("h_dak_max") - level("h_maaiveld") + 0.5;
        assert!(roof_m.contains(&height_m), "{height_m} is not in {roof_m:?}");
    }
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn yokosuka_has_parts_and_codes_and_its_solids_match_its_footprints() {
    let file = String::from_utf8(published("yokosuka.gml")).unwrap();
    let imported = read(&file);
    assert_eq!(counts(&imported), [13, 0, 0]);
    assert_eq!(
        json!(imported.report.usages),
        json!({"commercial": 4, "residential": 4, "public": 2, "unknown": 3})
    );
    assert_says(&imported.report.to_string(), &["latitude first", "with their buildings: 2"]);
    // The middle of the file's own envelope.
    assert_centred(&imported.city, 35.259_921, 139.738_899);

    let from_solids = read(file.replace("bldg:lod0FootPrint", "bldg:unused")).city;
    for (solid, footprint) in from_solids.buildings().iter().zip(imported.city.buildings()) {
        assert_near(solid.radius_m, footprint.radius_m.into(), 0.01);
    }
}
