//! The page with one city's data.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use super::{Guide, assets, fixtures, footprints};
use crate::Error;
use crate::city::City;
use crate::input::{self, FolderKind};
use crate::record::{self, Record, WrongCity};
use crate::trace::Trace;

const USUAL_WORKER_IDS: [u32; 6] = [0, 1, 2, 3, 4, 5];

const CITY: &str = "data/city.bin";
const FOOTPRINTS: &str = "data/footprints.bin";
const FIXTURES: &str = "data/fixtures.json";
const GUIDE: &str = "data/guide.json";
const RECORD: &str = "data/record.json";

/// How an exported site is recognised.
pub const FOLDER: FolderKind = FolderKind {
    name: "an exported lab",
    marker: RECORD,
    format: record::FORMAT,
    holds: |file| [CITY, FOOTPRINTS, FIXTURES, GUIDE, RECORD].contains(&file) || assets::has(file),
};

/// The page, the worker, and one city with its record.
pub struct Site {
    pub(super) files: BTreeMap<&'static str, Cow<'static, [u8]>>,
}

impl Site {
    /// The lab for a city and a path, with six workers.
    ///
    /// # Errors
    /// As [`Record::new`].
    pub fn new(city: &City, trace: &Trace) -> Result<Self, Error> {
        Self::with_workers(city, trace, USUAL_WORKER_IDS.len() as u32, &USUAL_WORKER_IDS, |_, _| {})
    }

    /// The lab for the workers in `ids`, of `worker_count`. It sweeps them, unless the crate ships
    /// their record: six on the built-in city and its standard tour.
    ///
    /// # Errors
    /// As [`Record::with_progress`].
    pub fn with_workers(
        city: &City,
        trace: &Trace,
        worker_count: u32,
        ids: &[u32],
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Self, Error> {
        let shipped = serde_json::from_slice(assets::record()).ok().filter(|record: &Record| {
            city.is_synthetic()
                && record.worker_count == worker_count
                && record.workers.iter().map(|worker| &worker.id).eq(ids)
                && record.city.floor_height_m == city.floor_height_m()
                && record.city.verify(city).is_ok()
                && record.to_trace() == *trace
        });
        let sweep = || Record::with_progress(city, trace, worker_count, ids, progress);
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

    /// Replaces the guide, which by default opens on the page's own tour and gives no advice.
    pub fn with_guide(mut self, guide: &Guide) -> Self {
        self.files.insert(GUIDE, serde_json::to_vec(guide).expect("a guide is JSON").into());
        self
    }

    fn assemble(city: &City, record: Record) -> Self {
        let record = serde_json::to_vec(&record.without_tables()).expect("a record is JSON");
        let data = [
            (CITY, city.compact_binary()),
            (FOOTPRINTS, footprints::encode(city)),
            (FIXTURES, fixtures::of(city).to_string().into_bytes()),
            (RECORD, record),
        ];
        let page = assets::page().into_iter().map(|(path, bytes)| (path, bytes.into()));
        let files = page.chain(data.map(|(path, bytes)| (path, bytes.into()))).collect();
        Self { files }.with_guide(&Guide::default())
    }

    /// Writes it as a static site, whole or not at all.
    ///
    /// # Errors
    /// As [`FolderKind::write`].
    pub fn export(&self, folder: &Path, force: bool) -> Result<(), input::Error> {
        FOLDER.write(folder, force, |folder| {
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
