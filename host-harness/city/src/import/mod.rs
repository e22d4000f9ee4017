//! Reading cities from files: GeoJSON, CSV, CityJSON, CityGML, the original demo's pair, and the
//! city folders that [`Imported::write_folder`] writes.
//!
//! ```
//! use cellcity_city::import::{self, Options};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("town.csv");
//! std::fs::write(&path, "x,z,height,radius\n0,0,31,10\n200,0,,6\n")?;
//! let mut options = Options::default();
//! options.default_height_m = Some(7.0);
//!
//! let imported = import::read(&[path], &options)?;
//! assert_eq!((imported.report.kept, imported.report.defaulted), (2, 1));
//! assert_eq!(imported.city.chunks().len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `files` finds the files. A reader of `formats` hands each building's
// `shape` and `attributes` to the `collector`, which settles a file's `coordinates` and `heights` at its end. Then
// `parts` and `placement` make the city, and `doubts` has the questions. Imports point the same way.
mod attributes;
mod building;
mod collector;
mod coordinates;
mod defaults;
mod doubts;
mod files;
mod folder;
mod formats;
mod hash;
mod heights;
mod imported;
mod limits;
mod options;
mod parts;
mod placement;
mod report;
mod ring;
mod settings;
mod shape;

use std::path::{Path, PathBuf};

use crate::city::City;
use crate::input::{Error, sha256_hex};
use collector::Collector;
use imported::{Input, file_name};
use settings::{HALF_EXTENT, ORIGIN};

pub use crate::crs::AxisOrder;
#[doc(hidden)]
pub use files::files_read;
#[doc(hidden)]
pub use folder::FOLDER;
pub use imported::Imported;
pub use options::{Options, Unit};
pub use report::Report;

/// Reads one city from files of any supported format, from folders of them, or from a city folder.
/// No paths at all give the built-in synthetic city, cut and placed as the options say.
///
/// # Errors
/// If a file cannot be read, is past a limit or keeps no building. Also if it can be read in
/// several ways that give different cities: the error then lists each question, with its answers.
pub fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Imported, Error> {
    read_with_progress(paths, options, |_, _| {})
}

/// As [`read`], and calls `progress` with the bytes read so far and the files' total.
///
/// # Errors
/// As [`read`].
pub fn read_with_progress(
    paths: &[impl AsRef<Path>],
    options: &Options,
    mut progress: impl FnMut(u64, u64),
) -> Result<Imported, Error> {
    let first = paths.first().map_or(Path::new("the built-in city"), AsRef::as_ref);
    let failed = |cause: String| Error::new(first, cause);
    options.check().map_err(failed)?;
    let files = files::find(paths)?;
    let total = files.iter().map(|file| limits::file_size(file)).sum::<Result<u64, _>>()?;
    let mut done = 0;
    let mut advance = |bytes| {
        done += bytes;
        progress(done, total);
    };
    let mut imported = match &files[..] {
        [] => adapt(first, Imported::whole(City::synthetic(), Vec::new()), options)?,
        files => read_files(first, files, options, &mut advance)?,
    };

    let city = &mut imported.city;
    city.origin = city.origin.or(options.origin);
    city.credit = options.credit.clone().or(city.credit.take());
    if let Some(name) = &options.name {
        city.label = if city.is_synthetic() { format!("{name} (synthetic)") } else { name.clone() };
    }
    city.floor_height_m = options.floor_height_m.unwrap_or(city.floor_height_m);
    city.input_sha256 = match &imported.inputs[..] {
        [] => None,
        [only] => Some(only.sha256.clone()),
        several => {
            let lines: String = several.iter().map(|input| input.sha256.clone() + "\n").collect();
            Some(sha256_hex(lines.as_bytes()))
        }
    };
    let questions = defaults::budget_questions(city, &imported.report, options);
    imported.budget_doubts = Error::ask(first, questions).err();
    Ok(imported)
}

fn read_files(
    first: &Path,
    files: &[PathBuf],
    options: &Options,
    advance: &mut dyn FnMut(u64),
) -> Result<Imported, Error> {
    let (mut collector, mut inputs) = (Collector::new(options), Vec::new());
    for path in files {
        let whole = if path.ends_with(folder::MANIFEST) {
            folder::read(path)?
        } else {
            let (original_meta, sha256) = formats::read(path, advance, &mut collector)?;
            inputs.push(Input::new(path, sha256));
            let Some(meta) = original_meta else { continue };
            formats::original::read(path, meta, std::mem::take(&mut inputs))?
        };
        if files.len() > 1 {
            return Err(Error::new(path, "is a whole city, and cannot be joined to other files"));
        }
        return adapt(first, whole, options);
    }

    let label = match files {
        [only] => file_name(only),
        _ if first.is_dir() => file_name(&first.canonicalize().unwrap_or_else(|_| first.into())),
        _ => format!("{} and {} more", file_name(first), files.len() - 1),
    };
    parts::count_once(&mut collector);
    Ok(Imported { inputs, ..placement::build_city(collector, first, label)? })
}

/// Applies the options to a city that came as tables and chunks.
fn adapt(path: &Path, mut imported: Imported, options: &Options) -> Result<Imported, Error> {
    let Imported { city, report, .. } = &mut imported;
    let moves_origin = city.origin.zip(options.origin).is_some_and(|(own, wanted)| own != wanted);
    let changes = moves_origin.then_some(ORIGIN).or(defaults::changed(report, options));
    if let Some(setting) = options.reading_setting().or(changes) {
        let cause = format!("{setting} cannot change a finished city; give it the original files");
        return Err(Error::new(path, cause));
    }
    let grid = city.grid();
    let keeps_extent =
        options.half_extent_m.is_none_or(|m| Some(m) == grid.map(|g| g.half_extent_m));
    let keeps_size = options.chunk_size_m.is_none_or(|m| Some(m) == grid.map(|g| g.chunk_size_m));
    if !(keeps_extent && keeps_size) {
        *city = city
            .recut(options.half_extent_m, options.chunk_size_m)
            .map_err(|e| Error::new(path, e))?;
        let kept = city.buildings().len() as u64;
        if kept == 0 {
            return Err(Error::new(path, format!("no building is within {HALF_EXTENT}")));
        }
        report.skip(placement::OUTSIDE, report.kept - kept);
        report.kept = kept;
    }
    Ok(imported)
}
