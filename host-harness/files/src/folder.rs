//! Folders that are written whole or not at all.
//!
//! A new folder is staged beside its place, then renamed. One that is there stays, since a shell or
//! a server may be in it: its files are exchanged, under a lock.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempDir;

use super::Error;
use super::write::{
    STAGING_PREFIX, cannot_write, check_not_abandoned, check_vacant, parent, staged,
};

/// A kind of folder that this crate writes, and how to recognise one.
#[derive(Clone, Copy, Debug)]
pub struct FolderKind {
    /// As a sentence has it: `a city folder`.
    pub name: &'static str,
    /// The JSON file that every such folder has.
    pub marker: &'static str,
    /// That file's `format`.
    pub format: &'static str,
    /// Whether this or an earlier release writes a file of this relative path, spelt with `/`.
    pub holds: fn(&str) -> bool,
}

impl FolderKind {
    /// Whether `folder` has this kind's marker.
    pub fn recognises(&self, folder: &Path) -> bool {
        #[derive(Deserialize)]
        struct Marker {
            format: String,
        }
        let path = folder.join(self.marker);
        let read = || serde_json::from_reader(BufReader::new(File::open(&path).ok()?)).ok();
        path.is_file() && read().is_some_and(|marker: Marker| marker.format == self.format)
    }

    /// Fails as [`write`](Self::write) would for any cause that can be known beforehand.
    ///
    /// # Errors
    /// If the place is unwritable, or something is there that may not be replaced.
    pub fn check(&self, path: &Path, force: bool) -> Result<(), Error> {
        if path.is_dir() {
            let judge = |old: Vec<String>| self.check_replaceable(path, &old, force);
            files_in(path).and_then(judge).map_err(|cause| cannot_write(path, cause))?;
        }
        check_place(path)
    }

    /// Creates a folder with the files that `fill` puts in the folder that it is given. An empty
    /// folder may be in the way, and with `force` so may one of this kind that holds nothing else.
    ///
    /// # Errors
    /// If anything else is in the way, or on any I/O error. The target is then as it was.
    pub fn write(
        &self,
        path: &Path,
        force: bool,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<(), Error> {
        write(path, fill, |old, _| self.check_replaceable(path, old, force))
    }

    fn check_replaceable(&self, folder: &Path, old: &[String], force: bool) -> io::Result<()> {
        check_nothing_lost(folder, old, self.holds)?;
        if let Some(first) = old.first().filter(|_| !self.recognises(folder)) {
            let (name, file) = (self.name, folder.join(first));
            let cause = format!("it is not {name}, and {} would be lost", file.display());
            return Err(io::Error::other(cause));
        }
        check_forced(old, force)
    }
}

/// Creates a folder with the files that `fill` puts in the folder that it is given.
///
/// An empty folder may be in the way. With `force` so may one that holds only names that `fill`
/// writes too: anything else in it would be lost, so it is never replaced.
///
/// # Errors
/// If anything else is in the way, or on any I/O error. The target is then as it was.
pub fn write_folder(
    path: &Path,
    force: bool,
    fill: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), Error> {
    write(path, fill, |old, new| {
        check_forced(old, force)?;
        check_nothing_lost(path, old, |file| new.join(file).exists())
    })
}

fn check_forced(old: &[String], force: bool) -> io::Result<()> {
    if force || old.is_empty() { Ok(()) } else { Err(ErrorKind::AlreadyExists.into()) }
}

fn check_nothing_lost(
    folder: &Path,
    old: &[String],
    is_ours: impl Fn(&str) -> bool,
) -> io::Result<()> {
    match old.iter().find(|file| !is_ours(file)) {
        Some(file) => {
            Err(io::Error::other(format!("{} would be lost", folder.join(file).display())))
        }
        None => Ok(()),
    }
}

fn check_place(path: &Path) -> Result<(), Error> {
    if path.symlink_metadata().is_ok() && !path.is_dir() {
        return Err(Error::new(path, "is not a folder, so it is not replaced"));
    }
    check_vacant(path, true)
}

/// `may_replace` is given the files that are in the way, and the staged folder.
fn write(
    path: &Path,
    fill: impl FnOnce(&Path) -> io::Result<()>,
    may_replace: impl FnOnce(&[String], &Path) -> io::Result<()>,
) -> Result<(), Error> {
    check_place(path)?;
    staged(path, || {
        let near = if path.is_dir() { path } else { parent(path) };
        let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(near)?;
        let new = staging.path().join("new");
        fs::create_dir(&new)?;
        fill(&new)?;
        for file in files_in(&new)? {
            check_not_abandoned()?;
            File::options().append(true).open(new.join(file))?.sync_all()?;
        }
        if !path.is_dir() {
            match fs::rename(&new, path) {
                // Another writer came first.
                Err(_) if path.is_dir() => {}
                outcome => return outcome,
            }
        }
        let _lock = lock(path)?;
        let old = files_in(path)?;
        may_replace(&old, &new)?;
        exchange(path, &old, &new, staging)
    })
}

/// Keeps other writers out until it is dropped, where the system can lock a folder.
fn lock(folder: &Path) -> io::Result<Option<File>> {
    let Ok(handle) = File::open(folder) else { return Ok(None) };
    match handle.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::Error::other("another process is writing it")),
        _ => Ok(Some(handle)),
    }
}

