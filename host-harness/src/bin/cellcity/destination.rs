//! Where a command writes. Every output is a [`Destination`], and every other path among the
//! arguments is an input, which no output replaces.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, bail, ensure};
use cellcity::import;
use cellcity_files::FolderKind;

use crate::output;

/// What a shell reports of a process that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn inputs() -> MutexGuard<'static, Vec<PathBuf>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes every argument of the type `PathBuf` for an input.
pub fn protect_inputs(matches: &clap::ArgMatches) {
    let paths = matches.ids().filter_map(|id| matches.try_get_many::<PathBuf>(id.as_str()).ok()?);
    paths.flatten().for_each(protect);
    if let Some((_, inner)) = matches.subcommand() {
        protect_inputs(inner);
    }
}

/// Takes one more path for an input.
pub fn protect(path: impl AsRef<Path>) {
    inputs().push(path.as_ref().to_owned());
}

/// Every regular file that the inputs stand for.
fn input_files() -> Vec<PathBuf> {
    let files = |path: &PathBuf| import::files_read(path).into_iter().chain([path.clone()]);
    inputs().iter().flat_map(files).filter(|file| file.is_file()).collect()
}

/// A path to write to, or `-` for standard output.
///
/// Claim it with [`file`](Self::file), [`stream`](Self::stream) or [`folder`](Self::folder) before
/// the work, so that what is wrong with it is told at once.
#[derive(Clone, Debug)]
pub struct Destination(PathBuf);

impl From<std::ffi::OsString> for Destination {
    fn from(path: std::ffi::OsString) -> Self {
        Self(path.into())
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_stdout() {
            true => f.write_str("standard output"),
            false => f.write_str(&output::printable(&self.0.to_string_lossy())),
        }
    }
}

impl Destination {
    pub fn path(&self) -> &Path {
        &self.0
    }

    fn is_stdout(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// A file that is written whole or not at all.
    pub fn file(&self, force: bool) -> anyhow::Result<OutputFile<'_>> {
        if self.is_stdout() {
            output::leave_stdout();
        } else {
            self.check_not_needed()?;
            cellcity_files::check_file(&self.0, force)?;
        }
        Ok(OutputFile { destination: self, force })
    }

    /// A file that is written as the work goes, and may be a pipe or a device.
    pub fn stream(&self, force: bool) -> anyhow::Result<OutputStream<'_>> {
        if self.0.metadata().map_or(true, |there| there.is_file() || there.is_dir()) {
            self.file(force)?;
        }
        Ok(OutputStream(self))
    }

    /// A folder that is written whole or not at all.
    pub fn folder(&self, kind: &FolderKind, force: bool) -> anyhow::Result<OutputFolder<'_>> {
        ensure!(!self.is_stdout(), "{} cannot go to standard output; name a folder", kind.name);
        kind.check(&self.0, force)?;
        if let Ok(folder) = self.0.canonicalize() {
            let is_inside =
                |file: &PathBuf| file.canonicalize().is_ok_and(|f| f.starts_with(&folder));
            if let Some(file) = input_files().into_iter().find(is_inside) {
                bail!("{self}: holds the input {}, so it is not replaced", file.display());
            }
        }
        Ok(OutputFolder(self))
    }

    /// Refuses a file that not even `--force` replaces.
    fn check_not_needed(&self) -> anyhow::Result<()> {
        let Some(path) = self.0.canonicalize().ok().filter(|path| path.is_file()) else {
            return Ok(());
        };
        let is_it = |file: &PathBuf| same_file::is_same_file(file, &path).unwrap_or(false);
        ensure!(!input_files().iter().any(is_it), "{self}: is an input, so it is not replaced");
        let is_in_city = path.parent().is_some_and(|folder| import::FOLDER.recognises(folder))
            && path.file_name().and_then(|name| name.to_str()).is_some_and(import::FOLDER.holds);
        ensure!(!is_in_city, "{self}: is a part of a city folder, so it is not replaced");
        Ok(())
    }
}

pub struct OutputFile<'a> {
    destination: &'a Destination,
    force: bool,
}

impl OutputFile<'_> {
    pub fn write(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        if self.destination.is_stdout() {
            return output::to_stdout(fill);
        }
        clean_up_when_interrupted();
        Ok(cellcity_files::write_file(&self.destination.0, self.force, fill)?)
    }
}

pub struct OutputStream<'a>(&'a Destination);

impl OutputStream<'_> {
    pub fn open(self) -> anyhow::Result<Box<dyn Write + Send>> {
        let Self(destination) = self;
        if destination.is_stdout() {
            return Ok(Box::new(io::stdout()));
        }
        let cannot_write = || format!("cannot write {destination}");
        let file = File::options().write(true).create(true).truncate(false).open(&destination.0);
        let file = file.with_context(cannot_write)?;
        if destination.0.is_file() {
            let is_busy = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
            ensure!(!is_busy, "{destination}: another process is writing it");
            file.set_len(0).with_context(cannot_write)?;
        }
        Ok(Box::new(file))
    }
}

pub struct OutputFolder<'a>(&'a Destination);

impl OutputFolder<'_> {
    /// `write` is to call [`FolderKind::write`] on the path that it is given.
    pub fn write(
        self,
        write: impl FnOnce(&Path) -> Result<(), cellcity_files::Error>,
    ) -> anyhow::Result<()> {
        clean_up_when_interrupted();
        Ok(write(self.0.path())?)
    }
}

/// Until something is staged, a signal may end the process in the usual way.
fn clean_up_when_interrupted() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler the output is still whole or absent.
        let _ = ctrlc::set_handler(|| {
            cellcity_files::abandon_writes();
            std::process::exit(INTERRUPTED_STATUS);
        });
    });
}
