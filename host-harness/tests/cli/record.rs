//! `cellcity record` and `cellcity check`.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{cellcity, failure, on_shibuya, stdout};

/// A file that was written once, by the first release, and is never made again.
pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/record").join(name)
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn check(path: &Path) -> Command {
    cellcity(&["check", path.to_str().unwrap()])
}

fn record_town(path: &Path) -> Command {
    let mut command = cellcity(&["record", "--workers", "2", "-o", path.to_str().unwrap()]);
    command.arg("--city").arg(sample("town.geojson")).arg("--trace").arg(sample("trace-v1.csv"));
    command
}

/// Checks the sample record after an edit.
fn check_edited(edit: impl FnOnce(&mut Value)) -> (Command, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let (mut record, path) = (read(&sample("record-v1.json")), folder.path().join("edited.json"));
    edit(&mut record);
    fs::write(&path, record.to_string()).unwrap();
    (check(&path), folder)
}

#[test]
fn a_record_of_version_1_still_gives_its_figures() {
    assert!(stdout(&mut check(&sample("record-v1.json"))).contains("No difference: 28 replays"));
}

#[test]
fn a_record_holds_the_sweep_and_says_where_it_came_from() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("town.json");
    stdout(&mut record_town(&path));
    let record = read(&path);

    let mut sweep = cellcity(&["sweep", "--workers", "2"]);
    sweep.arg("--city").arg(sample("town.geojson")).arg("--trace").arg(sample("trace-v1.csv"));
    assert_eq!(record["presets"], crate::json(&mut sweep)["presets"]);
    assert_eq!(record["sourceLabel"], cellcity::record::SOURCE_LABEL);
    assert_eq!(record["runtime"]["cellcity"], env!("CARGO_PKG_VERSION"));
    assert_eq!(record["poses"].as_array().unwrap().len(), 4);
    assert!(record["date"].as_str().unwrap().ends_with('Z'));
    assert_eq!(crate::json(&mut check(&path))["sameSourceLabel"], true);
}

#[test]
fn a_record_is_replaced_only_by_force() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("town.json");
    fs::write(&path, "mine").unwrap();
    assert!(failure(&mut record_town(&path), 2).contains("--force"));
    assert_eq!(fs::read(&path).unwrap(), b"mine");
    stdout(record_town(&path).arg("--force"));
    stdout(&mut check(&path));
}

#[test]
fn each_difference_is_listed() {
    let (mut command, _folder) = check_edited(|record| {
        record["presets"][13]["workers"][1]["evict"] = json!(7);
        record["workers"][0]["chunks"] = json!(99);
    });
    let output = command.assert().code(1).get_output().clone();
    let listed = String::from_utf8(output.stdout).unwrap();
    assert!(listed.contains("presets[capacity 262144].workers[id 1].evict: recorded 7, now 0"));
    assert!(listed.contains("workers[id 0].chunks: recorded 99, now 2"), "{listed}");
    assert!(String::from_utf8(output.stderr).unwrap().contains("2 figures differ"));
}

#[test]
fn a_tampered_binary_is_refused_before_use() {
    let (mut command, _folder) = check_edited(|record| {
        let tables = record["city"]["tables"].as_str().unwrap();
        record["city"]["tables"] = json!(format!("AAAA{}", &tables[4..]));
    });
    assert!(failure(&mut command, 2).contains("the compact binary's SHA-256 is"));
}

#[test]
fn another_source_label_is_reported_and_the_record_still_opens() {
    let (mut command, _folder) = check_edited(|record| record["sourceLabel"] = json!("0123"));
    assert!(failure(&mut command, 0).contains("another source label, 0123"));
}

#[test]
fn a_record_without_tables_needs_its_own_city() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("town.json");
    stdout(record_town(&path).arg("--no-tables"));
    assert!(failure(&mut check(&path), 2).contains("--city"));
    stdout(check(&path).arg("--city").arg(sample("town.geojson")));

    let taller = folder.path().join("taller.geojson");
    let town = fs::read_to_string(sample("town.geojson")).unwrap();
    fs::write(&taller, town.replace("\"height\": 240", "\"height\": 241")).unwrap();
    assert!(failure(check(&path).arg("--city").arg(taller), 2).contains("SHA-256"));
}

#[test]
fn what_is_no_record_gets_a_message() {
    for (field, value, expected) in [
        ("version", json!(2), "is a record of version 2"),
        ("format", json!("other"), "is not a record"),
        ("workerCount", json!(0), "its workerCount is 0"),
        ("poses", json!("none"), "is not a readable record"),
    ] {
        let (mut command, _folder) = check_edited(|record| record[field] = value);
        let message = failure(&mut command, 2);
        assert!(message.contains("edited.json") && message.contains(expected), "{message}");
    }
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_shibuya_is_recorded_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shibuya.json");
    stdout(on_shibuya(&mut cellcity(&["record", "-o", path.to_str().unwrap()])));
    let record = read(&path);
    let input = cellcity_files::sha256_of_file(&crate::real_data("cities/shibuya.geojson"));
    assert_eq!(record["city"]["inputSha256"], input.unwrap());
    assert_eq!(record["city"]["buildings"], 7704);
    assert_eq!(record["workers"][4]["upperBound"], 251_381);
    assert!(stdout(&mut check(&path)).contains("No difference: 84 replays"));
}
