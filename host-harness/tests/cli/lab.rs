//! `cellcity lab`, short of a browser. `tests/browser` has the rest.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::{cellcity, failure, stdout};

struct Lab {
    process: Child,
    address: SocketAddr,
}

impl Lab {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cellcity"));
        command.arg("lab").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.strip_prefix("http://").unwrap().trim_end_matches('/').parse().unwrap();
        Self { process, address }
    }

    fn ask(&self, request: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(format!("{request} HTTP/1.1\r\nHost: {host}\r\n\r\n").as_bytes()).unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        String::from_utf8_lossy(&reply).into()
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn in_folder(folder: &TempDir, line: &str) -> assert_cmd::Command {
    let mut command = cellcity(&line.split(' ').collect::<Vec<_>>());
    command.current_dir(folder);
    command
}

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn it_serves_its_own_files_on_loopback_and_nothing_else() {
    let lab = Lab::start();
    assert!(lab.address.ip().is_loopback());
    let _idle = TcpStream::connect(lab.address).unwrap();
    let host = lab.address.to_string();
    assert!(lab.ask("GET /?from=docs", &host).contains("<title>CELL CITY lab</title>"));
    let head = lab.ask("HEAD /data/city.bin", "localhost");
    assert!(head.ends_with("Content-Length: 155400\r\n\r\n"), "{head}");
    for (request, host, status) in [
        ("GET /../Cargo.toml", &*host, "404"),
        ("POST /", &host, "405"),
        ("GET /", "elsewhere.invalid", "403"),
        ("nonsense", &host, "400"),
    ] {
        assert_eq!(&lab.ask(request, host)[9..12], status, "{request}");
    }
    let taken = failure(&mut cellcity(&["lab", "--port", &lab.address.port().to_string()]), 2);
    assert!(taken.contains("choose another with --port"), "{taken}");
}

fn assert_exported(source: &Path, exported: &Path) {
    for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), entry.path());
        if path.is_dir() {
            assert_exported(&path, &exported.join(name));
        } else if path.extension().is_some_and(|kind| kind != "ts" && kind != "json") {
            let copy = fs::read(exported.join(name)).ok();
            assert!(copy == fs::read(&path).ok(), "the export lacks {}", path.display());
        }
    }
}

#[test]
fn an_export_has_the_whole_page_and_the_shipped_record_and_loses_nothing() {
    let folder = TempDir::new().unwrap();
    let (web, site) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("city/web"), folder.path().join("site"));
    stdout(&mut in_folder(&folder, "lab --export site"));
    assert_exported(&web, &site);
    let date = |path| read_json(path)["date"].take();
    assert_eq!(date(site.join("data/record.json")), date(web.join("record.json")));

    assert!(failure(&mut in_folder(&folder, "lab --export site"), 2).contains("--force"));
    stdout(&mut in_folder(&folder, "lab --export site --force"));
    fs::write(site.join("data/notes.txt"), "mine").unwrap();
    assert!(failure(&mut in_folder(&folder, "lab --export site --force"), 2).contains("notes.txt"));
}

#[test]
fn another_floor_height_is_swept_afresh() {
    let folder = TempDir::new().unwrap();
    stdout(&mut in_folder(&folder, "lab --floor-height 40 --export site"));
    assert_eq!(read_json(folder.path().join("site/data/record.json"))["city"]["floorH"], 40.0);
}

#[test]
fn other_workers_are_swept_afresh() {
    let folder = TempDir::new().unwrap();
    for (flags, count, ids) in [("--workers 2", 2, &[0, 1][..]), ("--worker 4", 6, &[4])] {
        stdout(&mut in_folder(&folder, &format!("lab --export site --force {flags}")));
        let record = read_json(folder.path().join("site/data/record.json"));
        let swept = record["workers"].as_array().unwrap().iter().map(|worker| &worker["id"]);
        assert!(record["workerCount"] == count && swept.eq(ids), "{flags}");
    }
}

#[test]
fn a_path_too_long_for_a_browser_is_refused_before_the_sweep() {
    let said = failure(&mut cellcity(&["lab", "--fps", "8000"]), 2);
    assert!(said.contains("over the lab's limit of 1,000,000; thin it with --fps"), "{said}");
}

#[test]
fn a_record_too_large_for_a_browser_is_refused_unread() {
    let folder = TempDir::new().unwrap();
    // As long as a record of two million poses. It is sparse, and reading it would give another error.
    fs::File::create(folder.path().join("long.json")).unwrap().set_len(774_000_000).unwrap();
    let said = failure(&mut in_folder(&folder, "lab --record long.json"), 2);
    assert!(said.contains("long.json: is over the lab's limit of 512 MiB and 1,000,000"), "{said}");
}

#[test]
fn a_record_is_shown_only_with_its_own_buildings() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("hut.csv"), "x,z,height,radius\n10,20,9,6\n").unwrap();
    fs::write(folder.path().join("barn.csv"), "x,z,height,radius\n10,20,9,7\n").unwrap();
    stdout(&mut in_folder(&folder, "record --city hut.csv -o whole.json"));
    stdout(&mut in_folder(&folder, "record --city hut.csv -o bare.json --no-tables"));

    for flags in ["whole.json", "bare.json --city hut.csv"] {
        stdout(&mut in_folder(&folder, &format!("lab --export site --force --record {flags}")));
        assert_eq!(fs::read(folder.path().join("site/data/city.bin")).unwrap().len(), 20);
    }
    for (flags, complaint) in [
        ("bare.json", "name its city with --city"),
        ("whole.json --city barn.csv", "SHA-256"),
        ("whole.json --trace hut.csv", "cannot be used with"),
        ("whole.json --workers 2", "cannot be used with"),
        ("hut.csv", "not a readable record"),
    ] {
        let said =
            failure(&mut in_folder(&folder, &format!("lab --export no --record {flags}")), 2);
        assert!(said.contains(complaint), "{said}");
    }
}

#[test]
fn the_page_opens_on_a_chosen_path_and_gives_only_advice_that_applies() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("hut.csv"), "x,z,height,radius\n10,20,9,6\n").unwrap();
    let ride = "time,x,y,z,heading,pitch\n0,0,50,0,90,0\n9,90,50,0,90,0\n";
    fs::write(folder.path().join("ride.csv"), ride).unwrap();
    stdout(&mut in_folder(&folder, "record --city hut.csv -o tour.json"));
    stdout(&mut in_folder(&folder, "record --city hut.csv --trace ride.csv -o ride.json"));

    for (flags, opens_on_path, advises_recentre, explains_squares) in [
        ("--city hut.csv", false, false, false),
        ("--city hut.csv --trace still", true, false, false),
        ("--city hut.csv --trace ride.csv", true, true, false),
        ("--city hut.csv --trace ride.csv --recentre", true, false, false),
        ("--record tour.json", false, false, true),
        ("--record ride.json --city hut.csv", true, false, false),
    ] {
        stdout(&mut in_folder(&folder, &format!("lab --export site --force {flags}")));
        let guide = read_json(folder.path().join("site/data/guide.json"));
        assert_eq!(guide["opensOnPath"], opens_on_path, "{flags}");
        assert_eq!(guide["farPathRemedy"] != "", advises_recentre, "{flags}");
        assert_eq!(guide["outlinesNote"] != "", explains_squares, "{flags}");
    }
}
