use cellcity::city::usage::{COMMERCIAL, OFFICE, PUBLIC, RESIDENTIAL, UNKNOWN};
use cellcity::import::{AxisOrder, Unit};

use super::*;

fn town(properties: Value) -> String {
    collection(&street(properties))
}

#[test]
fn a_footprint_gives_its_mean_its_farthest_vertex_and_its_bounds() {
    let outer = json!([[0, 0], [6, 0], [6, 8], [0, 8], [0, 0]]);
    let hole = json!([[1, 1], [2, 1], [2, 2], [1, 1]]);
    let annex = json!([[10, 0], [16, 0], [16, 8], [10, 8]]);
    let geometry = json!({"type": "MultiPolygon", "coordinates": [[outer, hole], [annex]]});
    let imported = read(in_system("local", &[feature(geometry, json!({"height": 9}))]));

    let (building, chunk) = (imported.city.buildings()[0], imported.city.chunks()[0]);
    assert_eq!([building.x, building.z, building.radius_m], [0.0, 0.0, 80_f32.sqrt()]);
    assert_eq!([chunk.x_min, chunk.x_max, chunk.z_min, chunk.z_max], [-8.0, 8.0, -4.0, 4.0]);
    assert_eq!([chunk.y_min, chunk.y_max], [0.0, 9.0]);
    assert_eq!(imported.city.footprint(0).rings().next().unwrap()[0], [-8.0, 4.0]);
}

#[test]
fn every_packaging_gives_the_same_tables() {
    let features = street(json!([{"height": 12, "name": "Café"}, {"height": 30.5}]));
    let lines = |before: &str, after: &str| -> String {
        features.iter().map(|feature| format!("{before}{feature}{after}")).collect()
    };
    let clean = collection(&features);
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, clean.as_bytes()).unwrap();
    let expected = read(&clean).city.compact_binary();
    for file in [
        lines("", "\r\n\r\n").into_bytes(),
        lines("\x1e", "\n").into_bytes(),
        json!(features).to_string().into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        clean.to_uppercase().into_bytes(),
        clean.chars().map(|latin1| latin1 as u8).collect(),
        utf16,
        packed.finish().unwrap(),
    ] {
        assert_eq!(read(&file).city.compact_binary(), expected, "{}", file.escape_ascii());
    }
}

#[test]
fn heights_come_from_fields_then_levels_then_the_default() {
    let imported = read(town(json!([
        {"height": 12, "building:levels": "9"},
        {"height": "12.5 m"},
        {"height": "100 ft"},
        {"measuredHeight": 7, "height": 8},
        {"Height_ft": 50},
        {"tags": {"building:height": "6"}},
        {"other_tags": "\"name\"=>\"a, \\\"b\\\"\",\"height\"=>\"21\""},
        {"height": -9999, "num_floors": 10},
        {"height": "tall"},
        {"height": 0},
        {"height": null, "storeysAboveGround": 9999},
    ])));
    assert_eq!(
        heights(&imported),
        [12.0, 12.5, 30.48, 7.0, 15.24, 6.0, 21.0, 31.0, 10.0, 10.0, 10.0]
    );
    assert_eq!(counts(&imported), [11, 0, 3]);
    let report = imported.report.to_string();
    assert_says(&report, &["2: an unusable height", "1: no height", "up to 1000 m: ", "-9999"]);
}

#[test]
fn flags_choose_the_fields_the_unit_and_the_default() {
    let file = town(json!([
        {"top": 100, "height": 5, "kind": "office", "building": "house"},
        {"top": "9 m"},
        {"decks": 2, "levels": 7},
        {},
    ]));
    let imported = read_with(&file, |o| {
        (o.height_field, o.height_unit) = (Some("TOP".into()), Some(Unit::Feet));
        (o.levels_field, o.usage_field) = (Some("decks".into()), Some("kind".into()));
        (o.floor_height_m, o.default_height_m) = (Some(4.0), Some(3.0));
    });
    let imported = imported.unwrap();
    assert_eq!(heights(&imported), [30.48, 9.0, 8.0, 3.0]);
    assert_eq!(each(&imported.city, |b| b.usage)[0], OFFICE);

    let without_unit = read_with(&file, |o| o.height_field = Some("top".into())).unwrap();
    assert_says(&without_unit.report.to_string(), &["from top (m)"]);
    let misspelt = read_with(&file, |o| o.height_field = Some("tip".into())).unwrap_err();
    assert_says(&misspelt, &["no field \"tip\" for `height_field`", "\"top\""]);
    assert_refused(town(json!([{"MAX_HGT": 9}])), &["--height-field MAX_HGT"]);
}