/// Moves the old files out and the new ones in, or else moves all back.
fn exchange(folder: &Path, old: &[String], new: &Path, staging: TempDir) -> io::Result<()> {
    let moves_out = old.iter().enumerate();
    let moves_out =
        moves_out.map(|(n, file)| (folder.join(file), staging.path().join(format!("{n}"))));
    let moves_in = files_in(new)?.into_iter().map(|file| (new.join(&file), folder.join(file)));
    let moves: Vec<(PathBuf, PathBuf)> = moves_out.chain(moves_in).collect();
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(cause) = fs::create_dir_all(parent(to)).and_then(|()| fs::rename(from, to)) {
            if moves[..done].iter().rev().any(|(from, to)| fs::rename(to, from).is_err()) {
                // The only copy of an old file may be in there.
                let _ = staging.keep();
            }
            return Err(cause);
        }
    }
    Ok(())
}

/// The relative paths of a folder's files at any depth, apart from what is staged in it.
fn files_in(folder: &Path) -> io::Result<Vec<String>> {
    /// More than any folder of ours has, so that a home folder is refused at once.
    const MAX_FILES: usize = 100_000;
    let (mut files, mut prefixes) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = prefixes.pop() {
        for entry in fs::read_dir(folder.join(&prefix))? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if !entry.file_type()?.is_dir() {
                files.push(name);
            } else if !name.starts_with(STAGING_PREFIX) {
                prefixes.push(name + "/");
            }
        }
        if files.len() > MAX_FILES {
            return Err(io::Error::other(format!("it has more than {MAX_FILES} files")));
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_writers_the_later_needs_force() {
        let folder = tempfile::tempdir().unwrap();
        for was_there in [false, true] {
            let path = folder.path().join(was_there.to_string());
            if was_there {
                fs::create_dir(&path).unwrap();
            }
            let overtaken = write_folder(&path, false, |new| {
                write_folder(&path, false, |new| fs::write(new.join("a"), "first")).unwrap();
                fs::write(new.join("a"), "second")
            });
            assert!(overtaken.unwrap_err().cause().contains("force"));
            assert_eq!(fs::read(path.join("a")).unwrap(), b"first");
            assert_eq!(fs::read_dir(&path).unwrap().count(), 1);
        }
    }

    #[test]
    fn an_exchange_that_fails_is_undone() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a"), "old").unwrap();
        fs::create_dir(folder.path().join("b")).unwrap();
        let fill = |new: &Path| fs::write(new.join("a"), "new").and(fs::write(new.join("b"), ""));
        write_folder(folder.path(), true, fill).unwrap_err();
        assert_eq!(fs::read(folder.path().join("a")).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_folder_is_replaced_only_by_force_and_loses_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("city");
        let write = |force, text| write_folder(&path, force, |new| fs::write(new.join("a"), text));
        fs::create_dir(&path).unwrap();
        write(false, "one").unwrap();
        assert!(write(false, "two").unwrap_err().cause().contains("force"));
        write(true, "two").unwrap();
        fs::write(path.join("notes"), "mine").unwrap();
        assert!(write(true, "three").unwrap_err().cause().contains("notes"));
        assert_eq!(fs::read(path.join("a")).unwrap(), b"two");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_file_in_a_subfolder_is_not_lost_either() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("site");
        let write = || write_folder(&path, true, |new| fs::create_dir(new.join("js")));
        write().unwrap();
        fs::write(path.join("js/mine.js"), "").unwrap();
        assert!(write().unwrap_err().cause().contains("mine.js would be lost"));
    }
}
