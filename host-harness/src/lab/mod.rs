//! The browser lab, as files to serve or to export. `docs/lab.md` describes the page.

mod assets;
mod footprints;
mod server;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use cellcity_core::Capacity;

use crate::city::City;
use crate::fixture::Fixture;
use crate::record::{Record, WrongCity};
use crate::trace::Trace;
use crate::{Error, input};

pub use server::Server;

const WORKER_IDS: [u32; 6] = [0, 1, 2, 3, 4, 5];

/// The page, the worker, and one city with its record.
pub struct Site {
    files: BTreeMap<&'static str, Cow<'static, [u8]>>,
}

impl Site {
    /// The lab for a city and a path. It sweeps them, unless they are the built-in city and its
    /// standard tour, whose record the crate ships.
    ///
    /// # Errors
    /// As [`Record::new`].
    pub fn new(city: &City, trace: &Trace) -> Result<Self, Error> {
        let shipped = serde_json::from_str(assets::RECORD).ok().filter(|record: &Record| {
            city.is_synthetic()
                && record.city.floor_height_m == city.floor_height_m()
                && record.city.verify(city).is_ok()
                && record.to_trace() == *trace
        });
        let sweep = || Record::new(city, trace, WORKER_IDS.len() as u32, &WORKER_IDS);
        Ok(Self::assemble(city, shipped.map_or_else(sweep, Ok)?))
    }

    /// The lab for a record that was made earlier. If its source label is another, the page says so.
    ///
    /// # Errors
    /// If `city` does not have the buildings that were recorded.
    pub fn with_record(city: &City, record: Record) -> Result<Self, WrongCity> {
        record.city.verify(city)?;
        Ok(Self::assemble(city, record))
    }

    fn assemble(city: &City, record: Record) -> Self {
        let json = |value: serde_json::Value| value.to_string().into_bytes();
        let data = [
            ("data/city.bin", city.compact_binary()),
            ("data/footprints.bin", footprints::encode(city)),
            ("data/fixtures.json", json(fixtures(city))),
            ("data/record.json", json(serde_json::json!(record.without_tables()))),
        ];
        let page = assets::PAGE.iter().map(|&(path, bytes)| (path, bytes.into()));
        Self { files: page.chain(data.map(|(path, bytes)| (path, bytes.into()))).collect() }
    }

    /// Writes it as a static site, whole or not at all.
    ///
    /// # Errors
    /// As [`input::write_folder`].
    pub fn export(&self, folder: &Path, force: bool) -> Result<(), input::Error> {
        input::write_folder(folder, force, |folder| {
            self.files.iter().try_for_each(|(path, bytes)| {
                let file = folder.join(path);
                fs::create_dir_all(file.parent().unwrap_or(folder))?;
                fs::write(file, bytes)
            })
        })
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("files", &self.files.keys()).finish()
    }
}

/// The scripts that the instruments send. The camera visits the dearest chunk that can have its detail.
fn fixtures(city: &City) -> serde_json::Value {
    let visited = Fixture::chunk_to_visit(city, Capacity::default());
    serde_json::json!({
        "admission": Fixture::admission(),
        "distance": Fixture::distance(city, visited, Capacity::default()),
        "distanceChunk": visited,
        "height": Fixture::height(0.0),
    })
}