#[test]
fn heights_that_may_be_feet_need_the_flag() {
    let floors_of_ten = json!({"height": 42, "levels": 4});
    let state_plane = [feature(square([987_000.0, 211_000.0], 30.0), json!({"height": 42}))];
    for file in [
        town(json!([{"heightroof": "42"}])),
        town(json!([floors_of_ten, floors_of_ten, floors_of_ten])),
        in_system("EPSG:2263", &state_plane),
    ] {
        assert_refused(&file, &["--height-unit ft"]);
        for (unit, metres) in [(Unit::Feet, 12.8016), (Unit::Metres, 42.0)] {
            assert_eq!(
                heights(&read_with(&file, |o| o.height_unit = Some(unit)).unwrap())[0],
                metres
            );
        }
    }
}

#[test]
fn usage_comes_from_the_most_telling_tag_and_is_never_invented() {
    let imported = read(town(json!([
        {"building": "apartments", "shop": "bakery"},
        {"building": "yes", "shop": "bakery"},
        {"building": "yes", "amenity": "school"},
        {"class": "office", "subtype": "commercial"},
        {"usage": ["412"]},
        {"building": "yes", "shop": "no", "type": 1},
    ])));
    let expected = [RESIDENTIAL, COMMERCIAL, PUBLIC, OFFICE, RESIDENTIAL, UNKNOWN];
    assert_eq!(each(&imported.city, |b| b.usage), expected);
}

#[test]
fn a_seed_depends_on_its_building_alone() {
    let mut features = street(json!([{}, {}, {}]));
    let seeds = each(&read(collection(&features)).city, |b| b.seed);
    assert_eq!(seeds, [115, 206, 179], "seeds are stored, so they never change");
    features.reverse();
    let moved = read_with(collection(&features[..2]), |o| o.origin = "35.6,139.6".parse().ok());
    assert_eq!(each(&moved.unwrap().city, |b| b.seed), seeds[1..]);
}

#[test]
fn what_is_not_a_building_is_skipped_with_its_reason() {
    let mut features = street(json!([
        {"building": "yes"},
        {"building": "no"},
        {"building": null, "leisure": "park"},
        {"name": "A district"},
        {"building": "yes", "is_underground": true},
    ]));
    features.extend(
        [
            json!(null),
            json!({"type": "Point", "coordinates": [139.7, 35.66]}),
            json!({"type": "LineString", "coordinates": [[139.7, 35.66], [139.8, 35.66]]}),
            json!({"type": "Polygon", "coordinates": [[[139.7, 35.66], [139.7, 35.66]]]}),
        ]
        .map(|geometry| feature(geometry, json!({"building": "yes"}))),
    );
    let expected = json!({
        "a line, not a footprint": 1,
        "a point, not a footprint": 1,
        "no geometry": 1,
        "no polygon with an area": 1,
        "not tagged as a building": 3,
        "underground": 1,
    });
    assert_eq!(json!(read(collection(&features)).report.skipped_because), expected);
    assert_refused(collection(&features[6..7]), &["has no buildings", "a point"]);
}

#[test]
fn parts_and_repeats_count_once() {
    let at = |x: f64, side: f64, properties| feature(square([x, 0.0], side), properties);
    let part = |height: u8| json!({"building:part": "yes", "height": height});
    let repeated = at(400.0, 9.0, json!({"@id": "way/1", "height": 4}));
    let features = [
        at(1.0, 5.0, part(90)),
        at(0.0, 20.0, json!({"building": "yes", "height": 15})),
        at(100.0, 20.0, json!({"building": "yes", "building:levels": 10})),
        at(101.0, 2.0, part(3)),
        at(201.0, 5.0, part(50)),
        at(200.0, 20.0, part(8)),
        at(300.0, 20.0, json!({"id": "a"})),
        at(330.0, 5.0, json!({"id": "b", "building_id": "a", "height": 70})),
        repeated.clone(),
        repeated,
        at(500.0, 9.0, json!({"@id": "way/1", "building_id": 7, "height": 5})),
    ];
    let imported = read(in_system("local", &features));
    assert_eq!(heights(&imported), [90.0, 31.0, 50.0, 70.0, 4.0, 5.0]);
    assert_eq!(counts(&imported), [6, 1, 0]);
}

#[test]
fn z_is_a_height_only_where_there_are_walls() {
    let corners = [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]];
    let level = |z: i32| json!([corners.map(|[x, y]| [x, y, z])]);
    let walls = corners.windows(2).map(|pair| {
        let ring =
            [(0, 50), (1, 50), (1, 72), (0, 72)].map(|(end, z)| [pair[end][0], pair[end][1], z]);
        json!([ring])
    });
    let solid: Vec<_> = walls.chain([level(50), level(72)]).collect();
    let draped = [json!([corners.map(|[x, y]| [x, y, 50 + x])])];
    for (polygons, height_m) in [(&solid[..], 22.0), (&draped, 10.0)] {
        let geometry = json!({"type": "MultiPolygon", "coordinates": polygons});
        let imported = read(in_system("local", &[feature(geometry, json!({}))]));
        assert_eq!(heights(&imported), [height_m]);
        assert_eq!(imported.city.footprint(0).rings().flatten().count(), 4);
    }
}

