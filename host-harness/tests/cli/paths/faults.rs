//! Small authored files, each in the shape of an export that is easy to misread.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use cellcity::trace::{Pose, Trace};

use super::city;
use crate::{cellcity, failure};

fn fault(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/paths/faults").join(name)
}

fn record(trace: &Path, output: &Path, flags: &[&str]) -> Command {
    let mut command = cellcity(&["record", "--worker", "0", "--no-tables"]);
    command.arg("--city").arg(fault("one-building.csv")).args(flags);
    command.arg("--trace").arg(trace).arg("-o").arg(output);
    command
}

pub struct Read {
    pub poses: Vec<Pose>,
    pub stderr: String,
}

impl Read {
    pub fn file(path: &Path, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("record.json");
        let stderr = failure(record(path, &output, flags).arg("--recentre"), 0);
        let record: serde_json::Value = serde_json::from_slice(&fs::read(output).unwrap()).unwrap();
        Self { poses: serde_json::from_value(record["poses"].clone()).unwrap(), stderr }
    }

    /// The duration, then the last pose's y, heading and pitch, each to a tenth.
    pub fn ending(&self) -> [f64; 4] {
        let (first, last) = (self.poses[0], self.poses[self.poses.len() - 1]);
        let look = last.look.unwrap();
        let heading_deg = (look.heading_deg + 0.04).rem_euclid(360.0) - 0.04;
        [last.time_s - first.time_s, last.position[1], heading_deg, look.pitch_deg]
            .map(|value| (value * 10.0).round() / 10.0)
    }
}

fn read(name: &str, flags: &[&str]) -> Read {
    Read::file(&fault(name), flags)
}

#[test]
fn what_the_file_settles_is_read_unasked() {
    for (name, poses, ending) in [
        ("gimbal-beside-airframe.csv", 2, [5.0, 121.9, 90.0, -80.0]),
        ("basic-timestamps.csv", 2, [10.0, 2.0, 90.0, 0.0]),
        ("microsecond-boot.csv", 2, [10.0, 2.0, 0.0, 0.0]),
        ("spreadsheet-serial-dates.csv", 3, [20.0, 50.0, 0.0, 0.0]),
        ("hour-24.gpx", 2, [10.0, 2.0, 90.0, 0.0]),
        ("nan-heading.csv", 2, [10.0, 2.0, 0.0, 0.0]),
        ("unknown-course.csv", 3, [20.0, 2.0, 90.0, 0.0]),
        ("out-of-sequence.txt", 4, [132.1, 2.0, 90.0, 0.0]),
        ("trip-fourth-coordinate.geojson", 3, [300.0, 2.0, 0.0, 0.0]),
    ] {
        let read = read(name, &[]);
        assert_eq!((read.poses.len(), read.ending()), (poses, ending), "{name}");
    }
    let course = read("unknown-course.csv", &[]).poses[0].look.unwrap().heading_deg;
    assert_eq!(course.round(), 90.0);
}

