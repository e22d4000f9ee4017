//! The original demo's `city.meta.json`, and the `city.bin` beside it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use cellcity_core::Chunk;
use serde_json::Value;

use crate::city::{Building, City, DEFAULT_FLOOR_HEIGHT_M, Grid, Origin};
use crate::import::imported::{Imported, Input, file_name};
use crate::import::limits;
use crate::input::json::{excerpt, member, number, text};
use crate::input::{Error, sha256_of_file};

pub const META: &str = "city.meta.json";
pub const BINARY: &str = "city.bin";

pub fn read(path: &Path, meta: Value, mut inputs: Vec<Input>) -> Result<Imported, Error> {
    let failed = |cause: String| Error::new(path, cause);
    let count = whole(&meta, "counts.buildings").map_err(failed)?;
    limits::check_buildings(count as usize).map_err(failed)?;
    let chunks = member(&meta, "chunks").and_then(Value::as_array);
    let chunks = chunks.ok_or_else(|| failed("has no array of chunks".into()))?.iter().enumerate();
    let chunks =
        chunks.map(|(id, c)| chunk(c).map_err(|e| failed(e).at(format_args!("chunk {id}"))));
    let chunks = chunks.collect::<Result<_, _>>()?;

    let binary = binary_beside(path);
    if !binary.is_file() {
        return Err(failed(format!("needs {BINARY} beside it")));
    }
    let mut tables = Vec::new();
    for (name, bytes_each) in [("sections.btabF", 16), ("sections.btabB", 4)] {
        let offset = whole(&meta, name).map_err(failed)?;
        read_section(&binary, name, offset.into(), u64::from(count) * bytes_each, &mut tables)?;
    }
    inputs.push(Input::new(&binary, sha256_of_file(&binary)?));

    let label = text(&meta, "name").map_or_else(|| file_name(path), Into::into);
    let floor_height_m =
        optional(&meta, "floorH").map_err(failed)?.unwrap_or(DEFAULT_FLOOR_HEIGHT_M);
    let mut city = City::new(label, floor_height_m, chunks, Building::from_compact(&tables))
        .map_err(|cause| Error::new(path, cause))?;
    let pair = |first, second| required(&meta, first).ok().zip(required(&meta, second).ok());
    city.origin =
        pair("center.lat", "center.lon").and_then(|(lat, lon)| Origin::new(lat, lon).ok());
    city.grid = pair("halfExtent", "chunkSize")
        .map(|(half_extent_m, chunk_size_m)| Grid { half_extent_m, chunk_size_m });
    city.credit = text(&meta, "source").map(Into::into);
    Ok(Imported::whole(city, inputs))
}

pub fn binary_beside(path: &Path) -> PathBuf {
    // A renamed pair keeps its stem.
    let sibling = file_name(path).strip_suffix(".meta.json").map(|stem| format!("{stem}.bin"));
    let sibling = sibling.map(|name| path.with_file_name(name)).filter(|path| path.is_file());
    sibling.unwrap_or_else(|| path.with_file_name(BINARY))
}

fn read_section(
    path: &Path,
    name: &str,
    offset: u64,
    bytes: u64,
    into: &mut Vec<u8>,
) -> Result<(), Error> {
    let size = limits::file_size(path)?;
    if offset + bytes > size {
        let cause = format!("has {size} bytes, but {name} needs {bytes} from offset {offset}");
        return Err(Error::new(path, cause));
    }
    let mut read = || {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.take(bytes).read_to_end(into)
    };
    read().map(drop).map_err(|cause| Error::new(path, cause))
}

/// A chunk as `init` takes it.
fn chunk(json: &Value) -> Result<Chunk, String> {
    let metres = |name| required(json, name).map(|metres| metres as f32);
    let or = |name, default: f32| optional(json, name).map(|m| m.map_or(default, |m| m as f32));
    let around = Chunk::around(metres("cx")?, metres("cz")?);
    Ok(Chunk {
        x_min: or("xMin", around.x_min)?,
        x_max: or("xMax", around.x_max)?,
        y_min: metres("yMin")?,
        y_max: metres("yMax")?,
        z_min: or("zMin", around.z_min)?,
        z_max: or("zMax", around.z_max)?,
        first_building: whole(json, "bBase")?,
        building_count: whole(json, "bCount")?,
        ..around
    })
}

/// The number at a path such as `counts.buildings`.
fn optional(json: &Value, path: &str) -> Result<Option<f64>, String> {
    let value = path.split('.').try_fold(json, member);
    value
        .map(|v| number(v).ok_or_else(|| format!("{path} {} is not a number", excerpt(v))))
        .transpose()
}

fn required(json: &Value, path: &str) -> Result<f64, String> {
    optional(json, path)?.ok_or_else(|| format!("has no {path}"))
}

fn whole(json: &Value, path: &str) -> Result<u32, String> {
    match required(json, path)? {
        number if f64::from(number as u32) == number => Ok(number as u32),
        number => Err(format!("{path} {number} is not a whole number from 0 to {}", u32::MAX)),
    }
}
