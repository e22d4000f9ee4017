//! A log with a request on a line and no header: columns by their numbers, or a pattern.

use std::borrow::Cow;
use std::io::{BufRead, Read};
use std::path::Path;

use regex::bytes::Regex;

use super::builder::Builder;
use super::options::{ReadOptions, to_bytes};
use crate::input::{DELIMITERS, Error, Header, MAX_ROW_BYTES, Setting, quoted};

/// A line's key, and its size if it has one.
type Cells<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// Shows `visit` each line that is not blank with its number, for as long as it returns true.
pub fn for_each_line(
    path: &Path,
    mut source: impl BufRead,
    mut visit: impl FnMut(u64, &[u8]) -> Result<bool, String>,
) -> Result<(), Error> {
    let (mut piece, mut number) = (Vec::new(), 0);
    loop {
        piece.clear();
        let read = source.by_ref().take(MAX_ROW_BYTES as u64 + 1).read_until(b'\n', &mut piece);
        if read.map_err(|cause| Error::new(path, cause).at_line(number + 1))? == 0 {
            return Ok(());
        }
        if piece.len() > MAX_ROW_BYTES {
            let cause = format!("the line is longer than the limit of {} MiB", MAX_ROW_BYTES >> 20);
            return Err(Error::new(path, cause).at_line(number + 1));
        }
        for line in piece.trim_ascii_end().split(|&byte| byte == b'\r') {
            number += 1;
            let error = |cause| Error::new(path, cause).at_line(number);
            if !line.trim_ascii().is_empty() && !visit(number, line).map_err(error)? {
                return Ok(());
            }
        }
    }
}

pub fn read_by_pattern(
    path: &Path,
    source: impl BufRead,
    pattern: &str,
    options: &ReadOptions,
    log: &mut Builder,
) -> Result<(), Error> {
    let setting = Setting::named("pattern");
    let pattern = Regex::new(pattern).map_err(|cause| {
        let cause = cause.to_string();
        Error::new(path, format!("{setting} has an {}", cause.lines().last().unwrap_or_default()))
    })?;
    let has = |group| pattern.capture_names().flatten().any(|name| name == group);
    if !has("key") || has("size") == options.value_bytes.is_some() {
        let value_bytes = Setting::named("value_bytes");
        let cause =
            format!("{setting} needs a group (?<key>…), and either (?<size>…) or {value_bytes}");
        return Err(Error::new(path, cause));
    }
    read(path, source, options, log, |line| {
        let groups = pattern.captures(line)?;
        let group = |name| groups.name(name).map(|found| found.as_bytes().into());
        Some((group("key")?, group("size")))
    })
}

/// Columns are counted from 0. The first line with enough of them settles what parts them.
pub fn read_by_numbers(
    path: &Path,
    source: impl BufRead,
    (key, size): (usize, Option<usize>),
    options: &ReadOptions,
    log: &mut Builder,
) -> Result<(), Error> {
    let last = key.max(size.unwrap_or(0));
    let mut settled = None;
    read(path, source, options, log, |line| {
        let has_enough = |delimiter: &u8| cells(line, *delimiter).len() > last.max(1);
        let delimiter = settled.or_else(|| DELIMITERS.into_iter().find(has_enough)).unwrap_or(b' ');
        let cells = cells(line, delimiter);
        let is_request =
            cells.len() > last && size.is_none_or(|size| parse_size(&cells[size]).is_some());
        settled = settled.or(is_request.then_some(delimiter));
        is_request.then(|| (cells[key].clone(), size.map(|size| cells[size].clone())))
    })
}

/// A space stands for any run of white space.
fn cells(line: &[u8], delimiter: u8) -> Vec<Cow<'_, [u8]>> {
    if delimiter == b' ' {
        line.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty()).map(Cow::from).collect()
    } else if line.contains(&b'"') {
        Header::parse(line, delimiter)
            .names()
            .iter()
            .map(|cell| cell.as_bytes().to_vec().into())
            .collect()
    } else {
        line.split(|&byte| byte == delimiter).map(|cell| cell.trim_ascii().into()).collect()
    }
}

fn read(
    path: &Path,
    source: impl BufRead,
    options: &ReadOptions,
    log: &mut Builder,
    mut split: impl FnMut(&[u8]) -> Option<Cells<'_>>,
) -> Result<(), Error> {
    for_each_line(path, source, |number, line| {
        let Some((key, size)) = split(line).filter(|(key, _)| !key.is_empty()) else {
            // The header of `key,size` marks a restart, also behind a prefix.
            let is_header = line.windows(8).any(|text| text == b"key,size");
            if is_header {
                log.restart()?
            } else {
                log.skip(number, line)
            }
            return Ok(true);
        };
        let size = size.unwrap_or_default();
        let len = match (options.value_bytes, parse_size(&size)) {
            (Some(len), _) => Ok(len),
            (None, Some(size)) => to_bytes(size, options.size_unit.unwrap_or(1)),
            (None, None) if *size == *b"size" => return log.restart().map(|()| true),
            (None, None) => Err("is not a number"),
        };
        let quoted_size = || quoted(&String::from_utf8_lossy(&size));
        log.request(&key, len.map_err(|cause| format!("size {} {cause}", quoted_size()))?)?;
        Ok(log.wants_more())
    })
}

/// Access logs write a hyphen for a size that is unknown.
fn parse_size(cell: &[u8]) -> Option<f64> {
    match str::from_utf8(cell).ok()?.trim() {
        "" | "-" => Some(0.0),
        text => text.parse().ok().filter(|size: &f64| size.is_finite()),
    }
}
