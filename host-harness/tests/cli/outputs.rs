//! What every command that writes has in common.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::{cellcity, failure, stdout};

const TOWN: &str = "x,z,height,radius\n0,0,30,10\n";
const WALK: &str = "time,x,y,z\n0,0,2,90\n10,0,2,50\n";
const FILE_WRITERS: [&str; 3] = ["record -o", "report -o", "replay --transcript"];
const FOLDER_WRITERS: [&str; 2] = ["import town.csv -o", "lab --city town.csv --export"];

/// A folder with a city's file, the city folder made of it, and a path.
fn scratch() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("town.csv"), TOWN).unwrap();
    fs::write(folder.path().join("walk.csv"), WALK).unwrap();
    run(&folder, "import town.csv -o city").assert().success();
    folder
}

fn run(folder: impl AsRef<Path>, line: &str) -> Command {
    let mut command = cellcity(&line.split(' ').collect::<Vec<_>>());
    command.current_dir(folder);
    command
}

fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn force_replaces_no_input_and_no_part_of_a_city_folder() {
    let folder = scratch();
    fs::hard_link(folder.path().join("walk.csv"), folder.path().join("link.csv")).unwrap();
    for writer in FILE_WRITERS {
        for (target, cause) in [
            ("./town.csv", "is an input"),
            ("link.csv", "is an input"),
            ("city/cellcity.json", "a part of a city folder"),
            ("city/tables.bin", "a part of a city folder"),
        ] {
            let before = fs::read(folder.path().join(target)).unwrap();
            let line = format!("{writer} {target} --force --city town.csv --trace walk.csv");
            let message = failure(&mut run(&folder, &line), 2);
            assert!(message.contains(cause), "{line}: {message}");
            assert_eq!(fs::read(folder.path().join(target)).unwrap(), before);
        }
    }
    let message = failure(&mut run(&folder, "import city -o city --force"), 2);
    assert!(message.contains("holds the input"), "{message}");
}

#[test]
fn a_folder_is_replaced_only_if_it_is_ours() {
    let folder = scratch();
    for (index, writer) in FOLDER_WRITERS.iter().enumerate() {
        for name in ["index.html", "cellcity.json"] {
            let theirs = tempfile::tempdir_in(&folder).unwrap();
            fs::write(theirs.path().join(name), "{}").unwrap();
            let message = failure(run(&folder, writer).arg(theirs.path()).arg("--force"), 2);
            assert!(message.contains("would be lost"), "{writer}: {message}");
            assert_eq!(names(&theirs), [name]);
        }
        for _ in 0..2 {
            run(&folder, &format!("{writer} ours{index} --force")).assert().success();
        }
    }
}

#[test]
fn an_output_that_cannot_be_written_is_told_before_any_input_is_read() {
    let folder = scratch();
    fs::write(folder.path().join("town.csv"), "").unwrap();
    let file_writers = FILE_WRITERS.map(|writer| writer.replace(" -", " --city town.csv -"));
    for writer in file_writers.iter().map(String::as_str).chain(FOLDER_WRITERS) {
        let message = failure(run(&folder, writer).arg("missing/out"), 2);
        assert!(message.contains("there is no folder missing"), "{writer}: {message}");
    }
}

#[cfg(unix)]
#[test]
fn the_current_folder_is_filled_and_not_exchanged() {
    use std::os::unix::fs::MetadataExt;

    let folder = scratch();
    let city = folder.path().join("city");
    let before = (city.metadata().unwrap().ino(), names(&city));
    run(&city, "import ../town.csv -o . --force").assert().success();
    assert_eq!((city.metadata().unwrap().ino(), names(&city)), before);
}

#[test]
fn a_dash_is_standard_output_which_then_holds_nothing_else() {
    let folder = scratch();
    let piped =
        |writer| stdout(&mut run(&folder, &format!("{writer} - --city city --trace walk.csv")));
    let [record, page, transcript] = FILE_WRITERS.map(piped);
    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(parse(&record)["format"], "cellcity-record");
    assert!(page.trim_end().ends_with("</html>"));
    assert!(transcript.lines().all(|line| parse(line).is_object()) && !transcript.is_empty());
    for writer in FOLDER_WRITERS {
        assert!(failure(run(&folder, writer).arg("-"), 2).contains("name a folder"), "{writer}");
    }
    assert_eq!(names(&folder), ["city", "town.csv", "walk.csv"]);
}

#[test]
fn of_imports_that_race_to_one_place_exactly_one_wins() {
    let folder = scratch();
    let wins = std::thread::scope(|scope| {
        let import = || run(&folder, "import town.csv -o new").ok().is_ok();
        [(); 6].map(|()| scope.spawn(import)).map(|racer| racer.join().unwrap())
    });
    assert_eq!(wins.iter().filter(|&&won| won).count(), 1);
    run(&folder, "invoice --city new").assert().success();
    assert_eq!(names(&folder), ["city", "new", "town.csv", "walk.csv"]);
    assert_eq!(names(folder.path().join("new")), names(folder.path().join("city")));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_nothing_staged() {
    let folder = scratch();
    // A chunk for each building makes the manifest slow to write.
    let rows =
        (0..10_000).map(|index| format!("{},{},9,1\n", index % 100 * 128, index / 100 * 128));
    fs::write(folder.path().join("town.csv"), TOWN.to_owned() + &rows.collect::<String>()).unwrap();
    let is_staging = || names(&folder).iter().any(|name| name.starts_with(".cellcity-"));
    // The signal may come too late, so this tries until one is in time.
    let was_interrupted = (0..20).any(|attempt| {
        let mut import = std::process::Command::new(env!("CARGO_BIN_EXE_cellcity"));
        import.args(["import", "town.csv", "-o", &format!("new{attempt}")]).current_dir(&folder);
        let mut child = import.stdout(std::process::Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if is_staging() {
                Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).unwrap();
                break;
            }
        }
        let status = child.wait().unwrap();
        assert!(!is_staging());
        status.code() == Some(130)
    });
    assert!(was_interrupted);
}

#[test]
fn a_file_sends_no_control_character_to_the_terminal_and_one_is_singular() {
    let folder = scratch();
    let feature = r#"{"attribution": "\u001b[2J\u009b", "features": [{"type": "Feature",
        "properties": {"floors\u001b[31m": 2}, "geometry":
        {"type": "Polygon", "coordinates": [[[0, 0], [0.0001, 0], [0, 0.0001]]]}}]}"#;
    fs::write(folder.path().join("odd.json"), feature).unwrap();
    fs::write(folder.path().join("bad.csv"), "x,z\n\u{1b}[2J,1\n").unwrap();
    let mut all = String::new();
    for line in [
        "import odd.json --default-height 9 -o odd --name a\u{1b}[2J\rb",
        "import odd.json --default-height 9 -o odd2 --json",
        "invoice --city odd",
        "record --city odd -o odd.record",
        "check odd.record",
        "invoice --city bad.csv",
    ] {
        let output = run(&folder, line).output().unwrap();
        assert_eq!(output.status.success(), !line.contains("bad"), "{line}");
        all += &String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    }
    assert!(!all.contains(|c: char| c.is_control() && c != '\n'), "{all:?}");
    assert!(all.contains("1 building in 1 chunk\n") && !all.contains(" 1 buildings"), "{all}");
}
