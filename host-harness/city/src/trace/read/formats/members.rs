//! JSON objects as rows of a table, which poses and GeoJSON's properties share.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::trace::read::columns::name::has_word;
use crate::trace::read::columns::role::VECTORS;
use crate::trace::read::columns::table::Table;

/// Deeper members are not columns.
const MAX_TITLE_PARTS: usize = 4;

pub type Members<'a> = BTreeMap<String, &'a RawValue>;

/// Reads a part of the file. The line and column in an error would be those within the part.
pub fn parse<'a, T: Deserialize<'a>>(part: &'a RawValue) -> Result<T, String> {
    serde_json::from_str(part.get()).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        cause.chars().take(200).collect()
    })
}

/// Fills a cell of the last row. An object's members become columns such as `gimbal.pitch`, and a
/// vector's numbers columns such as `translation.x`.
pub fn set_member(table: &mut Table, title: &str, value: &RawValue) -> Result<(), String> {
    if value.get().starts_with('{')
        && title.len() < 100
        && title.split('.').count() < MAX_TITLE_PARTS
    {
        let members: Members<'_> = parse(value)?;
        return members
            .iter()
            .try_for_each(|(name, v)| set_member(table, &format!("{title}.{name}"), v));
    }
    if value.get().starts_with('[')
        && has_word(title, VECTORS)
        && let Ok(numbers) = parse::<Vec<f64>>(value)
        && (3..=4).contains(&numbers.len())
    {
        for (axis, number) in ["x", "y", "z", "w"].into_iter().zip(numbers) {
            let column = table.titled(&format!("{title}.{axis}"))?;
            table.set(column, &format!("{number:?}"));
        }
        return Ok(());
    }
    let column = table.titled(title)?;
    set_cell(table, column, value)
}

pub fn set_cell(table: &mut Table, column: usize, value: &RawValue) -> Result<(), String> {
    match value.get() {
        "null" => {}
        text if text.starts_with('"') => table.set(column, &parse::<String>(value)?),
        text => table.set(column, text),
    }
    Ok(())
}
