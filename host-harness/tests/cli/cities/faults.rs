//! Authored files, each in the shape of an export that is easy to misread, and others of their kinds.

use std::fs;

use cellcity::import::Unit;

use super::*;

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/cli/cities/faults").join(name)
}

fn fault(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap()
}

fn edited(name: &str, from: &str, to: &str) -> String {
    let text = String::from_utf8(fault(name)).unwrap();
    assert!(text.contains(from));
    text.replace(from, to)
}

#[test]
fn each_system_puts_its_building_where_it_stands() {
    for (name, place) in [
        ("north-first-3035.gml", [52.518, 13.408]),
        ("north-first-2169.gml", [49.610, 6.136]),
        ("south-west-axes-5513.geojson", [50.087, 14.421]),
        ("swiss-ch1903.gml", [46.952, 7.440]),
        ("compound-url.gml", [50.939, 6.951]),
        ("unknown-code-9794.geojson", [48.856, 2.346]),
    ] {
        assert_at(&read(fault(name)), place, 100.0);
    }
    assert_at(&read(fault("no-datum-shift-5174.geojson")), [37.5665, 126.978], 15.0);
}

#[test]
fn a_city_that_contradicts_itself_is_read_only_once_its_system_is_confirmed() {
    let invoice = || {
        let mut invoice = crate::cellcity(&["invoice", "--city"]);
        invoice.arg(path("transform-against-extent.city.json"));
        invoice
    };
    let message = crate::failure(&mut invoice(), 2);
    let findings = ["contradict its own geographicalExtent", "area of use"];
    assert_says(&message, &findings);
    let confirmation = crate::offered_flags(&message)[1];
    let notes = crate::failure(invoice().args(confirmation.split(' ')), 0);
    assert_says(&notes, &[findings[0], findings[1], "the city is at 21.7"]);
}

#[test]
fn z_has_the_unit_of_the_vertical_system_or_of_the_flag() {
    let feet = read(fault("vertical-feet.gml"));
    assert_near(heights(&feet)[0], 30.48, 1e-3);
    let in_unit = |file: &[u8], unit| read_with(file, |o| o.height_unit = Some(unit)).unwrap();
    let overruled = in_unit(&fault("vertical-feet.gml"), Unit::Metres);
    assert_eq!(heights(&overruled), [100.0]);

    let flat = edited("vertical-feet.gml", ",crs:EPSG::6360", "");
    assert_eq!(heights(&read(&flat)), [100.0]);
    assert_eq!(heights(&in_unit(flat.as_bytes(), Unit::Feet)), [30.48]);
    let named_later = flat.replace("<gml:Solid>", "<gml:Solid srsName=\"EPSG:26918+6360\">");
    assert_eq!(heights(&read(named_later)), heights(&feet));

    assert_refused(edited("vertical-feet.gml", "6360", "1"), &["system 1", "--height-unit"]);
    let bare = "<bldg:measuredHeight>100</bldg:measuredHeight><bldg:lod1Solid>";
    assert_refused(edited("vertical-feet.gml", "<bldg:lod1Solid>", bare), &["--height-unit ft"]);
}

#[test]
fn of_several_heights_the_highest_counts() {
    assert_eq!(heights(&read(fault("several-heights.gml"))), [14.0]);
    assert_eq!(heights(&read(edited("several-heights.gml", ">6<", ">15<"))), [15.0]);
    let measures = json!([{"height": [{"value": 6}, {"value": 14}, {"value": 9}]}]);
    assert_eq!(heights(&read(collection(&street(measures)))), [14.0]);
}

#[test]
fn xml_is_read_in_its_declared_encoding_and_with_its_references() {
    let plain = edited("character-reference.gml", "&#246;", "ö");
    let declaring = |label: &str| plain.replace("UTF-8", label);
    let japanese = declaring("Shift_JIS").replace("Höhe", "高さ");
    for (file, field) in [
        (fault("character-reference.gml"), "Höhe"),
        (fault("declared-latin1.gml"), "Höhe"),
        (encoding_rs::SHIFT_JIS.encode(&japanese).0.into(), "高さ"),
        // Saved again by an editor, which left the declaration as it was.
        (format!("\u{feff}{}", declaring("ISO-8859-1")).into(), "Höhe"),
        (declaring("UTF-16").into(), "Höhe"),
    ] {
        let imported = read_with(file, |o| o.height_field = Some(field.into())).unwrap();
        assert_eq!(heights(&imported), [25.0]);
    }
}

#[test]
fn underground_buildings_are_skipped_but_not_those_with_a_basement() {
    let imported = read(fault("underground.geojson"));
    assert_eq!((heights(&imported), counts(&imported)), (vec![20.0], [1, 2, 0]));
    let imported = read(collection(&street(json!([
        {"building:levels": 0, "building:levels:underground": 2},
        {"underground": "yes"},
        {"building:levels": 2, "building:levels:underground": 2, "layer": -1},
        {"building:levels": 0, "building:levels:underground": 2, "height": 3},
        {"location": "roof", "height": 4},
    ]))));
    assert_eq!(heights(&imported), [6.2, 3.0, 4.0]);
}

#[test]
fn a_building_id_makes_a_part_only_of_a_building_that_is_there() {
    assert_eq!(heights(&read(fault("own-building-id.geojson"))), [5.0, 80.0, 9.0]);
    let house = |id: u8, x: f64, building_id: Option<u8>| {
        feature(square([x, 0.0], 10.0), json!({"id": id, "building_id": building_id}))
    };
    let kept = |features: &[Value]| read(in_system("local", features)).report.kept;
    assert_eq!(kept(&[house(1, 0.0, None), house(2, 4.0, Some(1))]), 1);
    assert_eq!(kept(&[house(1, 0.0, None), house(2, 20.0, Some(1))]), 2);
    assert_eq!(kept(&[house(1, 0.0, None), house(2, 10.0, Some(1)), house(3, 20.0, Some(2))]), 3);
}

#[test]
fn fields_that_look_like_floor_counts_are_named() {
    let file = fault("floors-unhinted.geojson");
    assert_refused(&file, &["--levels-field floors_abo", "--levels-field num_story"]);
    let named = read_with(&file, |o| o.levels_field = Some("num_story".into())).unwrap();
    assert_eq!(heights(&named), [62.0]);

    let mostly = json!([{"height": 9}, {"NB_ETAGES": 3, "floor_area": 80}, {"history": "old"}]);
    assert_refused(
        collection(&street(mostly)),
        &["2 of 3 buildings", "--levels-field NB_ETAGES\n       If 10 m"],
    );
}

#[test]
fn sheets_lose_no_row() {
    assert_eq!(heights(&read(fault("one-building.csv"))), [30.0]);
    assert_eq!(heights(&read(fault("ewkt-four-numbers.csv"))), [10.0]);
    assert_refused(fault("open-quote.csv"), &["line 3", "never closed"]);
}
