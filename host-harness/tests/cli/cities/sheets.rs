use cellcity::city::usage::{OFFICE, RESIDENTIAL, UNKNOWN};

use super::*;

const TABLE: &str =
    "x,z,height,radius,usage,seed\n10.5,-20.25,31.5,8.5,office,7\n-150,40,0,6,2,9\n";

#[test]
fn a_table_is_taken_as_it_is() {
    let city = read(TABLE).city;
    let row = |x, z, height_m, radius_m, usage, seed| Building {
        x,
        z,
        height_m,
        radius_m,
        usage,
        seed,
        spare: [0; 2],
    };
    let rows =
        [row(-150.0, 40.0, 10.0, 6.0, RESIDENTIAL, 9), row(10.5, -20.25, 31.5, 8.5, OFFICE, 7)];
    assert_eq!(city.buildings(), rows);
    let centres: Vec<_> = city.chunks().iter().map(|c| [c.centre_x, c.centre_z]).collect();
    assert_eq!(centres, [[-192.0, 64.0], [64.0, -64.0]]);
    assert_eq!([city.chunks()[1].x_min, city.chunks()[1].x_max], [2.0, 19.0]);
    assert_eq!(city.origin(), None);
}

#[test]
fn a_sheet_as_people_save_it_gives_the_same_tables() {
    for file in [
        format!("\u{feff}{}", TABLE.replace('\n', "\r\n")),
        TABLE.replace("office", "office\0"),
        TABLE.replace(',', ";").replace('.', ","),
        TABLE.replace(',', "\t").to_uppercase(),
        format!("My town,,\n\n{}", TABLE.replace('\n', "\n,,,,,\n")),
        TABLE.replace("x,z,height,radius", "X (m), Z (m), Height (m), Radius (m)"),
    ] {
        assert_eq!(read(&file).city.buildings(), read(TABLE).city.buildings(), "{file}");
    }
}

#[test]
fn the_last_cell_takes_the_remainder_and_the_edge_is_inside() {
    let file = "x,z,height,radius\n-150,0,1,1\n149,0,2,1\n150,0,3,1\n150.01,0,4,1\n";
    let imported = read_with(file, |o| o.half_extent_m = Some(150.0)).unwrap();
    let chunks: Vec<_> =
        imported.city.chunks().iter().map(|c| (c.centre_x, c.building_count)).collect();
    assert_eq!(chunks, [(-86.0, 1), (42.0, 2)]);
    assert_eq!(counts(&imported), [3, 1, 0]);
    assert_says(
        &read_with(file, |o| o.chunk_size_m = Some(1e-30)).unwrap_err(),
        &["too many cells"],
    );
}

#[test]
fn longitude_and_latitude_go_by_their_names() {
    let file = "Latitude,Longitude,height,radius,area_in_meters\n0.001,0,5,3,\n0,0.001,6,,50\n0,0.002,7,,\n,,8,,\n";
    let imported = read_with(file, |o| o.origin = "0,0".parse().ok()).unwrap();
    let figures = each(&imported.city, |b| (b.x.round(), b.z.round(), b.radius_m, b.usage));
    assert_eq!(
        figures,
        [(0.0, -111.0, 3.0, UNKNOWN), (111.0, 0.0, 5.0, UNKNOWN), (223.0, 0.0, 8.0, UNKNOWN)]
    );
    assert_eq!(counts(&imported), [3, 1, 1]);
}

#[test]
fn every_spelling_of_a_geometry_gives_what_geojson_gives() {
    let ring = [[139.7, 35.66], [139.7001, 35.66], [139.7001, 35.6601], [139.7, 35.66]];
    let geometry = json!({"type": "Polygon", "coordinates": [ring]});
    let wkt = |z: &str| ring.map(|[x, y]| format!("{x} {y}{z}")).join(",");
    let expected = read(feature(geometry.clone(), json!({"height": 12.5})).to_string()).city;
    for cell in [
        format!("POLYGON (({}))", wkt("")),
        format!("MultiPolygon\u{a0}((({})))", wkt("")),
        format!("POLYGON Z (({}))", wkt(" 4")),
        format!("SRID=4326;POLYGON(({}))", wkt(" 4")),
        format!("POLYGON(({}))", wkt(" 4 7")),
        format!("POLYGON ZM (({}))", wkt(" 4 7")),
        format!("POLYGONM(({}))", wkt(" 7")),
        format!("GEOMETRYCOLLECTION(POINT(1 2 3),POLYGON(({})))", wkt(" 4")),
        format!("GEOMETRYCOLLECTION (POINT (1 2), POLYGON (({})))", wkt("")),
        geometry.to_string().replace('"', "\"\""),
    ] {
        let city = read(format!("WKT;height\n\"{cell}\";12,5 m\nPOLYGON EMPTY;3\n")).city;
        assert_eq!(city.buildings(), expected.buildings(), "{cell}");
    }
}

#[test]
fn columns_that_do_not_name_their_axes_get_a_note() {
    for file in ["x,y\n4.3,52\n", "wkt\nPOINT (4.3 52)\n"] {
        assert_says(&read(file).report.to_string(), &["longitude, then latitude", "`axis_order`"]);
    }
    assert!(!read("lon,lat\n4.3,52\n").report.to_string().contains("`axis_order`"));
}

#[test]
fn x_and_y_in_a_grid_need_its_name() {
    let file = "X,Y,Z,height\n155000,463000,3,20\n155100,463000,4,30\n";
    assert_refused(file, &["are not degrees", "--crs"]);
    for (system, apart_m) in [("EPSG:28992", 100.0), ("local", 100.0), ("local-ft", 30.48)] {
        let unit = Some(cellcity::import::Unit::Metres);
        let city =
            read_with(file, |o| (o.crs, o.height_unit) = (Some(system.into()), unit)).unwrap().city;
        assert_near(each(&city, |b| b.x)[1], apart_m / 2.0, 0.01);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (file, expected) in [
        ("a,b\n1,2\n", "line 1: expected a header with x and z"),
        ("x,z,height\n1,2,3\n\n1,far,3\n", "line 4: z \"far\" is not a number"),
        ("x,z,height\n1,,3\n", "line 2: z \"\" is empty"),
        ("x,z,radius\n1,2,-3\n", "line 2: radius \"-3\" is not a length"),
        ("x,z,height\n1,2,\"1,250\"\n", "line 2: height \"1,250\" may have a decimal mark"),
        ("x,z,height,Height\n1,2,3,4\n", "two columns named Height"),
        ("x,z,height\n1,2,3\n6e6,2,3\n", "line 3: the building is 6000.0 km from the origin"),
        ("wkt\n\"POLYGON ((1 2, 3\"\n", "line 2: wkt \"POLYGON ((1 2, 3\" is not WKT"),
        ("geom\n0101000020E6100000000000000000F03F0000000000000040\n", "is WKB"),
        ("x,z\n", "has no buildings"),
    ] {
        assert_refused(file, &[expected]);
    }
}
