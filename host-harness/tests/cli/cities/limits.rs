use super::*;

#[test]
fn deep_nesting_is_refused_in_every_syntax() {
    let deep = |open: &str| open.repeat(100_000);
    for file in [
        format!("{{\"features\":{}", deep("[")),
        format!("<CityModel><appearanceMember>{}", deep("<a>")),
        format!("wkt\n{}", deep("GEOMETRYCOLLECTION(")),
    ] {
        assert_refused(file, &["deeper than the limit of 127 levels"]);
    }
    assert_eq!(counts(&read(collection(&street(json!([{"name": deep("\"[\\")}]))))), [1, 0, 1]);
}

#[test]
#[ignore = "slow without --release"]
fn full_size_an_endless_feature_or_text_is_refused() {
    for start in ["{\"features\":[{\"id\":\"", "<CityModel><name>"] {
        assert_refused(
            start.to_owned() + &"a".repeat(257 << 20),
            &["longer than the limit of 256 MiB"],
        );
    }
}

#[test]
#[ignore = "slow without --release"]
fn full_size_a_feature_of_very_many_short_values_is_refused() {
    for item in ["[0,0],", "{\"a\":0},"] {
        let file = "{\"features\":[{\"geometry\":[".to_owned() + &item.repeat(6_000_000);
        assert_refused(file, &["more values than the limit of 12,000,000"]);
    }
}

#[cfg(unix)]
#[test]
fn a_huge_file_is_refused_unread() {
    // It is all hole, and takes no space.
    let (_folder, path) = saved("town.geojson", "");
    std::fs::File::create(&path).unwrap().set_len(33 << 30).unwrap();
    let error =
        import::read_with_progress(&[path], &Options::default(), |_, _| panic!("it was read"));
    assert_says(&error.unwrap_err().to_string(), &["limit of 32 GiB"]);
}

#[test]
fn entities_are_not_expanded() {
    let ring = "<LinearRing><posList>0 0 6 0 6 8 0 0</posList></LinearRing>";
    let file = format!(
        "<!DOCTYPE CityModel [<!ENTITY more \"00\">]><CityModel><Building><measuredHeight>&#53;&more;\
         </measuredHeight><lod0FootPrint>{ring}</lod0FootPrint></Building></CityModel>"
    );
    assert_refused(file, &["measuredHeight \"5&more;\""]);
}

/// The limit is on the address space, which is never less than the memory in use.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow without --release"]
fn full_size_a_million_footprints_import_within_a_gigabyte() {
    use std::io::Write;

    let (folder, path) = saved("million.geojsonl", "");
    let mut file = std::io::BufWriter::new(std::fs::File::create(&path).unwrap());
    for index in 0..1_000_000 {
        let (x, y) =
            (139.0 + f64::from(index % 1000) * 3e-4, 35.0 + f64::from(index / 1000) * 3e-4);
        let corner = |step: i32| (f64::from(step % 10) * 0.628).sin_cos();
        let ring =
            (0..=10).map(corner).map(|(s, c)| format!("[{:.7},{:.7}]", x + c * 1e-4, y + s * 1e-4));
        let ring = ring.collect::<Vec<_>>().join(",");
        let geometry = format!(r#"{{"type":"Polygon","coordinates":[[{ring}]]}}"#);
        writeln!(file, r#"{{"id":{index},"properties":{{"height":9}},"geometry":{geometry}}}"#)
            .unwrap();
    }
    drop(file);
    let mut limited = assert_cmd::Command::new("sh");
    limited.args([
        "-c",
        "ulimit -v 976562 && exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_cellcity"),
        "import",
    ]);
    assert_eq!(
        crate::json(limited.arg(path).arg("-o").arg(folder.path().join("city")))["kept"],
        1_000_000
    );
}
