//! Printing: results to standard output, everything else to standard error. Nothing is coloured.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::Context;
use comfy_table::{CellAlignment, Table, presets};

/// What stands in for a table of zeros.
pub const NEVER_NEAR: &str = "No table: the path never comes near the city.";

/// Prints one line. A reader that has gone, as `head` does, is no error, so a check's exit status survives it.
pub fn line(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a warning or a remark, beside the result.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Prints aligned columns. Numbers go right, and words left.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> anyhow::Result<()> {
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let is_text = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .any(|cell| cell.starts_with(|c: char| !c.is_ascii_digit() && c != '-'))
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(&rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if is_text(index) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    line(table.trim_fmt())
}

/// 1234567 as "1,234,567".
pub fn count(value: impl Into<u64>) -> String {
    indicatif::HumanCount(value.into()).to_string()
}

/// "64 KiB" where that is exact, or else "1,000 bytes".
pub fn size(bytes: impl Into<u64>) -> String {
    match bytes.into() {
        bytes if bytes > 0 && bytes % 1024 == 0 => format!("{} KiB", count(bytes / 1024)),
        bytes => format!("{} bytes", count(bytes)),
    }
}

/// The line that says what a result was measured on.
pub fn city_heading(city: &cellcity::city::City) -> String {
    let (buildings, chunks) = (city.buildings().len() as u64, city.chunks().len() as u64);
    format!(
        "{}: {} buildings in {} chunks",
        printable(city.label()),
        count(buildings),
        count(chunks)
    )
}

/// The two lines that say what a replay was measured on.
pub fn heading(city: &cellcity::city::City, trace: &cellcity::trace::Trace) -> anyhow::Result<()> {
    line(format_args!(
        "{}\n{}: {} poses\n",
        city_heading(city),
        printable(trace.label()),
        count(trace.poses().len() as u64)
    ))
}

/// Text from a user's file, without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
