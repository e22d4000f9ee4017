//! The order and direction of axes, and the checks on where a city lands.

use super::city_models::{city_gml, city_json, corners, gml_box, solid};
use super::*;

fn gml(system: &str, [first, second]: [f64; 2]) -> String {
    city_gml(system, &[gml_box("lod1Solid", &corners([first, second, 0.0], 10.0, 9.0))])
}

fn geojson(system: &str, corner: [f64; 2]) -> String {
    in_system(system, &[feature(square(corner, 10.0), json!({"height": "9 m"}))])
}

#[test]
fn the_area_of_use_settles_the_order_where_only_one_fits() {
    // Stockholm, in a grid that is defined with northing first.
    let (east, north) = (674_000.0, 6_580_000.0);
    for system in ["EPSG:3006", "urn:ogc:def:crs:EPSG::3006"] {
        for pair in [[east, north], [north, east]] {
            let imported = read(gml(system, pair));
            assert_at(&imported, [59.323, 18.058], 100.0);
        }
    }
    assert_refused(geojson("EPSG:3006", [north, east]), &["--axis-order lat-lon"]);
}

#[test]
fn a_short_name_that_fits_both_ways_is_asked_about() {
    let berlin = [4_552_000.0, 3_273_000.0];
    assert_refused(
        gml("EPSG:3035", berlin),
        &["E: --axis-order lon-lat", "52.5", "--axis-order lat-lon"],
    );
    assert_at(&read(geojson("EPSG:3035", berlin)), [52.52, 13.40], 700.0);
}

#[test]
fn axes_may_point_west_and_south() {
    let prague = [50.087, 14.421];
    assert_at(&read(gml("urn:ogc:def:crs:EPSG::5513", [1_043_056.0, 742_829.0])), prague, 100.0);
    let negated = read(geojson("EPSG:5513", [-742_839.0, -1_043_066.0]));
    assert_at(&negated, prague, 100.0);
    assert_notes(&negated, &["point west or south"]);
    assert_at(&read(geojson("EPSG:2048", [53_000.0, 3_755_000.0])), [-33.921, 18.427], 100.0);
}

#[test]
fn a_city_outside_the_area_of_use_is_asked_about_and_so_is_a_missing_datum_that_matters() {
    let in_metres = geojson("EPSG:2263", [300_000.0, 64_000.0]);
    assert_refused(in_metres, &["outside the area of use of EPSG:2263", "--crs EPSG:2263"]);
    let plane = "+proj=tmerc +lat_0=38 +lon_0=127 +ellps=bessel";
    assert_notes(&read(geojson(plane, [0.0; 2])), &["no shift"]);
    let at_origin = |system: &str| {
        read_with(geojson(system, [0.0; 2]), |o| o.origin = "38,127".parse().ok()).map(drop)
    };
    assert_says(&at_origin(plane).unwrap_err(), &["no shift"]);
    assert_eq!(at_origin(&format!("{plane} +towgs84=-147,506,687")), Ok(()));
}

#[test]
fn vertices_are_held_against_the_extent_in_every_format() {
    let objects = json!({"a": {"type": "Building", "geometry": [solid(0, json!("1"))]}});
    let model = city_json("local", objects, &corners([100.0, 500.0, 0.0], 10.0, 9.0));
    for ([x, y, east, north], agrees) in [
        ([100, 500, 110, 510], true),
        ([0, 0, 900, 900], true),
        ([500, 100, 510, 110], true),
        ([0; 4], true),
        ([200, 500, 210, 510], false),
        ([100, 500, 101, 501], false),
    ] {
        let envelope = format!(
            "\"local\"><g:lowerCorner>{x} {y} 0</g:lowerCorner>\
             <g:upperCorner>{east} {north} 9</g:upperCorner></g:Envelope>"
        );
        let extent =
            format!("\"metadata\":{{\"geographicalExtent\":{:?},", [x, y, 0, east, north, 9]);
        let bbox = format!("{{\"bbox\":{:?},", [x, y, east, north]);
        for (file, member) in [
            (gml("local", [100.0, 500.0]).replace("\"local\"/>", &envelope), ["Envelope"]),
            (model.replace("\"metadata\":{", &extent), ["geographicalExtent"]),
            (geojson("local", [100.0, 500.0]).replacen('{', &bbox, 1), ["bbox"]),
        ] {
            let said = read_with(file, |_| {}).map(|imported| imported.report.notes.concat());
            assert_eq!(said.is_ok(), agrees || member != ["geographicalExtent"]);
            assert_eq!(said.unwrap_or_else(|message| message).contains(member[0]), !agrees);
        }
    }
}
