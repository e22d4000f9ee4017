//! Copies the workspace to `target/planted`, patches the copy, and runs tests there.

mod cache_patches;
mod patches;
mod rounding_patches;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cache_patches::CACHE_PATCHES;
use cellcity_tests::{Fault, SWITCH};
use patches::{PATCHES, Patch};
use rounding_patches::ROUNDING_PATCHES;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Contents by path from the root of the workspace.
type Files = BTreeMap<PathBuf, Vec<u8>>;

const COPIED: [&str; 6] = ["Cargo.toml", "Cargo.lock", "arena", "core", "host-harness", "tests"];
/// What the copy's tests do not need. Its own `plant-faults` would replace this one.
const LEFT_OUT: [&str; 4] = ["target", "node_modules", "tests/fuzz", "tests/src/bin"];

/// The cache's faults that show with two entries of a few bytes.
const AT_ANY_SIZE: &[Fault] = &[
    Fault::CacheSkippedCopy,
    Fault::CacheEvictsOnExactFit,
    Fault::CacheEvictsBeforeRefusing,
    Fault::CacheEvictsPinned,
    Fault::CacheMovesLocked,
    Fault::CacheIgnoresCapacity,
    Fault::CacheKeepsFailedFill,
    Fault::CacheHidesVictim,
    Fault::LruIgnoresHits,
    Fault::CacheSkipsZeroing,
    Fault::CacheDropsOldValueEarly,
    Fault::CacheFreesLocked,
    Fault::CacheEvictsDirty,
    Fault::CacheCommitsStale,
    Fault::CacheServesUnfilled,
    Fault::CacheServesExpired,
    Fault::CacheKeepsHolds,
];

/// Selections of the arena's own tests, and the faults that each must catch.
const CAUGHT_BY_ARENA: &[(&str, &[Fault])] = &[
    ("--test model", &[Fault::LeakedByte, Fault::SkippedCopy]),
    ("--lib every_state_of_two", AT_ANY_SIZE),
    ("--lib the_cache_agrees", AT_ANY_SIZE),
    ("--lib the_cache_agrees", &[Fault::CacheLen16, Fault::CacheOffset16]),
    ("--lib the_cache_agrees", &[Fault::CacheOverspends, Fault::SieveForgetsHand]),
    ("--lib the_cache_agrees", &[Fault::CacheForgetsResize, Fault::CacheKeepsWholeSlack]),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(root: &Path, path: &Path, files: &mut Files) -> Result<()> {
    let source = root.join(path);
    if source.is_file() {
        files.insert(path.into(), fs::read(source)?);
    } else if !LEFT_OUT.iter().any(|name| path.ends_with(name)) {
        for entry in fs::read_dir(source)? {
            read(root, &path.join(entry?.file_name()), files)?;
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
    COPIED.iter().try_for_each(|path| read(&root(), Path::new(path), &mut files))?;
    let mut patches = PATCHES.iter().chain(ROUNDING_PATCHES).chain(CACHE_PATCHES);
    patches.try_for_each(|patch| apply(patch, &mut files))?;
    Ok(files)
}

/// Touches only the files that differ, so that Cargo rebuilds only what has changed.
fn update(copy: &Path, files: &Files) -> Result<()> {
    let mut old = Files::new();
    fs::create_dir_all(copy)?;
    read(copy, Path::new(""), &mut old)?;
    for path in old.keys().filter(|&path| !files.contains_key(path)) {
        fs::remove_file(copy.join(path))?;
    }
    for (path, contents) in files.iter().filter(|&(path, new)| old.get(path) != Some(new)) {
        let path = copy.join(path);
        fs::create_dir_all(path.parent().unwrap_or(copy))?;
        fs::write(path, contents)?;
    }
    Ok(())
}

/// Builds in our own target folder, where the dependencies already are.
fn cargo(subcommand: &str, target: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(target.join("planted")).env("CARGO_TARGET_DIR", target).env_remove(SWITCH);
    cargo.args([subcommand, "--package=cellcity-tests", "--package=cellcity-arena"]);
    // As in a release build, or an assertion would stop each fault before a check could see it.
    for package in ["cellcity-arena", "cellcity-core", "cellcity-audit", "cellcity-sizing"] {
        for checks in ["debug-assertions", "overflow-checks"] {
            cargo.arg(format!("--config=profile.dev.package.{package}.{checks}=false"));
        }
    }
    cargo
}

fn require(command: &mut Command) -> Result<()> {
    if command.status()?.success() { Ok(()) } else { Err("the patched copy failed".into()) }
}

fn main() -> Result<()> {
    let executable = std::env::current_exe()?;
    let target = executable.ancestors().nth(2).ok_or("run this through cargo")?;
    update(&target.join("planted"), &patched_workspace()?)?;

    require(cargo("build", target).args(["--example=planted_session", "--test=planted"]))?;
    let session = target.join("debug/examples/planted_session");
    let mut worker_tests = cargo("test", target);
    worker_tests.args(["--test=planted", "--", "--ignored", "--nocapture"]);
    require(worker_tests.env("PLANTED_SESSION", session))?;

    for &(selection, faults) in CAUGHT_BY_ARENA {
        let tests = || {
            let mut tests = cargo("test", target);
            tests.arg("--quiet").args(selection.split(' ')).env("RUST_BACKTRACE", "0");
            tests.env("PROPTEST_MAX_SHRINK_ITERS", "0").env("PROPTEST_RNG_SEED", "1");
            tests
        };
        require(&mut tests())?;
        for fault in faults {
            let mut tests = tests();
            tests.env(SWITCH, format!("{fault:?}")).stdout(Stdio::null()).stderr(Stdio::null());
            if tests.status()?.success() {
                Err(format!("{fault:?} got through the arena's `{selection}`"))?;
            }
            println!("{fault:?}: caught by the arena's `{selection}`");
        }
    }
    Ok(())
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
