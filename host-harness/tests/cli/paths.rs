//! `--trace` and its flags. Every path here is authored, but for those of the real data.

mod conversions;
mod exports;
mod faults;
mod questions;

use std::fs;
use std::path::Path;

use cellcity::city::City;
use cellcity::trace::{Options, Pose, Trace};
use serde_json::json;

use crate::record::sample;
use crate::{cellcity, failure, real_data};

fn city(file: &Path, origin: &str) -> City {
    let mut options = cellcity::import::Options::default();
    options.origin = Some(origin.parse().unwrap());
    cellcity::import::read(&[file], &options).unwrap().city
}

fn town() -> City {
    city(&sample("town.geojson"), "50,10")
}

fn read_in(city: &City, text: &str, set: impl FnOnce(&mut Options)) -> Result<Trace, String> {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut options) = (folder.path().join("path"), Options::default());
    fs::write(&path, text).unwrap();
    set(&mut options);
    options.read(&path, city).map_err(|error| error.to_string())
}

fn read(text: &str) -> Trace {
    read_in(&town(), text, |_| {}).unwrap()
}

/// Time, x, y, z and heading, to a tenth.
fn rounded(trace: &Trace) -> Vec<[f64; 5]> {
    let values = |pose: &Pose| {
        let [x, y, z] = pose.position;
        let values = [pose.time_s, x, y, z, pose.look.unwrap().heading_deg];
        let [time_s, x, y, z, heading_deg] = values.map(|value| (value * 10.0).round() / 10.0);
        [time_s, x, y, z, heading_deg % 360.0]
    };
    trace.poses().iter().map(values).collect()
}

/// At 50° north, 0.001° is 111.2 m of latitude and 71.7 m of longitude.
const RIDE: [[f64; 5]; 3] =
    [[0.0, 0.0, 2.0, 111.2, 0.0], [20.0, 0.0, 7.0, 0.0, 90.0], [30.5, 71.7, 12.0, 0.0, 90.0]];

const GPX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">
<metadata><time>2020-01-01T00:00:00Z</time></metadata>
<wpt lat="1" lon="2"/><rte><rtept lat="3" lon="4"/></rte>
<trk><name>A &amp; B</name><trkseg/><trkseg>
<trkpt lat="49.999" lon="10"><ele>300</ele><time>2024-05-31T23:59:50Z</time></trkpt>
<trkpt lon='10' lat='50'><ele> 305 </ele><time>2024-06-01T02:00:10+02:00</time>
  <extensions><other:time>never</other:time><ele>9</ele></extensions></trkpt>
<trkpt lat="50" lon="10.001"><ele><![CDATA[310]]></ele><time>2024-06-01T00:00:20.5Z</time></trkpt>
</trkseg></trk></gpx>"#;

#[test]
fn every_format_gives_the_same_ride() {
    let line = json!([[10, 49.999, 300], [10, 50, 305], [10.001, 50, 310]]);
    let times = json!(["2024-05-31T10:00:00Z", "2024-05-31T10:00:20Z", "2024-05-31T10:00:30.5Z"]);
    let unix_ms = json!([1_700_000_000_000_u64, 1_700_000_020_000_u64, 1_700_000_030_500_u64]);
    let feature = |kind, coordinates, properties| {
        let geometry = json!({"coordinates": coordinates, "type": kind});
        json!({"type": "Feature", "geometry": geometry, "properties": properties})
    };
    let points = [0, 1, 2].map(|i| feature("Point", line[i].clone(), json!({"Time": times[i]})));
    let multi = json!({"coordinateProperties": {"times": [unix_ms]}});
    let no_geometry = json!({"type": "Feature", "geometry": null, "properties": null});
    let web_mercator = json!([
        [1_113_194.908, 6_446_102.660, 300],
        [1_113_194.908, 6_446_275.841, 305],
        [1_113_306.227, 6_446_275.841, 310]
    ]);
    let mut projected = feature("LineString", web_mercator, json!({"times": [0, 20, 30.5]}));
    projected["crs"] =
        json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}});
    let timed = feature("LineString", line.clone(), json!({"coordTimes": times}));

    for text in [
        GPX.into(),
        format!("\u{feff}{}", GPX.replace('\n', "\r\n")),
        GPX.replace("&amp;", "&").replace("<ele>300", "<course>-1</course><ele>300"),
        timed.to_string(),
        projected.to_string(),
        json!({"type": "FeatureCollection", "features": [points[0], no_geometry, timed]})
            .to_string(),
        feature("MultiLineString", json!([line]), multi).to_string(),
        points.map(|point| format!("\u{1e}{point}\n")).concat(),
        "lat,lon,ele,time\n49.999,10,300,0\n50,10,305,20\n,,,25\n50,10.001,310,30.5".into(),
        "My ride\n\nDate;Time;Longitude;Latitude;Altitude (m)\n31.05.2024;23:59:50;10;49,999;300\n\
         01.06.2024;00:00:10;10;50;305\n01.06.2024;00:00:20,5;10,001;50;310"
            .into(),
        "time_ms,lat,lng,height(feet)\n0,49.999,10,6.56\n20000,50,10,22.97\n30500,50,10.001,39.37"
            .into(),
        "time,x,y,z\n0,0,2,111.2\n20,0,7,0\n30.5,71.7,12,0".into(),
        r#"[{"time": 0, "position": [0, 2, 111.2]}, {"t": 20, "x": 0, "y": 7, "z": 0},
            {"time": "30.5", "camX": 71.7, "camY": 12, "camZ": 0}]"#
            .into(),
    ] {
        assert_eq!(rounded(&read(&text)), RIDE, "{text}");
    }
}

