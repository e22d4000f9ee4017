//! One authored flight over Shibuya, saved in ways that leave its meaning open.

use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::{cellcity, failure, in_shibuya, json, offered_flags, real_data};

/// Each file, what its message must offer, and the neediest worker's bytes in Shibuya once that is given.
const FLIGHTS: [(&str, &str, u64); 14] = [
    ("pitch-down", "--column pitch=:-deg", 166_602),
    ("dropout", "--ground 538", 166_602),
    ("xyz-degrees", "--column lon=X --column lat=Y --column elevation=Z", 166_602),
    ("flight-altitude", "--column height=altitude", 162_239),
    ("latlon-rad", "--column lat=:rad --column lon=:rad", 160_023),
    ("quaternion", "--column heading=h0", 133_163),
    ("ned", "--frame north-east-down", 166_602),
    ("z-up", "--frame east-north-up", 166_602),
    ("radians", "--column heading=:rad --column pitch=:rad", 166_602),
    ("zero-course", "--column heading=none", 166_602),
    ("other-column", "--column heading=course", 166_602),
    ("yaw", "--column heading=:-deg", 166_602),
    ("backwards", "--column order=time", 166_602),
    ("feet", "--column height=:ft", 174_151),
];

fn flight(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/paths/flights/{name}.csv"))
}

fn plan(name: &str) -> Command {
    let mut command = cellcity(&["plan", "--trace"]);
    command.arg(flight(name)).args((name == "latlon-rad").then_some("--recentre"));
    command
}

fn exact_bytes(command: &mut Command) -> u64 {
    json(command)["paths"][0]["exactBytes"].as_u64().unwrap()
}

#[test]
fn an_open_question_stops_the_plan_and_each_of_its_answers_settles_it() {
    for (name, flags, _) in FLIGHTS {
        let message = failure(&mut plan(name), 2);
        let offered = offered_flags(&message);
        assert!(offered.len() > 1 && offered.contains(&flags), "{message}");
        for flags in offered.iter().filter(|flags| !flags.contains("NAME")) {
            let mut replay = cellcity(&["replay", "--worker", "0", "--trace"]);
            replay.arg(flight(name)).args(flags.replace('M', "5").split(' '));
            let stderr = String::from_utf8(replay.output().unwrap().stderr).unwrap();
            assert!(!stderr.contains("error"), "{name} {flags}: {stderr}");
        }
    }
}

#[test]
fn one_message_lists_every_question_and_the_answers_combine() {
    let text = "time,x,y,z,yaw,pitch\n9,0,60,500,0.5,0.8\n0,300,60,-900,1.5,0.8";
    let message = super::read_in(&super::town(), text, |_| {}).unwrap_err();
    assert!(message.contains("depends on 4 questions"), "{message}");
    let flags = "--column order=time --column heading=:- --column pitch=:- --column heading=:rad \
                 --column pitch=:rad";
    assert_eq!(super::exports::read(text, flags).ending(), [9.0, 60.0, 331.4, -45.8]);
}

#[test]
fn a_route_is_followed_as_closely_as_any_frame_rate_would() {
    let worker =
        |flags: &[&str]| exact_bytes(plan("two-points").args(["--worker", "2"]).args(flags));
    let (followed, fine, ends) =
        (worker(&[]), worker(&["--fps", "4"]), worker(&["--fps", "0.004"]));
    assert_eq!(followed, fine);
    assert!(ends < followed * 9 / 10, "{ends} and {followed}");
}

#[test]
fn a_turn_on_the_spot_is_followed_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("turn.csv");
    std::fs::write(&path, "x,z,heading\n0,0,0\n0,0.1,170").unwrap();
    let worker = |flags: &[&str]| {
        exact_bytes(cellcity(&["plan", "--worker", "2", "--trace"]).arg(&path).args(flags))
    };
    assert_eq!(worker(&[]), worker(&["--fps", "30000"]));
}

#[test]
fn the_answer_says_whether_it_holds_between_the_poses() {
    let answer = |command: &mut Command| crate::stdout(command.args(["--worker", "0"]));
    assert!(answer(&mut plan("two-points")).contains("followed all the way"));
    assert!(answer(&mut cellcity(&["plan"])).contains("holds for the 54 given poses alone"));
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_each_flight_gives_its_true_bytes_once_it_is_settled() {
    for (name, flags, bytes) in FLIGHTS.into_iter().chain([("two-points", "", 147_014)]) {
        let mut command = plan(name);
        assert_eq!(
            exact_bytes(in_shibuya(&mut command).args(flags.split_whitespace())),
            bytes,
            "{name}"
        );
    }
    for name in ["yamanote-line.geojson", "shibuya-tour.csv", "cerknicko-jezero.gpx"] {
        let mut replay = cellcity(&["replay", "--worker", "0", "--trace"]);
        in_shibuya(replay.arg(real_data("paths").join(name))).assert().success();
    }
}
