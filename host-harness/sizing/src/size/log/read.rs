//! Telling a file's format, and reading it.

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use super::builder::Builder;
use super::keys::KeyType;
use super::options::{Format, ReadOptions};
use super::requests::Log;
use super::{lines, oracle, recording, sheet};
use crate::input::words::count;
use crate::input::{self, Error, Header, Setting, Source};

/// A recorder's first line must come within this much of a file, unless the format is given.
const START_BYTES: u64 = 4 << 20;

impl Log {
    /// Reads a log from `source`, packed or not. `path` names it.
    ///
    /// # Errors
    /// If it is malformed, has no request, cannot be what was meant, or passes
    /// [`MAX_REQUESTS`](super::MAX_REQUESTS) or [`MAX_KEY_TEXT_BYTES`](super::MAX_KEY_TEXT_BYTES).
    pub fn read(path: &Path, source: impl Read, options: &ReadOptions) -> Result<Self, Error> {
        let source = Source::new(path, source, u64::MAX)?;
        let label = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let mut builder = Builder::new(options.first);
        let log = match (options.format, source.format()) {
            (None, input::Format::Foreign(other)) => {
                return Err(Error::new(path, format!("is {}; save the log as CSV", other.name())));
            }
            (format, _)
                if format.map_or(oracle::could_start(source.head()), |is| {
                    is == Format::OracleGeneral
                }) =>
            {
                oracle::read(path, source.bytes(), options, &mut builder)?;
                builder.finish(&label, KeyType::fit)
            }
            _ => read_text(path, &label, source.text(), options, builder)?,
        };
        log.check_sense().map_err(|cause| Error::new(path, cause))?;
        Ok(log)
    }

    fn check_sense(&self) -> Result<(), String> {
        match self.request_count() {
            0 => Err(format!("has no requests. {}", self.notes.join(" "))
                .trim_end_matches([' ', '.'])
                .into()),
            requests @ 3..
                if requests == self.key_count() && requests == self.steps.len() as u64 =>
            {
                Err(format!(
                    "no key comes twice in {} requests, so no cache would ever hit. If a time or a prefix has \
                 joined the keys, {}",
                    count(requests),
                    sheet::by_pattern()
                ))
            }
            _ => match self.keys.iter().find(|key| key.text_len > u16::MAX.into()) {
                Some(key) => {
                    Err(format!("a key has {} bytes, and the limit is 65,535", count(key.text_len)))
                }
                None => Ok(()),
            },
        }
    }
}

fn read_text(
    path: &Path,
    label: &str,
    mut text: impl BufRead,
    options: &ReadOptions,
    mut log: Builder,
) -> Result<Log, Error> {
    let mut start = Vec::new();
    text.by_ref()
        .take(START_BYTES)
        .read_to_end(&mut start)
        .map_err(|cause| Error::new(path, cause))?;
    let is_told =
        options.pattern.is_some() || options.key_column.is_some() || options.value_bytes.is_some();
    let is_recording = options
        .format
        .map_or(!is_told && recording::is_within(&start), |is| is == Format::Recording);
    if !is_recording && is_binary(&start) {
        return Err(Error::new(path, oracle::NOT_A_FORMAT));
    }
    let columns = numbered_columns(options, &start).map_err(|cause| Error::new(path, cause))?;
    let text = Cursor::new(start).chain(text);
    match (&options.pattern, columns) {
        _ if is_recording => return recording::read(path, label, text, log),
        (Some(pattern), _) => lines::read_by_pattern(path, text, pattern, options, &mut log)?,
        (None, Some(columns)) => lines::read_by_numbers(path, text, columns, options, &mut log)?,
        (None, None) => sheet::read(path, text, options, &mut log)?,
    }
    let (skipped, requests) = (log.skipped_lines(), log.log.request_count());
    let log = log.finish(label, KeyType::fit);
    // A pattern is there to pick lines out. In a table, most rows should be requests.
    if options.pattern.is_none() && skipped > requests.max(2) {
        let advice = sheet::by_pattern();
        return Err(Error::new(
            path,
            format!(
                "most of its lines are no requests. {} If that is right, {advice}",
                log.notes[0]
            ),
        ));
    }
    Ok(log)
}

/// A serial port may begin with a burst of NULs. Beyond those, text has few control characters.
fn is_binary(start: &[u8]) -> bool {
    let start = &start[start.iter().take_while(|&&byte| byte == 0).count()..];
    let is_control = |byte: &&u8| **byte < b' ' && !b"\t\n\r\x1b".contains(byte);
    start.iter().filter(is_control).count() * 12 > start.len()
}

/// The columns from 0, if they are given by their numbers or the file is a bare list of keys.
fn numbered_columns(
    options: &ReadOptions,
    start: &[u8],
) -> Result<Option<(usize, Option<usize>)>, String> {
    let number =
        |column: &Option<String>| column.as_ref().and_then(|name| name.parse::<usize>().ok());
    let first_line =
        start.trim_ascii().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let is_bare_key = Header::parse(first_line, b',').find(&["key"]).is_none()
        && !first_line.iter().any(|byte| b" ,;\t|".contains(byte));
    match (number(&options.key_column), number(&options.size_column), options.value_bytes) {
        (Some(key @ 1..), Some(size @ 1..), _) if key != size => {
            Ok(Some((key - 1, Some(size - 1))))
        }
        (Some(key @ 1..), None, Some(_)) => Ok(Some((key - 1, None))),
        (None, None, Some(_)) if options.key_column.is_none() && is_bare_key => Ok(Some((0, None))),
        (None, None, _) => Ok(None),
        _ => {
            let [key, size] = ["key_column", "size_column"].map(Setting::named);
            Err(format!("{key} and {size} must be two names, or two different numbers from 1"))
        }
    }
}