#[test]
fn traces_of_version_1_still_open() {
    let [csv, json] =
        ["trace-v1.csv", "trace-v1.json"].map(|name| Trace::read(&sample(name), &town()).unwrap());
    assert_eq!(csv.poses()[1], Pose::looking(10.0, [0.0, 80.0, 800.0], 0.0, -5.0));
    assert_eq!(json.poses()[0], csv.poses()[0]);
    let mut planes = [[0.0, 0.0, 0.0, 1.0]; 6];
    planes[0] = [1.0, 0.0, 0.0, -0.5];
    assert_eq!(json.poses()[1], Pose::with_planes(10.0, [0.0, 80.0, 800.0], planes));
    assert_eq!(json.poses()[2].planes, planes);
    assert_eq!(Trace::read(&sample("record-v1.json"), &town()).unwrap().poses(), csv.poses());
}

#[test]
fn a_transcript_of_version_1_still_runs() {
    let replies =
        crate::stdout(cellcity(&["session"]).pipe_stdin(sample("transcript-v1.jsonl")).unwrap());
    let last: serde_json::Value = serde_json::from_str(replies.lines().last().unwrap()).unwrap();
    assert!(!replies.contains("rejected"));
    assert_eq!((&last["type"], &last["peak"]), (&json!("done"), &json!(3619)));
}

#[test]
fn gpx_without_a_track_gives_its_route_and_then_its_waypoints() {
    let waypoints = r#"<wpt lat="50" lon="10"/><wpt lat="50" lon="10.001"/>"#;
    let route = r#"<rte><g:rtept lat="50" lon="10"/><g:rtept lat="49.999" lon="10"/></rte>"#;
    let last = |body: &str| rounded(&read(&format!("<gpx>{body}</gpx>")))[1];
    assert_eq!(last(&format!("{waypoints}{route}")), [11.1, 0.0, 2.0, 111.2, 180.0]);
    assert_eq!(last(waypoints), [7.2, 71.7, 2.0, 0.0, 90.0]);
}

#[test]
fn what_is_missing_is_derived_and_noted() {
    let trace = read("x,z\n0,0\n0.2,0.1\n0,100\n0,100\n-50,100");
    let headings: Vec<f64> = rounded(&trace).iter().map(|pose| pose[4]).collect();
    assert_eq!(headings, [180.0, 180.0, 270.0, 270.0, 270.0]);
    assert_eq!(rounded(&trace)[4], [15.0, -50.0, 2.0, 100.0, 270.0]);
    assert_eq!(trace.notes().len(), 4, "{:?}", trace.notes());

    let gaps = read("time,x,y,z\n,-900,,0\n10,50,4,0\n,75,,0\n30,150,8,0\n,160,,0");
    let times_and_heights: Vec<_> = rounded(&gaps).iter().map(|pose| (pose[0], pose[2])).collect();
    assert_eq!(times_and_heights, [(0.0, 4.0), (10.0, 4.0), (15.0, 5.0), (30.0, 8.0), (32.0, 8.0)]);
}

