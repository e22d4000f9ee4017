//! Files that are written whole or not at all. Each is staged beside its target, then renamed.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use super::Error;

pub(super) const STAGING_PREFIX: &str = ".cellcity-";

/// Shared by every write that has something staged.
static STAGING: RwLock<()> = RwLock::new(());
static ABANDONED: AtomicBool = AtomicBool::new(false);

/// For a process that was interrupted: stops the writes under way, and returns once they have
/// removed what they staged. They never return, and nor does a later one, so the caller must exit.
pub fn abandon_writes() {
    ABANDONED.store(true, Ordering::Relaxed);
    drop(STAGING.write());
}

pub(super) fn check_not_abandoned() -> io::Result<()> {
    if ABANDONED.load(Ordering::Relaxed) { Err(io::Error::other("interrupted")) } else { Ok(()) }
}

/// Runs a write to `path` that cleans up after itself, so that [`abandon_writes`] can wait for it.
pub(super) fn staged(path: &Path, write: impl FnOnce() -> io::Result<()>) -> Result<(), Error> {
    let staging = STAGING.read().unwrap_or_else(PoisonError::into_inner);
    let outcome = check_not_abandoned().and_then(|()| write());
    drop(staging);
    while ABANDONED.load(Ordering::Relaxed) {
        std::thread::park();
    }
    outcome.map_err(|cause| cannot_write(path, cause))
}

pub(super) fn cannot_write(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        ErrorKind::AlreadyExists => exists(path),
        _ => Error::new(path, format!("cannot write: {cause}")),
    }
}

/// Fails as a write to `path` would for want of `force`, of a folder or of the right to write in
/// it, so that long work need not come first.
///
/// # Errors
/// If something is there and `force` is false, or the folder above it is missing or unwritable.
pub fn check_vacant(path: &Path, force: bool) -> Result<(), Error> {
    if !force && path.symlink_metadata().is_ok() {
        return Err(exists(path));
    }
    let folder = if path.is_dir() { path } else { parent(path) };
    if !folder.is_dir() {
        return Err(Error::new(path, format!("there is no folder {}", folder.display())));
    }
    // A name that is too long shows here, and the nameless file shows the rest.
    let name_fits = path.try_exists().map(drop);
    name_fits.and(tempfile::tempfile_in(folder).map(drop)).map_err(|e| cannot_write(path, e))
}

/// Fails as [`write_file`] would for any cause that can be known beforehand.
///
/// # Errors
/// As [`check_vacant`], or if `path` names a folder or a device.
pub fn check_file(path: &Path, force: bool) -> Result<(), Error> {
    let is_other = path.metadata().is_ok_and(|existing| !existing.is_file());
    if is_other || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Error::new(path, "is not a regular file, so it is not replaced"));
    }
    check_vacant(path, force)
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
    check_file(path, force)?;
    staged(path, || {
        // `make_in` gives the usual permissions, where a plain temporary file would be private.
        let staged = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .make_in(parent(path), |name| File::create_new(name))?;
        let mut writer = BufWriter::with_capacity(1 << 16, UntilAbandoned(staged.as_file()));
        fill(&mut writer)?;
        writer.flush()?;
        drop(writer);
        staged.as_file().sync_all()?;
        check_not_abandoned()?;
        if force { staged.persist(path) } else { staged.persist_noclobber(path) }?;
        Ok(())
    })
}

struct UntilAbandoned<'a>(&'a File);

impl Write for UntilAbandoned<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        check_not_abandoned()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn exists(path: &Path) -> Error {
    Error::new(
        path,
        format!("already exists; add {} to replace it", crate::Setting::named("force")),
    )
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_replaced_only_by_force_and_only_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        write_file(&path, false, |file| file.write_all(b"one")).unwrap();
        let refused = write_file(&path, false, |file| file.write_all(b"two")).unwrap_err();
        assert!(refused.cause().contains("force"));
        let half = |file: &mut dyn Write| file.write_all(b"t").and(Err(io::Error::other("full")));
        write_file(&path, true, half).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"one");
        write_file(&path, true, |file| file.write_all(b"two")).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"two");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
