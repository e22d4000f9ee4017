//! A log as CSV.

use std::io::BufRead;
use std::path::Path;

use super::builder::Builder;
use super::options::ReadOptions;
use crate::input::{Error, Header, Row, Sheet, quoted};

pub fn read(
    path: &Path,
    source: impl BufRead,
    options: &ReadOptions,
    log: &mut Builder,
) -> Result<(), Error> {
    let key_name = options.key_column.as_deref().unwrap_or("key");
    let size_name = options.size_column.as_deref().unwrap_or("size");
    let expected = format!(
        "the columns {} and {} (--key-column and --size-column name others)",
        quoted(key_name),
        quoted(size_name)
    );
    let is_header =
        |header: &Header| [key_name, size_name].iter().all(|name| header.find(&[name]).is_some());
    let mut sheet = Sheet::new(path, source, &expected, is_header)?;

    let column = |name| column(sheet.header(), name).map_err(|cause| Error::new(path, cause));
    let (key_column, size_column) = (column(key_name)?, column(size_name)?);
    if key_column == size_column {
        let cause = format!("the column {} cannot hold both keys and sizes", quoted(key_name));
        return Err(Error::new(path, cause));
    }
    let size_heading = sheet.header().names()[size_column].clone();

    let mut sum = 0;
    while log.wants_more()
        && let Some(row) = sheet.next_row()?
    {
        // Firmware prints the header again when it restarts.
        if row.bytes(size_column).trim_ascii() != size_heading.as_bytes() {
            let (key, len) = (key(row, key_column)?, size(row, size_column)?);
            if log.request_count() > 1 && u64::from(len) == sum && is_total(key) {
                return Err(row.cell_error(key_column, "sums the rows above it; remove this row"));
            }
            sum += u64::from(len);
            log.push(key, len).map_err(|cause| row.error(cause))?;
        }
    }
    Ok(())
}

/// The one column that is spelled so, or failing that, so but for case and spacing.
fn column(header: &Header, name: &str) -> Result<usize, String> {
    let names = header.names();
    let found = names.iter().position(|own| own == name).or_else(|| header.find(&[name]));
    found
        .filter(|&found| names.iter().filter(|&own| *own == names[found]).count() == 1)
        .ok_or_else(|| format!("has more than one column named {}", quoted(name)))
}

/// Bytes, since decoding would make one key of all that are not UTF-8. A space may be a glyph's key.
fn key(row: Row<'_>, column: usize) -> Result<&[u8], Error> {
    let cell = row.bytes(column);
    match cell.trim_ascii() {
        _ if cell.is_empty() => Err(row.cell_error(column, "is empty")),
        [] => Ok(cell),
        trimmed => Ok(trimmed),
    }
}

fn is_total(key: &[u8]) -> bool {
    ["total", "grand total", "sum"].iter().any(|word| key.eq_ignore_ascii_case(word.as_bytes()))
}

fn size(row: Row<'_>, column: usize) -> Result<u32, Error> {
    let cell = row.text(column);
    if let Ok(len) = cell.parse() {
        return Ok(len);
    }
    // Nobody writes bytes to three decimal places.
    let has_separator = cell
        .rsplit_once(['.', ','])
        .is_some_and(|(_, tail)| tail.len() == 3 && tail.bytes().all(|byte| byte.is_ascii_digit()));
    let cause = match row.number(column)? {
        None => "is empty",
        _ if has_separator => "may have a thousands separator; save sizes as plain whole numbers",
        Some(len) if len < 0.0 => "is negative",
        Some(len) if len.fract() != 0.0 => "is not a whole number of bytes",
        Some(len) if len > f64::from(u32::MAX) => "is not under the limit of 4 GiB",
        Some(len) => return Ok(len as u32),
    };
    Err(row.cell_error(column, cause))
}
