//! Telling a file's format, and reading it.

use std::io::{Cursor, Read};
use std::path::Path;

use super::builder::Builder;
use super::options::{Format, ReadOptions};
use super::requests::Log;
use super::{oracle, sheet};
use crate::input::{self, Error};

impl Log {
    /// Reads a log from `source`, packed with gzip or not. `path` names it.
    ///
    /// # Errors
    /// If it is malformed, has no request, or passes [`MAX_REQUESTS`](super::MAX_REQUESTS) or
    /// [`MAX_KEY_TEXT_BYTES`](super::MAX_KEY_TEXT_BYTES).
    pub fn read(path: &Path, source: impl Read, options: &ReadOptions) -> Result<Self, Error> {
        let unreadable = |cause| Error::new(path, cause);
        let mut source = input::unpacked(source).map_err(unreadable)?;
        let mut head = Vec::new();
        source.by_ref().take(64).read_to_end(&mut head).map_err(unreadable)?;
        let format = match options.format {
            Some(format) => format,
            None => format_of(&head).map_err(|cause| Error::new(path, cause))?,
        };
        let source = Cursor::new(head).chain(source);

        let mut builder = Builder::new(options.first);
        match format {
            Format::Csv => sheet::read(path, input::decoded(source), options, &mut builder)?,
            Format::OracleGeneral => oracle::read(path, source, options, &mut builder)?,
        }
        if builder.request_count() == 0 {
            return Err(Error::new(path, "has no requests"));
        }
        let name = path.file_name().unwrap_or(path.as_os_str());
        Ok(builder.finish(&name.to_string_lossy()))
    }
}

/// Text has no zero byte unless it is UTF-16, and a record's 64-bit numbers always have some.
fn format_of(head: &[u8]) -> Result<Format, &'static str> {
    match head {
        [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            Err("is packed with zstd; unpack it, as in: zstd -dc LOG | cellcity size -")
        }
        [b'P', b'K', 3, 4, ..] => Err("is a workbook or a zip archive; save the log as CSV"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] if !oracle::could_start(head) => Ok(Format::Csv),
        _ if head.contains(&0) => Ok(Format::OracleGeneral),
        _ => Ok(Format::Csv),
    }
}