#[test]
fn flags_override_the_file() {
    let unreadable_times = GPX.replace("2024", "x");
    let trace = read_in(&town(), &unreadable_times, |options| {
        (options.speed, options.ground_m, options.pitch_deg) = (Some(2.0), Some(200.0), Some(-9.0));
    });
    let trace = trace.unwrap();
    assert_eq!(rounded(&trace)[1], [55.6, 0.0, 105.0, 0.0, 90.0]);
    assert_eq!(trace.poses()[1].look.unwrap().pitch_deg, -9.0);
    let level = read_in(&town(), GPX, |options| options.altitude_m = Some(40.0)).unwrap();
    assert!(level.poses().iter().all(|pose| pose.position[1] == 40.0));
}

#[test]
fn frames_face_along_the_road_and_skip_the_gap_between_lines() {
    let text = "segment,time,x,z\na,0,0,0\na,2,20,0\na,3,20,10\nb,90,0,500\nb,91,0,490";
    let frames = read_in(&town(), text, |options| options.fps = Some(1.0)).unwrap();
    let seen: Vec<_> = rounded(&frames).iter().map(|pose| [pose[0], pose[1], pose[4]]).collect();
    let first = [[0.0, 0.0, 90.0], [1.0, 10.0, 90.0], [2.0, 20.0, 180.0], [3.0, 20.0, 180.0]];
    assert_eq!(seen, [&first[..], &[[90.0, 0.0, 0.0], [91.0, 0.0, 0.0]]].concat());
    let second = read_in(&town(), text, |options| options.line = Some(2)).unwrap();
    assert_eq!(second.poses(), &frames.poses()[4..]);
}

#[test]
fn recentring_keeps_the_shape_and_moves_the_planes() {
    let city =
        City::new("", 3.1, vec![cellcity::worker::Chunk::around(30.0, 40.0)], vec![]).unwrap();
    let recentred = |text: &str| read_in(&city, text, |options| options.recentre = true).unwrap();
    let places =
        |text: &str| -> Vec<_> { rounded(&recentred(text)).iter().map(|p| [p[1], p[3]]).collect() };
    assert_eq!(places("x,z\n9000,0\n9200,100"), [[-70.0, -10.0], [130.0, 90.0]]);
    // Across the antimeridian, on the equator.
    assert_eq!(places("lat,lon\n0,179.999\n0,-179.999"), [[-81.3, 40.0], [141.3, 40.0]]);
    // The middle of this one's bounds is far from the path itself.
    assert_eq!(places("x,z\n0,0\n9000,0\n9000,9000")[0], [30.0, 40.0]);

    let east_of_camera = [[1, 0, 0, -5000]; 6];
    let pose = json!({"x": 5000, "z": 0, "planes": east_of_camera}).to_string();
    assert_eq!(recentred(&pose).poses()[0].planes, [[1.0, 0.0, 0.0, -30.0]; 6]);
    assert!(read_in(&city, GPX, |_| {}).unwrap_err().contains("`origin`, or add `recentre`"));
}

#[test]
fn a_path_that_lights_nothing_is_told_why() {
    assert_eq!(read(GPX).why_unlit(&town()), None);
    for (text, expected) in [
        ("x,z\n5000,0", "never comes near the city"),
        ("lat,lon\n-50,-170", " km from the middle. Add `recentre`"),
        ("lat,lon\n10,50", "seem to be swapped"),
        ("x,z\n-5000,0\n5000,0", "between two poses"),
        ("x,y,z,heading,pitch\n0,9000,0,0,0", "never has a nearby chunk in view"),
    ] {
        let why = read(text).why_unlit(&town()).unwrap();
        assert!(why.contains(expected), "{why}");
    }
}

