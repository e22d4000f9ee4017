//! One authored town, saved in ways that would leave most of its heights to be invented.

use std::path::Path;

use assert_cmd::Command;

use crate::{cellcity, column, failure, json, offered_flags};

const TRUE_BYTES: u64 = 59_605;

fn town(name: &str) -> String {
    format!("{}/tests/cli/cities/towns/{name}.csv", env!("CARGO_MANIFEST_DIR"))
}

fn plan(city: impl AsRef<Path>) -> Command {
    let mut command = cellcity(&["plan", "--city"]);
    command.arg(city.as_ref());
    command
}

fn exact_bytes(command: &mut Command) -> u64 {
    column(&json(command)["workers"], "exactBytes").into_iter().max().unwrap()
}

#[test]
fn a_height_of_zero_is_missing_and_so_levels_count() {
    assert_eq!(exact_bytes(&mut plan(town("true"))), TRUE_BYTES);
    assert!(exact_bytes(&mut plan(town("levels-zero"))).abs_diff(TRUE_BYTES) < TRUE_BYTES / 50);
}

#[test]
fn invented_heights_stop_the_plan_and_the_message_offers_the_real_ones() {
    for (name, remedy) in [
        ("height-zero", None),
        ("mostly-missing", None),
        ("range-text", None),
        ("other-name", Some("--height-field GEB_HOEHE")),
        ("half-other", Some("--height-field HGT_AGL")),
        ("centimetres", Some("--height-unit cm")),
    ] {
        let message = failure(&mut plan(town(name)), 2);
        let offered = offered_flags(&message);
        assert!(offered.contains(&"--default-height 10"), "{message}");
        if let Some(flags) = remedy {
            assert!(offered.contains(&flags), "{message}");
            assert_eq!(exact_bytes(plan(town(name)).args(flags.split(' '))), TRUE_BYTES, "{name}");
        }
    }
    failure(plan(town("centimetres")).args(["--default-height", "10"]), 2);
}

#[test]
fn one_building_in_twenty_may_lack_a_height() {
    let table = |known: usize| format!("x,z,radius,height\n0,0,5,\n{}", "9,9,5,30\n".repeat(known));
    let unasked = super::read_with(table(19), |options| options.default_height_m = None);
    assert_eq!(unasked.unwrap().report.defaulted, 1);
    super::assert_refused(table(18), &["no height is known for 1 of 19 buildings"]);
}

#[test]
fn a_folder_opens_but_remembers_its_invented_heights() {
    let scratch = tempfile::tempdir().unwrap();
    let [folder, copy] = ["town", "copy"].map(|name| scratch.path().join(name));
    let mut import =
        cellcity(&["import", &town("mostly-missing"), "--default-height", "12.5", "-o"]);
    import.arg(&folder).assert().success();
    cellcity(&["import"]).arg(&folder).arg("-o").arg(&copy).assert().success();

    for city in [&folder, &copy] {
        cellcity(&["invoice", "--city"]).arg(city).assert().success();
        for command in [&mut plan(city), cellcity(&["report", "-o", "-", "--city"]).arg(city)] {
            assert_eq!(offered_flags(&failure(command, 2)), ["--default-height 12.5"]);
        }
        plan(city).args(["--default-height", "12.5"]).assert().success();
        assert!(failure(plan(city).args(["--default-height", "9"]), 2).contains("original files"));
    }
}

#[test]
fn points_without_a_radius_are_read_but_a_budget_asks_for_it() {
    let scratch = tempfile::tempdir().unwrap();
    let [bare, wide, folder] =
        ["bare.csv", "wide.csv", "town"].map(|name| scratch.path().join(name));
    std::fs::write(&bare, "lon,lat,height\n11.5,48.1,60\n11.5004,48.1,90\n").unwrap();
    std::fs::write(&wide, "lon,lat,height,radius\n11.5,48.1,60,25\n11.5004,48.1,90,25\n").unwrap();
    assert_eq!(offered_flags(&failure(&mut plan(&bare), 2)), ["--default-radius 8"]);
    let true_bytes = exact_bytes(&mut plan(&wide));
    assert!(2 * exact_bytes(plan(&bare).args(["--default-radius", "8"])) < true_bytes);
    assert_eq!(exact_bytes(plan(&bare).args(["--default-radius", "25"])), true_bytes);

    cellcity(&["import", "--default-radius", "25", "-o"]).args([&folder, &bare]).assert().success();
    cellcity(&["invoice", "--city"]).arg(&folder).assert().success();
    assert_eq!(offered_flags(&failure(&mut plan(&folder), 2)), ["--default-radius 25"]);
    assert!(failure(plan(&folder).args(["--default-radius", "8"]), 2).contains("original files"));
}
