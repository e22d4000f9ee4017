//! One saved sweep, with all that it takes to run it again.

mod difference;
mod stored_city;

use std::io;
use std::path::Path;
use std::time::SystemTime;

use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};

pub use self::difference::Difference;
pub use self::stored_city::{StoredCity, WrongCity};
use crate::city::City;
use crate::invoice::WorkerInvoice;
use crate::sweep::{Row, sweep_with_progress};
use crate::trace::{Pose, Trace};
use crate::{Error, input, protocol};

/// The SHA-256 over the sources of `cellcity-arena` and `cellcity-core` that this crate was
/// released with. It names a build, and does not attest the running code.
pub const SOURCE_LABEL: &str = include_str!("source-label.txt").trim_ascii();
/// The `format` of every record.
pub const FORMAT: &str = "cellcity-record";
/// The version of the format that this crate writes.
pub const VERSION: u32 = 1;

const MAX_FILE_BYTES: u64 = 1 << 30;

/// A sweep's inputs and results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Record {
    /// [`FORMAT`].
    pub format: String,
    /// See [`VERSION`].
    pub version: u32,
    /// When it was made, in UTC, as RFC 3339 spells it.
    pub date: String,
    /// The version of the worker's protocol.
    pub protocol: u32,
    /// What ran it.
    pub runtime: Runtime,
    /// The [`SOURCE_LABEL`] of the worker that ran it.
    pub source_label: String,
    /// The city.
    pub city: StoredCity,
    /// How many workers share the city.
    pub worker_count: u32,
    /// The invoice of each worker that ran.
    pub workers: Vec<WorkerInvoice>,
    /// What the path is called.
    pub trace: String,
    /// The path.
    pub poses: Vec<Pose>,
    /// The indices of the poses to which the camera jumps rather than moves. No result depends on them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<usize>,
    /// The results, a row for each preset.
    pub presets: Vec<Row>,
}

/// The program and machine that made a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Runtime {
    /// The version of this crate.
    pub cellcity: String,
    /// The operating system, as Rust names it.
    pub os: String,
    /// The processor's architecture.
    pub arch: String,
}

impl Record {
    /// Sweeps the workers in `ids`, of `worker_count`, and records it with today's date.
    ///
    /// # Errors
    /// As [`sweep_with_progress`].
    pub fn new(city: &City, trace: &Trace, worker_count: u32, ids: &[u32]) -> Result<Self, Error> {
        Self::with_progress(city, trace, worker_count, ids, |_, _| {})
    }

    /// As [`new`](Self::new), with the `progress` of [`sweep_with_progress`].
    ///
    /// # Errors
    /// As that.
    pub fn with_progress(
        city: &City,
        trace: &Trace,
        worker_count: u32,
        ids: &[u32],
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Self, Error> {
        let now = DateTime::<Utc>::from(SystemTime::now());
        Ok(Self {
            format: FORMAT.into(),
            version: VERSION,
            date: now.to_rfc3339_opts(SecondsFormat::Secs, true),
            protocol: protocol::VERSION,
            runtime: Runtime {
                cellcity: env!("CARGO_PKG_VERSION").into(),
                os: std::env::consts::OS.into(),
                arch: std::env::consts::ARCH.into(),
            },
            source_label: SOURCE_LABEL.into(),
            city: StoredCity::of(city),
            worker_count,
            workers: ids.iter().map(|&id| WorkerInvoice::of(city, id, worker_count)).collect(),
            trace: trace.label().into(),
            poses: trace.poses().to_vec(),
            cuts: trace.cuts().to_vec(),
            presets: sweep_with_progress(city, trace, worker_count, ids, progress)?,
        })
    }

    /// Leaves the buildings out. Their hash stays, and a rerun then needs the city from elsewhere.
    pub fn without_tables(mut self) -> Self {
        self.city.tables = None;
        self
    }

    /// Reads a record of at most 1 GiB. One with another source label opens like any other.
    ///
    /// # Errors
    /// If the file is no record, is damaged, or has a version that this crate does not know.
    pub fn load(path: &Path) -> Result<Self, input::Error> {
        #[derive(Deserialize)]
        struct Envelope {
            format: Option<String>,
            version: Option<u64>,
        }

        let text = input::Source::open(path, MAX_FILE_BYTES)?.into_string()?;
        let invalid = |cause: String| input::Error::new(path, cause);
        let unreadable = |cause| invalid(format!("is not a readable record: {cause}"));
        let Envelope { format, version } = serde_json::from_str(&text).map_err(unreadable)?;
        if format.as_deref() != Some(FORMAT) {
            return Err(invalid(format!("is not a record: its \"format\" is not {FORMAT:?}")));
        }
        if let Some(version) = version.filter(|&version| version != u64::from(VERSION)) {
            return Err(invalid(format!(
                "is a record of version {version}, but this cellcity reads version {VERSION}"
            )));
        }
        let record: Self = serde_json::from_str(&text).map_err(unreadable)?;
        if record.workers.is_empty() {
            return Err(invalid("names no workers".into()));
        }
        match record.workers.iter().find(|worker| worker.id >= record.worker_count) {
            Some(worker) => Err(invalid(format!(
                "names worker {}, but its workerCount is {}",
                worker.id, record.worker_count
            ))),
            None => Ok(record),
        }
    }

    /// Writes it whole or not at all.
    ///
    /// # Errors
    /// If the file exists and `force` is false, or on any I/O error.
    pub fn save(&self, path: &Path, force: bool) -> Result<(), input::Error> {
        input::write_file(path, force, |file| self.write(file))
    }

    /// Writes its JSON, as one line.
    ///
    /// # Errors
    /// If `writer` fails.
    pub fn write(&self, mut writer: impl io::Write) -> io::Result<()> {
        serde_json::to_writer(&mut writer, self)?;
        writeln!(writer)
    }

    /// Its path.
    pub fn to_trace(&self) -> Trace {
        Trace::new(&self.trace, self.poses.clone())
    }

    /// Runs the sweep again on `city`, and lists each bound, invoice and result that differs.
    /// Take the city from [`StoredCity::restore`], or pass it through [`StoredCity::verify`].
    ///
    /// # Errors
    /// As [`sweep_with_progress`].
    pub fn check(&self, city: &City) -> Result<Vec<Difference>, Error> {
        self.check_with_progress(city, |_, _| {})
    }

    /// As [`check`](Self::check), with the `progress` of [`sweep_with_progress`].
    ///
    /// # Errors
    /// As that.
    pub fn check_with_progress(
        &self,
        city: &City,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Vec<Difference>, Error> {
        let ids: Vec<u32> = self.workers.iter().map(|worker| worker.id).collect();
        let rerun = Self::with_progress(city, &self.to_trace(), self.worker_count, &ids, progress)?;
        Ok(difference::between(&self.findings(), &rerun.findings()))
    }

    /// What a rerun must reproduce.
    fn findings(&self) -> serde_json::Value {
        let StoredCity { floor_height_m, buildings, chunks, invoices, .. } = &self.city;
        serde_json::json!({
            "protocol": self.protocol,
            "city": {
                "floorH": floor_height_m,
                "buildings": buildings,
                "chunks": chunks,
                "invoices": invoices,
            },
            "workers": self.workers,
            "presets": self.presets,
        })
    }
}
