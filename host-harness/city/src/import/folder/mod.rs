//! The city folder: a manifest, the compact binary and the outlines.

mod outlines;

use std::fs;
use std::path::Path;

use cellcity_core::Chunk;
use cellcity_core::price::TABLE_BYTES;
use serde::{Deserialize, Serialize};

use super::imported::{Imported, Input};
use super::limits;
use super::report::Report;
use crate::city::{Building, City, Grid, Origin};
use crate::input::{self, Error, FolderKind, sha256_hex};
use crate::invoice::ChunkInvoice;

pub const MANIFEST: &str = "cellcity.json";
const TABLES: &str = "tables.bin";
const FOOTPRINTS: &str = "footprints.bin";
const COURTYARDS: &str = "courtyards.bin";
pub const FORMAT: &str = "cellcity-city";
const VERSION: u64 = 1;
/// Enough for a chunk to each of four million buildings.
const MAX_MANIFEST_BYTES: u64 = 1 << 30;

/// The files of a city folder.
pub const FILES: [&str; 4] = [MANIFEST, TABLES, FOOTPRINTS, COURTYARDS];

/// How a city folder is recognised.
pub const FOLDER: FolderKind = FolderKind {
    name: "a city folder",
    marker: MANIFEST,
    format: FORMAT,
    holds: |file| FILES.contains(&file),
};

/// What every version of the manifest has.
#[derive(Deserialize)]
struct Preamble {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    format: String,
    version: u64,
    name: String,
    synthetic: bool,
    credit: Option<String>,
    origin: Option<Origin>,
    grid: Option<Grid>,
    floor_h: f64,
    buildings: u64,
    input_sha256: Option<String>,
    compact_sha256: String,
    footprints_sha256: String,
    /// A city without courtyards has no such file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    courtyards_sha256: Option<String>,
    inputs: Vec<Input>,
    report: Report,
    chunks: Vec<Chunk>,
    invoices: Vec<ChunkInvoice>,
}

impl Imported {
    /// Writes a city folder, whole or not at all. [`read`](super::read) gives the same city back.
    ///
    /// # Errors
    /// If it cannot be written, or something is in the way. `force` replaces a city folder, but
    /// never one that holds other files too.
    pub fn write_folder(&self, path: &Path, force: bool) -> Result<(), Error> {
        let Self { city, report, inputs, .. } = self;
        let (tables, footprints) = (city.compact_binary(), outlines::encode_footprints(city));
        let courtyards = outlines::encode_courtyards(city);
        let manifest = Manifest {
            format: FORMAT.into(),
            version: VERSION,
            name: city.label().into(),
            synthetic: city.is_synthetic(),
            credit: city.credit.clone(),
            origin: city.origin(),
            grid: city.grid(),
            floor_h: city.floor_height_m(),
            buildings: city.buildings().len() as u64,
            input_sha256: city.input_sha256.clone(),
            compact_sha256: sha256_hex(&tables),
            footprints_sha256: sha256_hex(&footprints),
            courtyards_sha256: courtyards.as_deref().map(sha256_hex),
            inputs: inputs.clone(),
            report: report.clone(),
            chunks: city.chunks().to_vec(),
            invoices: invoices(city).collect(),
        };
        FOLDER.write(path, force, |folder| {
            fs::write(folder.join(TABLES), tables)?;
            fs::write(folder.join(FOOTPRINTS), footprints)?;
            courtyards.map_or(Ok(()), |bytes| fs::write(folder.join(COURTYARDS), bytes))?;
            let mut file = std::io::BufWriter::new(fs::File::create(folder.join(MANIFEST))?);
            serde_json::to_writer_pretty(&mut file, &manifest)?;
            std::io::Write::write_all(&mut file, b"\n")?;
            file.into_inner().map(drop).map_err(Into::into)
        })
    }
}

fn invoices(city: &City) -> impl Iterator<Item = ChunkInvoice> {
    (0..city.chunks().len() as u32).map(|id| ChunkInvoice::of(city, id))
}

/// Reads the folder of this manifest.
pub fn read(path: &Path) -> Result<Imported, Error> {
    let damaged = |cause: &dyn std::fmt::Display| Error::new(path, format!("is damaged: {cause}"));
    let text = input::Source::open(path, MAX_MANIFEST_BYTES)?.into_string()?;
    let Preamble { format, version } = serde_json::from_str(&text).map_err(|e| damaged(&e))?;
    if format != FORMAT {
        return Err(Error::new(
            path,
            format!("has the format {}, not {FORMAT}", input::quoted(&format)),
        ));
    }
    if version != VERSION {
        let cause = format!("has version {version}, and this release reads only version {VERSION}");
        return Err(Error::new(path, cause));
    }
    let manifest: Manifest = serde_json::from_str(&text).map_err(|e| damaged(&e))?;

    let tables = read_verified(&path.with_file_name(TABLES), &manifest.compact_sha256)?;
    if manifest.buildings.checked_mul(TABLE_BYTES.into()) != Some(tables.len() as u64) {
        let (count, bytes) = (manifest.buildings, tables.len());
        return Err(damaged(&format_args!(
            "{count} buildings are not the {bytes} bytes of {TABLES}"
        )));
    }
    let buildings = Building::from_compact(&tables);
    let mut city = City::new(manifest.name, manifest.floor_h, manifest.chunks, buildings)
        .map_err(|e| damaged(&e))?;
    if !invoices(&city).eq(manifest.invoices) {
        return Err(damaged(&"its invoices do not follow from its chunks, floorH and tables"));
    }
    let footprints_path = path.with_file_name(FOOTPRINTS);
    let footprints = read_verified(&footprints_path, &manifest.footprints_sha256)?;
    let read_courtyards = |sha256: String| read_verified(&path.with_file_name(COURTYARDS), &sha256);
    let courtyards = manifest.courtyards_sha256.map(read_courtyards).transpose()?;
    city.footprints = outlines::decode(&footprints, courtyards.as_deref(), city.buildings().len())
        .ok_or_else(|| {
            Error::new(&footprints_path, "does not hold one footprint for each building")
        })?;
    city.synthetic = manifest.synthetic;
    city.credit = manifest.credit;
    city.origin = manifest.origin;
    city.grid = manifest.grid;
    let Report { defaulted, defaulted_because, warnings, .. } = manifest.report;
    let mut imported = Imported::whole(city, manifest.inputs);
    imported.report = Report { defaulted, defaulted_because, warnings, ..imported.report };
    Ok(imported)
}

fn read_verified(path: &Path, recorded: &str) -> Result<Vec<u8>, Error> {
    if !path.is_file() {
        return Err(Error::new(path, "is missing from the city folder"));
    }
    limits::file_size(path)?;
    let bytes = fs::read(path).map_err(|cause| Error::new(path, cause))?;
    match sha256_hex(&bytes) {
        found if found == recorded => Ok(bytes),
        found => Err(Error::new(
            path,
            format!(
                "has the SHA-256 hash {found}, but {MANIFEST} says {recorded}; import it again"
            ),
        )),
    }
}
