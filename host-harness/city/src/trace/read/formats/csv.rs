//! Paths in CSV, or in columns parted by spaces: a pose a row.

use std::path::Path;

use crate::input::words::plural;
use crate::input::{Error, Header, Sheet};
use crate::trace::read::columns::layout::position_columns;
use crate::trace::read::columns::name::{Name, unit_in};
use crate::trace::read::columns::overrides::Overrides;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::table::{Place, Table};
use crate::trace::read::columns::{cell, compound};

/// The most unknown words that a position's name may have.
const MAX_UNKNOWN_WORDS: usize = 3;

pub fn read(path: &Path, text: &str, overrides: Overrides<'_>) -> Result<Table, Error> {
    let error = match open(path, text, overrides) {
        Ok(sheet) => return rows(path, sheet, overrides, false),
        Err(error) if ends_in_spaced_numbers(text) => error,
        Err(error) => return Err(error),
    };
    let tabbed = with_tabs(text);
    rows(path, open(path, &tabbed, overrides).map_err(|_| error)?, overrides, true)
}

/// A title above the header may speak of latitude and longitude too, so plain names go first.
fn open<'a>(path: &Path, text: &'a str, overrides: Overrides<'_>) -> Result<Sheet<'a>, Error> {
    let find = |is_header: &dyn Fn(&Header) -> bool| {
        Sheet::new(path, text.as_bytes(), &position_columns(), is_header)
    };
    let has_plain_names = |header: &Header| position(header, overrides, 0).is_some();
    let has_wordy_names =
        |header: &Header| position(header, overrides, MAX_UNKNOWN_WORDS).is_some();
    let has_compound_name = |header: &Header| {
        header.names().len() > 1 && header.names().iter().any(|title| compound::is_named(title))
    };

    let mut best = find(&has_plain_names);
    for is_header in [&has_wordy_names as &dyn Fn(&Header) -> bool, &has_compound_name] {
        match &best {
            Err(_) => best = find(is_header),
            // Cells such as `X1` and `14:30:00Z` can pass for names, but their row has a header above it.
            Ok(row) if is_mostly_values(row.header()) => {
                if let Ok(above) = find(is_header)
                    && above.header_line() < row.header_line()
                {
                    best = Ok(above);
                }
            }
            Ok(_) => break,
        }
    }
    best
}

fn is_mostly_values(line: &Header) -> bool {
    let is_value = |text: &&String| text.starts_with(|c| matches!(c, '0'..='9' | '-' | '+'));
    let cells = || line.names().iter().filter(|text| !text.is_empty());
    2 * cells().filter(is_value).count() >= cells().count()
}

fn position(header: &Header, overrides: Overrides<'_>, unknown: usize) -> Option<(usize, Role)> {
    let titles: Vec<&str> = header.names().iter().map(String::as_str).collect();
    overrides.position(&titles, unknown)
}

fn ends_in_spaced_numbers(text: &str) -> bool {
    let last = text.trim_end().rsplit(['\r', '\n']).next().unwrap_or_default();
    last.split(' ').filter(|word| word.parse::<f64>().is_ok()).nth(1).is_some()
}

/// Parts cells at each run of spaces. The `#` or `%` that makes a header a comment is dropped.
fn with_tabs(text: &str) -> String {
    let mut tabbed = String::with_capacity(text.len());
    for line in text.split_inclusive(['\r', '\n']) {
        for (index, word) in line.trim_start_matches(['#', '%']).split_whitespace().enumerate() {
            tabbed.extend([if index > 0 { "\t" } else { "" }, word]);
        }
        tabbed.extend(line.matches(['\r', '\n']));
    }
    tabbed
}

fn rows(
    path: &Path,
    mut sheet: Sheet<'_>,
    overrides: Overrides<'_>,
    is_spaced: bool,
) -> Result<Table, Error> {
    let header = sheet.header().clone();
    let titles = header.names();
    let position =
        position(&header, overrides, 0).or_else(|| position(&header, overrides, MAX_UNKNOWN_WORDS));
    let is_unit_row = |cells: &Vec<String>| {
        position.is_some_and(|(column, role)| {
            let text = cells.get(column).map_or("", String::as_str);
            !text.contains(|c: char| c.is_ascii_digit()) && unit_in(text, role).is_some()
        })
    };

    let mut table = Table::new(path);
    table.delimiter = sheet.delimiter();
    // Columns that are chosen by number need no header, and then the first line is a point.
    if position.is_some_and(|(column, role)| cell::number(&titles[column], role).is_some()) {
        let place = Place::Line(sheet.header_line() as u32);
        table.add_row(place).map_err(|cause| table.error(cause))?;
        for (column, text) in titles.iter().enumerate() {
            table.add_column(&(column + 1).to_string(), None);
            table.set(column, text);
        }
    } else {
        for title in titles {
            table.add_column(title, Name::of(title));
        }
    }
    let mut units = Some(sheet.above_header().names().to_vec()).filter(is_unit_row);
    while let Some(row) = sheet.next_row()? {
        let cells = || (0..row.cell_count().min(titles.len())).map(|column| row.text(column));
        if table.rows.is_empty() && units.is_none() {
            units = Some(cells().map(String::from).collect()).filter(is_unit_row);
            if units.is_some() {
                continue;
            }
        }
        // Spaces cannot show which cell is missing, or that two words are one title.
        if is_spaced && row.cell_count() != titles.len() {
            return Err(row.error(format!(
                "spaces part it into {}, but the header into {}; part them with commas",
                plural(row.cell_count(), "cell"),
                titles.len()
            )));
        }
        // A logger that starts again writes its header again.
        if position.is_some_and(|(column, _)| table.columns[column].name.is_some())
            && cells().eq(titles.iter().map(String::as_str))
        {
            table.end_line();
            continue;
        }
        table.add_row(Place::Line(row.line() as u32)).map_err(|cause| row.error(cause))?;
        cells().enumerate().for_each(|(column, text)| table.set(column, &text));
    }
    for (column, unit) in table.columns.iter_mut().zip(units.unwrap_or_default()) {
        column.unit_cell = unit;
    }
    Ok(table)
}
