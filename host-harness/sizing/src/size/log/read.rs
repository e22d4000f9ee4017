//! Telling a file's format, and reading it.

use std::io::Read;
use std::path::Path;

use super::builder::Builder;
use super::options::{Format, ReadOptions};
use super::requests::Log;
use super::{oracle, sheet};
use crate::input::{self, Error, Source};

impl Log {
    /// Reads a log from `source`, packed or not. `path` names it.
    ///
    /// # Errors
    /// If it is malformed, has no request, or passes [`MAX_REQUESTS`](super::MAX_REQUESTS) or
    /// [`MAX_KEY_TEXT_BYTES`](super::MAX_KEY_TEXT_BYTES).
    pub fn read(path: &Path, source: impl Read, options: &ReadOptions) -> Result<Self, Error> {
        let source = Source::new(path, source, u64::MAX)?;
        let format = match (options.format, source.format()) {
            (Some(format), _) => format,
            _ if oracle::could_start(source.head()) => Format::OracleGeneral,
            (None, input::Format::Binary) => Format::OracleGeneral,
            (None, input::Format::Foreign(other)) => {
                return Err(Error::new(path, format!("is {}; save the log as CSV", other.name())));
            }
            (None, _) => Format::Csv,
        };

        let mut builder = Builder::new(options.first);
        match format {
            Format::Csv => sheet::read(path, source.text(), options, &mut builder)?,
            Format::OracleGeneral => oracle::read(path, source.bytes(), options, &mut builder)?,
        }
        if builder.request_count() == 0 {
            return Err(Error::new(path, "has no requests"));
        }
        let name = path.file_name().unwrap_or(path.as_os_str());
        Ok(builder.finish(&name.to_string_lossy()))
    }
}
