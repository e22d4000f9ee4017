//! Finding the files that the user's paths stand for.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder;
use super::formats::original;
use super::imported::file_name;
use crate::input::{Error, JSON_EXTENSIONS, SHEET_EXTENSIONS, has_extension};

/// The files that some paths stand for, each once.
pub fn find(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let meta = path.with_file_name(original::META);
        if path.is_dir() {
            files.extend(files_in(path)?);
        } else if path.ends_with(original::BINARY) && meta.is_file() {
            files.push(meta);
        } else {
            files.push(path.to_owned());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

/// Every file that reading a city from `path` would open.
pub fn files_read(path: &Path) -> Vec<PathBuf> {
    let with_companions = |file: PathBuf| match file.ends_with(folder::MANIFEST) {
        true => folder::FILES.map(|name| file.with_file_name(name)).to_vec(),
        false if has_extension(&file, &["json"]) && file_name(&file).contains("meta") => {
            vec![original::binary_beside(&file), file]
        }
        false => vec![file],
    };
    find(&[path]).unwrap_or_default().into_iter().flat_map(with_companions).collect()
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut indexes = [folder::MANIFEST, original::META].into_iter().map(|name| path.join(name));
    if let Some(index) = indexes.find(|index| index.is_file()) {
        return Ok(vec![index]);
    }
    // A PLATEAU download keeps its buildings apart from its roads and terrain.
    let plateau = ["udx/bldg", "bldg"].into_iter().map(|name| path.join(name)).find(|p| p.is_dir());
    let entries = fs::read_dir(plateau.as_deref().unwrap_or(path));
    let mut files: Vec<_> = entries
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|cause| Error::new(path, cause))?;
    let is_hidden = |file: &Path| file.file_name().is_some_and(|n| n.as_encoded_bytes()[0] == b'.');
    let extensions = [&JSON_EXTENSIONS[..], &SHEET_EXTENSIONS, &["gml"]].concat();
    files.retain(|file| file.is_file() && has_extension(file, &extensions) && !is_hidden(file));
    files.sort();
    if files.is_empty() {
        let manifest = folder::MANIFEST;
        return Err(Error::new(path, format!("has no {manifest}, and no files of buildings")));
    }
    Ok(files)
}
