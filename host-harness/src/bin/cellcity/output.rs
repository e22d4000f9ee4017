//! Printing: results to standard output, everything else to standard error. Nothing is coloured,
//! and no control character but a line feed or a tab gets through, whoever wrote the text.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
pub use cellcity_files::words::{plural, printable, size};
use comfy_table::{CellAlignment, Table, presets};

/// What stands in for a table of zeros.
pub const NEVER_NEAR: &str = "No table: the path never comes near the city.";

static STDOUT_HOLDS_A_FILE: AtomicBool = AtomicBool::new(false);

/// From now on results go to standard error, because standard output carries a file.
pub fn leave_stdout() {
    STDOUT_HOLDS_A_FILE.store(true, Ordering::Relaxed);
}

/// Prints one line. A reader that has gone, as `head` does, is no error, so a check's exit status survives it.
pub fn line(text: impl Display) -> anyhow::Result<()> {
    if STDOUT_HOLDS_A_FILE.load(Ordering::Relaxed) {
        note(text);
        return Ok(());
    }
    to_stdout(|stdout| writeln!(stdout, "{}", harmless(text)))
}

/// Writes to standard output as it is. A reader that has gone is no error.
pub fn to_stdout(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match fill(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a warning or a remark, beside the result.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{}", harmless(text));
}

fn harmless(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// JSON may hold DEL and the C1 controls raw. Escaping them keeps their value.
pub fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let mut escaped = String::new();
    for c in serde_json::to_string(value)?.chars() {
        match c.is_control() {
            true => escaped += &format!("\\u{:04x}", u32::from(c)),
            false => escaped.push(c),
        }
    }
    line(escaped)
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
    cellcity_files::words::count(value.into())
}

/// The line that says what a result was measured on.
pub fn city_heading(city: &cellcity::city::City) -> String {
    let buildings = plural(city.buildings().len(), "building");
    format!("{}: {buildings} in {}", printable(city.label()), plural(city.chunks().len(), "chunk"))
}

/// The two lines that say what a replay was measured on.
pub fn heading(city: &cellcity::city::City, trace: &cellcity::trace::Trace) -> anyhow::Result<()> {
    let poses = plural(trace.poses().len(), "pose");
    line(format_args!("{}\n{}: {poses}\n", city_heading(city), printable(trace.label())))
}
