//! A log as CSV with a header.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::builder::Builder;
use super::options::{ReadOptions, to_bytes, unit_bytes};
use super::printed::Printed;
use crate::input::{Error, Header, Row, Setting, Sheet, quoted};

/// Units that a header may name, and that say too little.
const VAGUE_UNITS: [&str; 9] =
    ["k", "kb", "kbytes", "kilobytes", "m", "mb", "blocks", "pages", "words"];

pub fn read(
    path: &Path,
    source: impl BufRead,
    options: &ReadOptions,
    log: &mut Builder,
) -> Result<(), Error> {
    let key_name = options.key_column.as_deref().unwrap_or("key");
    let size_name =
        options.value_bytes.is_none().then(|| options.size_column.as_deref().unwrap_or("size"));
    let [key_flag, size_flag, value_flag, pattern_flag] =
        ["key_column", "size_column", "value_bytes", "pattern"].map(Setting::named);
    let expected = format!(
        "{} ({key_flag} and {size_flag} take other names or numbers, {value_flag} serves a log of keys \
         alone, and {pattern_flag} reads any other lines)",
        [Some(key_name), size_name]
            .into_iter()
            .flatten()
            .map(quoted)
            .collect::<Vec<_>>()
            .join(" and ")
    );
    let is_header = |header: &Header| {
        header.find(&[key_name]).is_some()
            && size_name.is_none_or(|name| size_column(header, name).is_some())
    };
    let mut sheet = Sheet::new(path, BufReader::new(Printed::new(source)), &expected, is_header)?;

    let header = sheet.header().clone();
    let key_column =
        only(&header, named_column(&header, key_name)).map_err(|cause| Error::new(path, cause))?;
    let sizes = size_name.map(|name| Sizes::of(&header, name, key_column, options));
    let sizes = sizes.transpose().map_err(|cause| Error::new(path, cause))?;

    let mut sum = 0;
    while log.wants_more()
        && let Some(row) = sheet.next_row()?
    {
        // Firmware prints the header again when it restarts.
        let column = sizes.map_or(key_column, |sizes| sizes.column);
        if row.bytes(column).trim_ascii() == header.names()[column].as_bytes() {
            log.restart().map_err(|cause| row.error(cause))?;
            continue;
        }
        let Some(len) = sizes.map_or(Ok(options.value_bytes), |sizes| sizes.read(row))? else {
            log.skip(row.line(), row.bytes(0));
            continue;
        };
        let key = key(row, key_column)?;
        if log.log.request_count() > 1 && u64::from(len) == sum && is_total(key) {
            return Err(row.cell_error(key_column, "sums the rows above it; remove this row"));
        }
        sum += u64::from(len);
        log.request(key, len).map_err(|cause| row.error(cause))?;
    }
    Ok(())
}

/// The column that is spelled so, or failing that, so but for case and spacing.
fn named_column(header: &Header, name: &str) -> Option<usize> {
    header.names().iter().position(|own| own == name).or_else(|| header.find(&[name]))
}

/// Likewise, or with a unit after the name.
fn size_column(header: &Header, name: &str) -> Option<usize> {
    let has_unit =
        |own: &String| split_unit(own).is_some_and(|(stem, _)| stem.eq_ignore_ascii_case(name));
    named_column(header, name).or_else(|| header.names().iter().position(has_unit))
}

fn only(header: &Header, column: Option<usize>) -> Result<usize, String> {
    let (names, column) = (header.names(), column.expect("the header was found by its columns"));
    match names.iter().filter(|&own| *own == names[column]).count() {
        1 => Ok(column),
        _ => Err(format!("has more than one column named {}", quoted(&names[column]))),
    }
}

/// Parts a heading such as `size (KiB)`, `size_kb` or `size in sectors`.
fn split_unit(heading: &str) -> Option<(&str, &str)> {
    let is_joint = |letter: char| !letter.is_alphanumeric();
    let (stem, unit) = heading.trim_end_matches(is_joint).rsplit_once(is_joint)?;
    let is_bracketed = heading.ends_with([')', ']']);
    let is_unit = unit_bytes(unit).is_some() || VAGUE_UNITS.contains(&&*unit.to_lowercase());
    (is_unit || is_bracketed)
        .then(|| (stem.trim_end_matches(is_joint).trim_end_matches(" in"), unit))
}