#[test]
fn bad_paths_name_the_place_and_the_cause() {
    let nested = format!("<gpx>{}", "<a>".repeat(200));
    let collections =
        r#"{"type":"GeometryCollection","geometries":["#.repeat(70) + &"]}".repeat(70);
    for (text, expected) in [
        ("", "is empty"),
        ("time,x,z\n", "holds no points"),
        ("a,b\n1,2", "line 1: expected a header with x and z"),
        ("x,z\n1,2\n3,", "line 3: z \"\" is empty"),
        ("t (s) x z\n0 1 2", "line 2: spaces part it into 3 cells, but the header into 4"),
        ("x,z\n1,1e300", "line 2: z 1e300 is not from"),
        ("x,z,x\n1,2,3", "the header: \"x\" is there twice"),
        ("x,z,alt (fathoms)\n1,2,3", "the unit of \"alt (fathoms)\" is unknown"),
        ("x,z,pitch\n1,2,91", "line 2: pitch 91.0 is not from -90 to 90"),
        ("time,x,z\n-1,0,0", "point 1: time -1.0 is not from 0 to 1e12"),
        ("time,x,z\nnoon,0,0", "line 2: time \"noon\" is not a number"),
        (
            "lat,lon\n139.7,35.6",
            "line 2: latitude 139.7 is not from -90 to 90; are the axes swapped?",
        ),
        (&GPX.replace("lon='10' ", ""), "line 7: the point has no lon"),
        (&GPX.replace("300", "high"), "line 6: ele \"high\" is not a number"),
        (GPX.trim_end_matches("</gpx>"), "cut short?"),
        ("<osm/>", "its root element is \"osm\""),
        ("<gpx/>", "holds no track"),
        (&nested, "limit of 127"),
        (&collections, "limit of 127"),
        ("[{\"x\": 1,\n", "line 2, column 0: the JSON ends early"),
        (r#"{"times":[0,10,20]}"#, "pose 1: has no position"),
        (r#"[{"x":0,"z":0},{"x":0}]"#, "pose 2: has no position"),
        (r#"[{"x":0,"z":0},{"lat":0,"lon":0}]"#, "pose 1: the path mixes"),
        (r#"{"x":0,"z":0,"planes":[1,2]}"#, "pose 1: its planes are not 24 numbers"),
        (r#"{"version":2,"poses":[]}"#, "has version 2"),
        (r#"{"type":"Polygon","coordinates":[]}"#, "holds 1 polygon but no line"),
        (r#"{"type":"LineString","coordinates":[[1]]}"#, "position 1: expected a position"),
        (r#"{"type":"LineString","crs":{"properties":{"name":"Narnia"}}}"#, "in WGS84"),
    ] {
        let message = read_in(&town(), text, |_| {}).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn bad_flags_exit_with_2() {
    for (flag, expected) in [
        ("--fps=0", "--fps 0 is not from"),
        ("--fps=100000", "over the limit of 2,000,000"),
        ("--speed=NaN", "--speed NaN is not from"),
        ("--line=2", "has 1 line, so there is no --line 2"),
        ("--ground=5", "no elevations"),
        ("--column=time=t", "--trace names none"),
        ("--column=when=t", "\"when\" is not a role; choose from time, date"),
        ("--frame=north-south-up", "say where x, y and z point"),
        ("--trace=missing.gpx", "missing.gpx: "),
    ] {
        let message = failure(&mut cellcity(&["replay", flag]), 2);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn each_generated_path_lights_the_city() {
    for name in ["tour", "orbit", "fly-through", "still"] {
        let result = crate::json(&mut cellcity(&["replay", "--worker", "0", "--trace", name]));
        assert!(result["trace"].as_str().unwrap().contains(name));
        assert!(result["workers"][0]["fullDetail"].as_u64().unwrap() > 0, "{name}");
    }
    let city = City::synthetic();
    let tour = Trace::standard(&city);
    assert_eq!(Options::default().apply(&tour, &city).unwrap(), tour);
}

fn shibuya() -> City {
    city(&real_data("cities/shibuya.geojson"), "35.65945,139.70056")
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_the_yamanote_line_runs_2300_m_through_shibuya() {
    let (path, mut options) = (real_data("paths/yamanote-line.geojson"), Options::default());
    let whole = options.read(&path, &shibuya()).unwrap();
    assert_eq!(whole.poses().len(), 371);
    assert!(whole.notes()[0].contains("its 4 lines"));

    // A pose for each metre.
    (options.line, options.speed, options.fps) = (Some(1), Some(1.0), Some(1.0));
    let first = options.read(&path, &shibuya()).unwrap();
    let inside = |pose: &&Pose| pose.position[0].abs().max(pose.position[2].abs()) <= 1050.0;
    let metres = first.poses().iter().filter(inside).count();
    assert!((2250..2350).contains(&metres), "{metres}");
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_the_lake_walk_is_far_from_shibuya_until_recentred() {
    let (path, mut options) = (real_data("paths/cerknicko-jezero.gpx"), Options::default());
    let far = options.read(&path, &shibuya()).unwrap();
    assert_eq!(far.poses().len(), 296);
    // From 14:23:59 to 16:23:49. The first of its 8 tracks is empty.
    assert_eq!(far.poses()[295].time_s, 7190.0);
    assert!(far.notes()[0].contains("its 7 lines"));
    assert!(
        far.why_unlit(&shibuya()).unwrap().contains("never comes near")
            && !far.comes_near(&shibuya())
    );

    options.recentre = true;
    assert_eq!(options.read(&path, &shibuya()).unwrap().why_unlit(&shibuya()), None);
}
