//! Authored logs that each show one way to be misread, with what they mean.

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

use super::number;
use crate::{cellcity, failure, json, stdout};

const PRINTED: &str = r"--pattern (?<key>\w+),(?<size>\d+)\W*(0m)?$";

fn size(file: &str, flags: &str) -> Command {
    let mut command = cellcity(&["size"]);
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/size/faults").join(file));
    command.args(flags.split_whitespace());
    command
}

fn roomy(file: &str, flags: &str) -> Value {
    json(&mut size(file, &format!("--policy lru --bytes 1MiB --exact {flags}")))
}

#[test]
fn each_log_gives_its_requests_keys_misses_and_missed_bytes() {
    let access = r"--pattern GET.(?<key>\S+).\S+.\d+.(?<size>\S+)";
    let blkparse = r"--pattern (?<key>\d+).\+.(?<size>\d+) --size-unit sectors";
    for (file, flags, right) in [
        ("esp-header-added.log", PRINTED, [5, 2, 2, 216]),
        ("esp-colour.log", PRINTED, [5, 2, 2, 216]),
        ("zephyr.log", PRINTED, [5, 2, 2, 216]),
        ("defmt.log", PRINTED, [3, 2, 2, 216]),
        ("other-line.log", "", [5, 2, 2, 216]),
        ("cut-short.log", "", [5, 2, 2, 216]),
        ("nul-first.log", "", [5, 2, 2, 216]),
        ("char-quote.log", "--key-bytes 4", [6, 3, 3, 130]),
        ("char-comma.log", "", [5, 3, 3, 122]),
        ("tuple-keys.log", "", [5, 2, 2, 380]),
        ("time-id-size.tr", "--key-column 2 --size-column 3", [5, 3, 3, 1440]),
        ("time-id-size.tr.xz", "--key-column 2 --size-column 3", [5, 3, 3, 1440]),
        ("headerless-msr.csv", "--key-column 5 --size-column 6", [5, 3, 3, 5120]),
        ("keys-only.trace", "--value-bytes 512", [5, 3, 3, 1536]),
        ("sectors.trace", "--key-column 3 --size-column 4 --size-unit 512", [5, 3, 3, 32 * 512]),
        ("blkparse.txt", blkparse, [5, 3, 3, 24 * 512]),
        ("access.log", access, [5, 2, 2, 1400]),
        ("not-modified.tsv", "--key-column url --size-column bytes", [5, 1, 1, 500]),
        ("size-in-kib.csv", "", [5, 3, 3, 4096 + 8192 + 2048]),
        ("restarts.csv", "", [6, 2, 6, 600]),
    ] {
        let answer = roomy(file, flags);
        let [requests, keys] = ["requests", "keys"].map(|field| number(&answer, field));
        let [misses, bytes] =
            ["misses", "missedBytes"].map(|field| number(&answer["runs"][0], field));
        assert_eq!([requests, keys, misses, bytes], right, "{file}");
    }
}

#[test]
fn what_was_skipped_is_said() {
    let text = stdout(&mut size("other-line.log", ""));
    assert!(
        text.contains(r#"Skipped 1 line with no request. The first is line 4: "wifi: connected""#),
        "{text}"
    );
    assert!(roomy("cut-short.log", "")["notes"][0].as_str().unwrap().contains("line 7"));
}

#[test]
fn a_reading_that_cannot_be_meant_stops() {
    for (file, flags, cause) in [
        ("esp-header-added.log", "", "--pattern"),
        ("other-line-with-comma.log", "", "line 4: key \"heap free: 41\" looks like a message"),
        ("zephyr.log", "", "--pattern"),
        ("keys-only.trace", "", "--value-bytes"),
        ("keys-u32.bin", "", "not a format that we read"),
        ("keys-u32.bin", "--format oracleGeneral", "not a format that we read"),
        ("keys-u32.bin", "--format csv", "not a format that we read"),
        ("loop-of-tiles.csv", "--ram 128KiB", "to hold one value"),
        ("loop-of-tiles.csv", "--bytes 100000", "no value fits"),
    ] {
        let error = failure(&mut size(file, flags), 2);
        assert!(error.contains(cause), "{file}: {error}");
    }
}

#[test]
fn keys_are_as_wide_as_the_logs_and_a_value_always_fits() {
    let declaration = |file| roomy(file, "")["declaration"]["rust"].to_string();
    assert!(declaration("wide-keys.csv").contains("FixedCache<u64, "));
    assert!(declaration("text-keys.csv").contains("FixedCache<str, "));
    let with_keys = 114 + 148 + 2 * "/tiles/14/14002/6400.pbf".len() as u64;
    assert_eq!(json(&mut size("text-keys.csv", "--ram 1MiB"))["runs"][0]["bytes"], with_keys);

    let answer = json(&mut size("loop-of-tiles.csv", "--ram 300KiB"));
    assert!(crate::column(&answer["runs"], "bytes").iter().all(|&bytes| bytes >= 131_072));
}

#[test]
fn the_advised_mode_is_within_a_tenth_of_exact_on_a_panning_map() {
    let misses = |flags| {
        let flags = format!("--policy lru --bytes 1MiB --entries 200 {flags}");
        number(&json(&mut size("panning-map.csv.gz", &flags))["runs"][0], "misses")
    };
    assert!(10 * misses("") <= 11 * misses("--exact"));
}
