//! A printed declaration compiles, and has the size and the misses that were printed.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Request, csv, number, size, skewed_log};
use crate::{json, stdout};

/// With keys such as "/7". A key keeps its first size.
fn named(log: &[Request]) -> String {
    let size_of = |key: u64| log.iter().find(|request| request.0 == key).unwrap().1;
    log.iter()
        .fold("key,size\n".into(), |text, &(key, _)| text + &format!("/{key},{}\n", size_of(key)))
}

#[test]
fn in_rust() {
    const NAME: &str = r#"&format!("/{key}")"#;
    let log = skewed_log(1000);
    let (mut program, mut expected) =
        (format!("const LOG: &[(u16, usize)] = &{log:?};\nfn main() {{\n"), String::new());
    for (flags, key) in [
        ("--ram 4KiB", "key.into()"),
        ("--ram 4KiB --policy adaptive --align 32", "key.into()"),
        // This is more than any thread's stack.
        ("--bytes 20MiB --entries 2000 --policy adaptive", "key.into()"),
        ("--ram 5000 --policy adaptive", NAME),
        ("--max-miss 40% --policy lru --key-bytes 8", "key.into()"),
        ("--bytes 1001 --entries 17 --policy fifo --exact --key-bytes 2", "key"),
        (
            "--ram 3001 --max-move 200 --policy sieve --key-bytes 3",
            "[key as u8, 0, (key >> 8) as u8]",
        ),
    ] {
        let file = if key == NAME { named(&log) } else { csv(&log) };
        let len =
            if key == NAME { "LOG.iter().find(|first| first.0 == key).unwrap().1" } else { "_len" };
        let answer = json(&mut size(&*file, flags));
        let text = stdout(&mut size(file, flags));
        let printed = text.lines().skip_while(|line| *line != "In Rust:").skip(1);
        let printed: Vec<&str> = printed.map_while(|line| line.strip_prefix("    ")).collect();
        assert_eq!(answer["declaration"]["rust"], printed.join("\n"));

        program += &format!(
            "{{ {}
            for &(key, _len) in LOG {{
                let _ = cache.get_or_insert_with({key}, {len}, |_| Ok::<(), ()>(()));
            }}
            println!(\"{{:?}}\", [size_of_val(cache) as u64, cache.stats().misses, cache.stats().moved_bytes]); }}\n",
            printed.join("\n")
        );
        let run = &answer["runs"][0];
        expected += &format!(
            "{:?}\n",
            ["ramBytes", "misses", "movedBytes"].map(|field| number(run, field))
        );
    }

    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("declaration");
    let manifest = format!(
        "[workspace]\n[package]\nname = 'declaration'\nedition = '2024'\n\
         [dependencies]\ncellcity-arena.path = '{}'\n",
        workspace.join("arena").display()
    );
    fs::create_dir_all(package.join("src")).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::write(package.join("src/main.rs"), format!("#![deny(warnings)]\n{program}}}")).unwrap();
    fs::copy(workspace.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--target-dir", "target"]).current_dir(package);
    assert_eq!(stdout(&mut cargo.into()), expected);
}

#[test]
#[ignore = "needs cc, and the library from `core/ports/build.sh c`"]
fn in_c() {
    let log = skewed_log(1000);
    let requests: String = log.iter().map(|(key, len)| format!("{{{key}, {len}}},")).collect();
    let mut program = format!("static const unsigned requests[][2] = {{{requests}}};\n");
    program += include_str!("declared.c");
    let mut expected = String::new();
    for (file, flags, play) in [
        (csv(&log), "--ram 4KiB --policy sieve", "play"),
        (csv(&log), "--ram 4KiB --policy adaptive --align 32", "play"),
        (csv(&log), "--bytes 1001 --policy fifo --exact", "play"),
        (named(&log), "--ram 5000 --policy adaptive-bytes", "play_named"),
    ] {
        let answer = json(&mut size(file, flags));
        let (run, declaration) = (&answer["cRun"], answer["declaration"]["c"].as_str().unwrap());
        program += &format!("{{ {declaration} {play}(cache, sizeof memory + sizeof state); }}\n");
        expected += &format!("{} {} {}\n", run["ramBytes"], run["misses"], run["movedBytes"]);
        assert!(number(run, "ramBytes") <= 5000);
    }

    let ports = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/ports");
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.c"), program + "}\n").unwrap();
    let mut cc = Command::new("cc");
    cc.args(["-std=c99", "-Wall", "-Wpedantic", "-Werror", "-o", "main", "main.c"])
        .current_dir(&folder);
    cc.arg(ports.join("libcellcity.a")).arg("-I").arg(ports);
    stdout(&mut cc.into());
    assert_eq!(stdout(&mut Command::new(folder.path().join("main")).into()), expected);
}
