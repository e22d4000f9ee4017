//! `cellcity import`, and the folder that it writes.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use cellcity_files::sha256_hex;

use super::*;
use crate::{cellcity, failure, stdout};

fn town() -> String {
    let features = street(json!([{"height": 12}, {"building": "office", "levels": 20}, {}]));
    json!({"type": "FeatureCollection", "copyright": "Authored", "features": features}).to_string()
}

fn import_to(folder: &Path, file: &Path) -> Command {
    let mut command = cellcity(&["import", "--default-height", "10", "-o"]);
    command.arg(folder).arg(file);
    command
}

fn open(folder: &Path, set: impl FnOnce(&mut Options)) -> Result<City, String> {
    import::read(&[folder], &options(set)).map(|imported| imported.city).map_err(|e| e.to_string())
}

fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/cities/folder-v1")
}

#[test]
fn a_folder_gives_back_all_that_was_imported() {
    let (scratch, file) = saved("town.geojson", town());
    let folder = scratch.path().join("town");
    let summary =
        crate::json(import_to(&folder, &file).args(["--floor-height", "3", "--chunk-size", "40"]));
    let tables = fs::read(folder.join("tables.bin")).unwrap();
    assert_eq!(tables.len(), 3 * 20);
    assert_eq!([&summary["kept"], &summary["skipped"], &summary["defaulted"]], [3, 0, 1]);
    assert_eq!(summary["inputSha256"], sha256_hex(town().as_bytes()));
    assert_eq!(summary["compactSha256"], sha256_hex(&tables));
    assert_eq!(summary["credit"], "Authored");

    let direct =
        open(&file, |o| (o.floor_height_m, o.chunk_size_m) = (Some(3.0), Some(40.0))).unwrap();
    for path in [folder.clone(), folder.join("cellcity.json")] {
        assert_eq!(format!("{:?}", open(&path, |_| {}).unwrap()), format!("{direct:?}"));
    }
}

#[test]
fn version_1_still_opens_and_is_still_what_is_written() {
    let city = open(&version_1(), |_| {}).unwrap();
    assert_eq!((city.label(), city.credit()), ("An authored sample", Some("The cellcity project")));
    assert_eq!(
        each(&city, |b| (b.x, b.height_m, b.radius_m, b.usage)),
        [(-100.0, 31.0, 5.0, 1), (100.0, 6.0, 5.0, 2)]
    );
    assert_eq!(city.footprint(0).ground_m(), Some(-2.0));
    assert_eq!(
        city.footprint(0).rings().collect::<Vec<_>>(),
        [[[-103.0, 4.0], [-103.0, -4.0], [-97.0, -4.0], [-97.0, 4.0]]]
    );

    let scratch = tempfile::tempdir().unwrap();
    import_to(scratch.path(), &version_1()).assert().success();
    for name in ["tables.bin", "footprints.bin"] {
        assert_eq!(
            fs::read(scratch.path().join(name)).unwrap(),
            fs::read(version_1().join(name)).unwrap()
        );
    }
}

