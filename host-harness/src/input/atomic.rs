//! Writes that happen whole or not at all. Each is staged beside its target, then renamed.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use tempfile::{Builder, TempDir};

use super::Error;

const STAGING_PREFIX: &str = ".cellcity-";
const EXISTS: &str = "already exists; add --force to replace it";

/// Fails as a write to `path` would for want of `force` or of a folder, so that long work need not come first.
///
/// # Errors
/// If something is there and `force` is false, or the folder above it is missing.
pub fn check_vacant(path: &Path, force: bool) -> Result<(), Error> {
    if !force && path.symlink_metadata().is_ok() {
        return Err(Error::new(path, EXISTS));
    }
    match parent(path) {
        folder if folder.is_dir() => Ok(()),
        folder => Err(Error::new(path, format!("there is no folder {}", folder.display()))),
    }
}

/// Creates a file with what `fill` writes.
///
/// # Errors
/// If the file exists and `force` is false, or on any I/O error. The target is then as it was.
pub fn write_file(
    path: &Path,
    force: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    check_vacant(path, force)?;
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return Err(Error::new(path, "is not a regular file, so it is not replaced"));
    }
    let write = || -> io::Result<()> {
        // `make_in` gives the usual permissions, where a plain temporary file would be private.
        let mut staged = Builder::new()
            .prefix(STAGING_PREFIX)
            .make_in(parent(path), |name| File::create_new(name))?;
        let mut writer = BufWriter::new(staged.as_file_mut());
        fill(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        if force { staged.persist(path) } else { staged.persist_noclobber(path) }?;
        Ok(())
    };
    write().map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::new(path, EXISTS),
        _ => Error::new(path, format!("cannot write: {cause}")),
    })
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
    let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    check_vacant(path, force || is_empty)?;
    let write = || -> io::Result<()> {
        // A name such as `.` or a link must become the folder itself, which alone can be renamed.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let staging = Builder::new().prefix(STAGING_PREFIX).tempdir_in(parent(&path))?;
        let new = staging.path().join("new");
        fs::create_dir(&new)?;
        fill(&new)?;
        for entry in fs::read_dir(&new)? {
            let file = entry?.path();
            if file.is_file() {
                File::options().append(true).open(file)?.sync_all()?;
            }
        }
        if path.exists() { replace_folder(&path, &new, staging) } else { fs::rename(&new, &path) }
    };
    write().map_err(|cause| Error::new(path, format!("cannot write: {cause}")))
}

/// Fails if `old` holds anything, at any depth, that `new` does not.
fn check_nothing_lost(old: &Path, new: &Path) -> io::Result<()> {
    for entry in fs::read_dir(old)? {
        let entry = entry?;
        let (old, new) = (entry.path(), new.join(entry.file_name()));
        if !new.exists() {
            return Err(io::Error::other(format!("{} would be lost", old.display())));
        }
        if entry.file_type()?.is_dir() {
            check_nothing_lost(&old, &new)?;
        }
    }
    Ok(())
}

fn replace_folder(path: &Path, new: &Path, staging: TempDir) -> io::Result<()> {
    check_nothing_lost(path, new)?;
    let old = staging.path().join("old");
    fs::rename(path, &old)?;
    fs::rename(new, path).inspect_err(|_| {
        if fs::rename(&old, path).is_err() {
            // The only copy of the old folder is in there.
            let _ = staging.keep();
        }
    })
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_only_by_force_and_only_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        write_file(&path, false, |file| file.write_all(b"one")).unwrap();
        let refused = write_file(&path, false, |file| file.write_all(b"two")).unwrap_err();
        assert!(refused.cause().contains("--force"));
        let half = |file: &mut dyn Write| file.write_all(b"t").and(Err(io::Error::other("full")));
        write_file(&path, true, half).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"one");
        write_file(&path, true, |file| file.write_all(b"two")).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"two");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_folder_is_replaced_only_by_force_and_loses_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("city");
        let write = |force, text| write_folder(&path, force, |new| fs::write(new.join("a"), text));
        fs::create_dir(&path).unwrap();
        write(false, "one").unwrap();
        assert!(write(false, "two").unwrap_err().cause().contains("--force"));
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
