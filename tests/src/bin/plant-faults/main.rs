//! Copies the workspace to `target/planted`, patches the copy, and runs `tests/planted` there.

mod patches;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use patches::{PATCHES, Patch};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Contents by path from the root of the workspace.
type Files = BTreeMap<PathBuf, Vec<u8>>;

const COPIED: [&str; 6] = ["Cargo.toml", "Cargo.lock", "arena", "core", "host-harness", "tests"];
const BUILD_OUTPUTS: [&str; 2] = ["target", "node_modules"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(path: &Path, files: &mut Files) -> Result<()> {
    let source = root().join(path);
    if source.is_file() {
        files.insert(path.into(), fs::read(source)?);
    } else if !BUILD_OUTPUTS.iter().any(|name| path.ends_with(name)) {
        for entry in fs::read_dir(source)? {
            read(&path.join(entry?.file_name()), files)?;
        }
    }
    Ok(())
}

fn apply(Patch { file, find, replace }: &Patch, files: &mut Files) -> Result<()> {
    let contents = files.get_mut(Path::new(file)).ok_or(format!("there is no {file} to patch"))?;
    let text = str::from_utf8(contents)?.replace("\r\n", "\n");
    match text.matches(find).count() {
        1 => *contents = text.replace(find, &replace.replace('@', find)).into(),
        times => Err(format!("{file} holds {find:?} {times} times, not once: update patches.rs"))?,
    }
    Ok(())
}

fn patched_workspace() -> Result<Files> {
    let mut files = Files::new();
    COPIED.iter().try_for_each(|path| read(Path::new(path), &mut files))?;
    PATCHES.iter().try_for_each(|patch| apply(patch, &mut files))?;
    Ok(files)
}

fn main() -> Result<ExitCode> {
    let planted = root().join("target/planted");
    let copy = planted.join("workspace");
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    for (path, contents) in patched_workspace()? {
        let path = copy.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&copy))?;
        fs::write(path, contents)?;
    }
    let status = Command::new(env!("CARGO"))
        .current_dir(copy)
        .args(["test", "--package", "cellcity-tests", "--test", "planted", "--target-dir"])
        .arg(planted.join("target"))
        .args(["--", "--ignored", "--nocapture", "--test-threads=1"])
        .status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_patch_still_applies() {
        patched_workspace().unwrap();
    }

    #[test]
    fn a_patch_must_match_exactly_once() {
        let mut files = Files::from([("a".into(), b"one two two".into())]);
        let mut try_to_find = |find| apply(&Patch { file: "a", find, replace: "(@)" }, &mut files);
        assert!(try_to_find("two").is_err() && try_to_find("three").is_err());
        try_to_find("one").unwrap();
        assert_eq!(files[Path::new("a")], b"(one) two two");
    }
}
