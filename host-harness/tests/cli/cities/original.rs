//! The original demo's pair of files. Its own binary is not available, so this one is authored.

use super::*;

fn meta() -> Value {
    json!({
        "name": "An authored pair", "source": "Nobody", "center": {"lat": 35.5, "lon": 139.5},
        "floorH": 4.0, "counts": {"buildings": 3}, "sections": {"grid": 0, "btabF": 20, "btabB": 6},
        "chunks": [
            {"cx": -64, "cz": 64, "yMin": 1.5, "yMax": 41.5, "vOff": 0, "bBase": 0, "bCount": 2},
            {"cx": 64, "cz": 64, "yMin": 0, "yMax": 8, "xMin": 0, "xMax": null, "bBase": 2, "bCount": 1},
        ],
    })
}

fn pair(meta: &Value) -> (TempDir, PathBuf) {
    let floats = [[-60.0_f32, 60.0, 40.0, 10.0], [-70.0, 70.0, 12.0, 5.0], [64.0, 64.0, 8.0, 1.0]];
    let mut binary = [&[0xFF; 6][..], &[0, 1, 2, 3, 1, 5, 0, 0, 9, 6, 0, 0], &[0xFF; 2]].concat();
    binary.extend(floats.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    let (folder, path) = saved("city.meta.json", meta.to_string());
    std::fs::write(folder.path().join("city.bin"), binary).unwrap();
    (folder, path)
}

#[test]
fn the_pair_is_read_by_either_name_or_its_folder() {
    let (folder, path) = pair(&meta());
    let binary = folder.path().join("city.bin");
    for paths in [vec![&*path], vec![&*binary], vec![folder.path()], vec![&*path, &*binary]] {
        let city = import::read(&paths, &Options::default()).unwrap().city;
        let first = Building {
            x: -60.0,
            z: 60.0,
            height_m: 40.0,
            radius_m: 10.0,
            usage: 0,
            seed: 1,
            spare: [2, 3],
        };
        assert_eq!((city.buildings()[0], city.buildings()[2].usage), (first, 9));
        let bounds: Vec<_> =
            city.chunks().iter().map(|c| [c.x_min, c.x_max, c.z_min, c.y_min]).collect();
        assert_eq!(bounds, [[-146.0, 18.0, -18.0, 1.5], [0.0, 146.0, -18.0, 0.0]]);
        assert_eq!((city.label(), city.credit()), ("An authored pair", Some("Nobody")));
        assert_eq!(city.origin(), "35.5,139.5".parse().ok());
    }
    let invoice = crate::json(crate::cellcity(&["invoice", "--city"]).arg(path));
    assert_eq!(invoice["workers"][0]["upperBound"], 45 + 2 * 32 + 10 * 22 + 3 * 11);
}

#[test]
fn a_pair_that_does_not_fit_together_is_refused() {
    for (pointer, value, expected) in [
        ("/sections/btabF", json!(21), "city.bin: has 68 bytes, but sections.btabF needs 48"),
        ("/sections/btabF", json!(0), "building 0 has x NaN"),
        ("/sections/btabB", json!(-1), "sections.btabB -1 is not a whole number"),
        ("/counts/buildings", json!(4e9), "more buildings than the limit"),
        ("/chunks/1/bCount", json!(2), "chunk 1 ends at building 4"),
        ("/chunks/1/yMax", json!(null), "chunk 1: has no yMax"),
        ("/floorH", json!(0), "floor height"),
    ] {
        let mut meta = meta();
        *meta.pointer_mut(pointer).unwrap() = value;
        let (_folder, path) = pair(&meta);
        assert_says(
            &import::read(&[path], &Options::default()).unwrap_err().to_string(),
            &[expected],
        );
    }
    assert_refused(meta().to_string(), &["needs city.bin beside it"]);
}