#[test]
fn projected_coordinates_land_where_they_belong() {
    // The Dutch grid's origin is defined as a tower in Amersfoort.
    let tower = [feature(square([154_990.0, 462_990.0], 20.0), json!({"height": 98}))];
    let city = read(in_system("urn:ogc:def:crs:EPSG::28992", &tower)).city;
    assert_near(city.origin().unwrap().latitude_deg(), 52.155_174, 1e-5);
    assert_near(city.origin().unwrap().longitude_deg(), 5.387_206, 1e-5);
    assert_near(city.buildings()[0].radius_m, 200_f64.sqrt(), 0.01);

    // At 60° north, Web Mercator doubles every length.
    let northern = [feature(square([0.0, 8_399_738.0], 40.0), json!({}))];
    assert_near(read(in_system("EPSG:3857", &northern)).city.buildings()[0].radius_m, 14.16, 0.05);

    assert_refused(collection(&tower), &["are not degrees", "--crs"]);
    assert_refused(in_system("EPSG:1", &tower), &["\"EPSG:1\" is not a known one", "--crs"]);
    assert_refused(in_system("EPSG:28992", &street(json!([{}]))), &["look like degrees", "--crs"]);
    let named = read_with(collection(&tower), |o| o.crs = Some("28992".into())).unwrap();
    assert_eq!(named.city.origin(), city.origin());
}

#[test]
fn latitude_first_needs_the_flag() {
    for [longitude, latitude] in [[139.7, 35.66], [-73.95, 40.78]] {
        let file = collection(&[feature(square([latitude, longitude], 1e-4), json!({}))]);
        assert_refused(&file, &["--axis-order lat-lon"]);
        let city = read_with(&file, |o| o.axis_order = Some(AxisOrder::NorthFirst)).unwrap().city;
        assert_near(city.origin().unwrap().latitude_deg(), latitude, 1e-3);
    }
}

#[test]
fn a_town_may_lie_across_the_date_line() {
    let features = [179.999, -179.999].map(|east| feature(square([east, -16.8], 1e-4), json!({})));
    let east_m = each(&read(collection(&features)).city, |b| b.x);
    assert_near(east_m[1] - east_m[0], 213.2, 0.2);
}

#[test]
fn far_buildings_are_cropped_or_refused_but_never_folded_in() {
    let mut features = street(json!([{}, {}]));
    // This one projects straight through the Earth, onto the street.
    features.push(feature(square([-40.3, -36.025], 1e-4), json!({})));
    assert_refused(collection(&features), &["feature 3", "limit of 500 km", "--half-extent"]);
    let around = |origin: &str| {
        read_with(collection(&features), |o| {
            (o.origin, o.half_extent_m) = (origin.parse().ok(), Some(9e3))
        })
    };
    assert_eq!(counts(&around("35.66,139.7").unwrap()), [2, 1, 2]);
    assert_says(&around("35.66,130").unwrap_err(), &["no building is within", "`origin`"]);
}

#[test]
fn a_fault_is_named_with_its_place() {
    let second =
        |geometry| collection(&[street(json!([{}])).remove(0), feature(geometry, json!({}))]);
    let whole = town(json!([{"height": 3}]));
    for (file, expected) in [
        (
            second(json!({"type": "Polygon", "coordinates": [[1, 2]]})),
            "feature 2: expected a position",
        ),
        (second(json!({"type": "Polygon"})), "feature 2: its Polygon has no coordinates"),
        (second(json!({"type": "Blob"})), "feature 2: \"Blob\" is not a type"),
        (second(square([139.7, 1e300], 1e-4)), "feature 2: the coordinate 1e300 is out of range"),
        (second(square([139.7, 95.0], 1e-4)), "feature 2: 139.7, 95 is no place on the Earth"),
        (town(json!([{"height": "tall"}])), "height \"tall\" is not a length"),
        (whole[..whole.len() - 9].into(), "cut short"),
        (format!("{whole}\n\n{{oops"), "line 3, column 2: is not valid JSON"),
        (r#"{"elements": []}"#.into(), "export it as GeoJSON"),
        ("<osm/>".into(), "osmium export"),
        ("PK\x03\x04".into(), "unpack it"),
        (" \n".into(), "is empty"),
    ] {
        assert_refused(file, &["town: ", expected]);
    }
}