#[test]
fn a_damaged_or_newer_folder_is_refused() {
    let replaced = |name: &str, from: &str, to: &str| {
        fs::read_to_string(version_1().join(name)).unwrap().replacen(from, to, 1).into_bytes()
    };
    for (name, content, expected) in [
        ("tables.bin", vec![0; 40], "tables.bin: has the SHA-256 hash"),
        ("footprints.bin", vec![], "footprints.bin: has the SHA-256 hash"),
        (
            "cellcity.json",
            replaced("cellcity.json", "\"version\": 1", "\"version\": 2"),
            "has version 2",
        ),
        (
            "cellcity.json",
            replaced("cellcity.json", "\"bCount\": 1", "\"bCount\": 2"),
            "invoices do not follow",
        ),
        (
            "cellcity.json",
            replaced("cellcity.json", "\"buildings\": 2", "\"buildings\": 3"),
            "3 buildings are not",
        ),
        ("cellcity.json", b"{".into(), "is damaged"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        import_to(scratch.path(), &version_1()).assert().success();
        fs::write(scratch.path().join(name), content).unwrap();
        assert_says(&failure(cellcity(&["invoice", "--city"]).arg(scratch.path()), 2), &[expected]);
    }
}

#[test]
fn nothing_is_replaced_without_force_nor_by_a_failed_import() {
    let (scratch, file) = saved("town.geojson", town());
    let folder = scratch.path().join("town");
    let printed = stdout(import_to(&folder, &file).args(["--name", "First\x1b[2J"]));
    assert_says(&printed, &["First\u{fffd}[2J: 3 buildings", "kept 3, skipped 0, defaulted 1"]);
    assert_says(&failure(&mut import_to(&folder, &file), 2), &["--force"]);
    assert_says(
        &failure(import_to(&folder, &file).args(["--force", "--chunk-size", "-1"]), 2),
        &["--chunk-size"],
    );
    assert_says(&failure(import_to(scratch.path(), &file).arg("--force"), 2), &["would be lost"]);
    assert_eq!(open(&folder, |_| {}).unwrap().label(), "First\x1b[2J");
    import_to(&folder, &file).arg("--force").assert().success();
    assert_eq!(open(&folder, |_| {}).unwrap().label(), "town.geojson");
}

#[test]
fn a_finished_city_can_be_cut_again_but_not_read_again() {
    let joined = open(&version_1(), |o| o.chunk_size_m = Some(1000.0)).unwrap();
    assert_eq!((joined.chunks().len(), joined.chunks()[0].y_max), (1, 29.0));
    assert_says(
        &open(&version_1(), |o| o.crs = Some("local".into())).unwrap_err(),
        &["`crs` cannot change"],
    );

    let cropped =
        import::read(&[] as &[&Path], &options(|o| o.half_extent_m = Some(256.0))).unwrap();
    assert!(cropped.city.is_synthetic() && cropped.city.chunks().len() <= 16);
    assert_eq!(cropped.report.kept + cropped.report.skipped, 7770);
}

#[test]
fn files_join_into_one_city_with_progress() {
    let scratch = tempfile::tempdir().unwrap();
    let tiles = scratch.path().join("udx/bldg");
    fs::create_dir_all(&tiles).unwrap();
    let files =
        [collection(&street(json!([{"height": 5}]))), "lon,lat,height\n139.71,35.66,6\n".into()];
    fs::write(tiles.join("a.geojson"), &files[0]).unwrap();
    fs::write(tiles.join("b.csv"), &files[1]).unwrap();
    fs::write(tiles.join("readme.txt"), "Not a city").unwrap();

    let (paths, mut last) = ([scratch.path(), &tiles.join("b.csv")], (0, 0));
    let joined =
        import::read_with_progress(&paths, &Options::default(), |done, total| last = (done, total));
    let (joined, bytes) = (joined.unwrap(), files.concat().len() as u64);
    assert_eq!((heights(&joined), last), (vec![5.0, 6.0], (bytes, bytes)));
    let digests = files.map(|file| sha256_hex(file.as_bytes()) + "\n").concat();
    assert_eq!(joined.city.input_sha256(), Some(&*sha256_hex(digests.as_bytes())));

    fs::write(tiles.join("c.csv"), "x,z\n0,0\n").unwrap();
    assert_says(&open(&tiles, |_| {}).unwrap_err(), &["c.csv: cannot be joined"]);
}

#[test]
fn any_command_reports_its_import_beside_its_result() {
    let (_scratch, file) = saved("town.geojson", town());
    let output = cellcity(&["invoice", "--json", "--default-height", "10", "--city"])
        .arg(&file)
        .output()
        .unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["buildings"], 3);
    assert_says(&String::from_utf8(output.stderr).unwrap(), &["kept 3, skipped 0, defaulted 1"]);
}