#[derive(Clone, Copy)]
struct Sizes {
    column: usize,
    unit_bytes: u32,
}

impl Sizes {
    fn of(
        header: &Header,
        name: &str,
        key_column: usize,
        options: &ReadOptions,
    ) -> Result<Self, String> {
        let column = only(header, size_column(header, name))?;
        let heading = &header.names()[column];
        if column == key_column {
            return Err(format!("the column {} cannot hold both keys and sizes", quoted(heading)));
        }
        let stated = match split_unit(heading) {
            Some((_, unit)) => unit_bytes(unit),
            None if VAGUE_UNITS[1..].contains(&&*heading.to_lowercase()) => None,
            None => Some(unit_bytes(heading).unwrap_or(1)),
        };
        let unit_bytes = options.size_unit.or(stated).ok_or_else(|| {
            let example = Setting::named("size_unit").to(1024);
            format!("say how many bytes the unit of {} has, as in {example}", quoted(heading))
        })?;
        Ok(Self { column, unit_bytes })
    }

    /// `None` for a row that is some other message, or was cut short.
    fn read(self, row: Row<'_>) -> Result<Option<u32>, Error> {
        let cell = row.text(self.column);
        if cell == "-" {
            return Ok(Some(0));
        }
        if !cell.starts_with(|first: char| first.is_ascii_digit() || "+-\u{2212}.".contains(first))
        {
            return Ok(None);
        }
        // Nobody writes bytes to three decimal places.
        let has_separator = (cell.rsplit_once(['.', ','])).is_some_and(|(_, tail)| {
            tail.len() == 3 && tail.bytes().all(|byte| byte.is_ascii_digit())
        });
        let bytes = match cell.parse::<u32>() {
            Ok(size) => to_bytes(size.into(), self.unit_bytes),
            Err(_) if has_separator && self.unit_bytes == 1 => {
                Err("may have a thousands separator; save sizes as plain whole numbers")
            }
            Err(_) => to_bytes(row.number(self.column)?.unwrap_or_default(), self.unit_bytes),
        };
        bytes.map(Some).map_err(|cause| row.cell_error(self.column, cause))
    }
}

/// Bytes, since decoding would make one key of all that are not UTF-8. A space may be a glyph's key.
fn key(row: Row<'_>, column: usize) -> Result<&[u8], Error> {
    let cell = row.bytes(column);
    let holds = |part: &[u8]| cell.windows(part.len()).any(|text| text == part);
    let holds_rows = holds(b"\n")
        && cell.split(|&byte| byte == b'\n').any(|line| {
            line.contains(&b',') && line.trim_ascii_end().last().is_some_and(u8::is_ascii_digit)
        });
    match cell.trim_ascii() {
        _ if cell.is_empty() => Err(row.cell_error(column, "is empty")),
        _ if holds_rows => Err(
            row.cell_error(column, format!("holds rows, so a quote is unpaired; {}", by_pattern()))
        ),
        // As in "I (310) cache: 65", which would be a new key at each time.
        _ if holds(b": ") && row.cell_count() == 2 => Err(row.cell_error(
            column,
            format!("looks like a message, or a key after a prefix; {}", by_pattern()),
        )),
        [] => Ok(cell),
        trimmed => Ok(trimmed),
    }
}

/// Advice for a log whose lines hold more than their keys and sizes.
pub fn by_pattern() -> String {
    let example = Setting::named("pattern").to(r"(?<key>\w+),(?<size>\d+)\W*(0m)?$");
    format!("say where the key and the size are, as in {example}")
}

fn is_total(key: &[u8]) -> bool {
    ["total", "grand total", "sum"].iter().any(|word| key.eq_ignore_ascii_case(word.as_bytes()))
}