#[test]
fn what_it_leaves_open_is_asked_and_the_offered_flags_settle_it() {
    for (name, flags, ending) in [
        ("dji-prefixed.csv", &["height=OSD.height [m]"][..], [10.0, 40.0, 90.0, -30.0]),
        ("mission-altitude.csv", &["height=altitude(m)"], [22.1, 120.0, 0.0, -60.0]),
        ("logger-sea-level-height.csv", &["elevation=HEIGHT"], [10.0, 2.0, 0.0, 0.0]),
        ("hemisphere-columns.csv", &["height=HEIGHT"], [10.0, 30.0, 224.7, 0.0]),
        ("hemisphere-suffix.csv", &["height=HEIGHT"], [10.0, 30.0, 0.0, 0.0]),
        ("unit-in-cell.csv", &["height=height"], [10.0, 32.5, 0.0, 0.0]),
        ("avionics-names.csv", &["elevation=:ft"], [20.0, 154.4, 0.0, 0.0]),
        ("degrees-e7.csv", &["lat=:e7", "lon=:e7", "elevation=:mm"], [10.0, 2.0, 0.0, 0.0]),
        ("microsecond-ned.csv", &["heading=:rad", "north-east-down"], [10.0, 30.0, 90.0, 0.0]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let message =
            failure(&mut record(&fault(name), &folder.path().join("o"), &["--recentre"]), 2);
        assert!(flags.iter().all(|flag| message.contains(flag)), "{message}");

        let pair = |&value| [if str::contains(value, '=') { "--column" } else { "--frame" }, value];
        let told = read(name, &flags.iter().flat_map(pair).collect::<Vec<_>>());
        assert_eq!(told.ending(), ending, "{name}");
    }
}

#[test]
fn a_stray_byte_in_an_unused_cell_costs_no_row() {
    assert_eq!(read("dji-prefixed.csv", &["--altitude", "5"]).poses.len(), 3);
}

#[test]
fn north_east_down_moves_north() {
    let poses = read("microsecond-ned.csv", &["--frame", "ned", "--column", "heading=:rad"]).poses;
    assert_eq!([0, 1, 2].map(|i| poses[1].position[i] - poses[0].position[i]), [0.0, 0.0, -100.0]);
}

#[test]
fn each_path_begins_in_its_own_hemisphere() {
    for (name, origin) in [
        ("hemisphere-columns.csv", "-10,-20"),
        ("hemisphere-suffix.csv", "10,-20"),
        ("degrees-e7.csv", "10,20"),
    ] {
        let mut options = cellcity::trace::Options::default();
        options.altitude_m = Some(5.0);
        let trace = options.read(&fault(name), &city(&fault("one-building.csv"), origin)).unwrap();
        let [x, _, z] = trace.poses()[0].position;
        assert!(x.hypot(z) < 0.001, "{name}: {x}, {z}");
    }
}

#[test]
fn the_notes_say_what_was_read() {
    let stderr = read("gimbal-beside-airframe.csv", &[]).stderr;
    for expected in [
        r#"time from "time(millisecond)" (milliseconds), lat from "latitude" (degrees)"#,
        r#"height from "height_above_takeoff(feet)" (feet above the ground)"#,
        r#"heading from "gimbal_heading(degrees)" (degrees), pitch from "gimbal_pitch(degrees)""#,
        "2 points over 55 m in 5 s at 11.1 m/s, with y = 121.9 m",
    ] {
        assert!(stderr.contains(expected), "{stderr}");
    }
    let city = city(&fault("one-building.csv"), "10.02,20");
    let notes = Trace::read(&fault("valley-away-from-city.gpx"), &city).unwrap().notes().concat();
    assert!(notes.contains("near the city, 500 m") && notes.contains("falls to 100 m"), "{notes}");
}

#[test]
fn the_gap_between_two_lines_takes_no_frames_and_no_part_of_the_duration() {
    for name in ["two-days.gpx", "newest-first.gpx"] {
        let read = read(name, &["--fps", "1"]);
        assert_eq!(read.poses.len(), 62);
        assert!(read.stderr.contains("in 60 s"), "{}", read.stderr);
    }
}

#[test]
fn gzip_is_read() {
    assert_eq!(read("ride.gpx.gz", &[]).ending(), [30.0, 2.0, 0.0, 0.0]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let tcx = b"<?xml version=\"1.0\"?>\n<TrainingCenterDatabase xmlns=\"a\"><Activities/>";
    for (path, expected) in [
        (fault("open-quote.csv"), ["line 3", "a quote is never closed"]),
        (fault("point-before-comma.csv"), ["line 3: x \"1.200\"", "a thousands separator"]),
        (fault("track.kml"), ["is KML", "paths are read from"]),
        (fault("camera.czml"), ["is CZML", "paths are read from"]),
        (written("a.tcx", tcx), ["is TCX", "-i gtrnctr"]),
        (written("a.fit", b"\x0e\x10\xd9\x07\xff\x90\0\0.FIT\0\0"), ["is FIT", "-i garmin_fit"]),
    ] {
        let message = failure(&mut record(&path, &folder.path().join("out.json"), &[]), 2);
        assert!(expected.iter().all(|part| message.contains(part)), "{message}");
    }
}
