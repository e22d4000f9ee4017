//! JSON objects as rows of a table, which poses and GeoJSON's properties share.

use serde_json::Value;

use crate::input::json::as_text;
use crate::trace::read::columns::name::has_word;
use crate::trace::read::columns::role::VECTORS;
use crate::trace::read::columns::table::Table;

/// Deeper members are not columns.
const MAX_TITLE_PARTS: usize = 4;

/// Fills a cell of the last row. An object's members become columns such as `gimbal.pitch`, and a
/// vector's numbers columns such as `translation.x`.
pub fn set_member(table: &mut Table, title: &str, value: &Value) -> Result<(), String> {
    let mut set_part =
        |(name, part): (&str, _)| set_member(table, &format!("{title}.{name}"), part);
    match value {
        Value::Object(members)
            if title.len() < 100 && title.split('.').count() < MAX_TITLE_PARTS =>
        {
            members.iter().try_for_each(|(name, part)| set_part((name, part)))
        }
        Value::Array(numbers)
            if (3..=4).contains(&numbers.len())
                && numbers.iter().all(Value::is_number)
                && has_word(title, VECTORS) =>
        {
            ["x", "y", "z", "w"].into_iter().zip(numbers).try_for_each(set_part)
        }
        _ => table.titled(title).map(|column| set_cell(table, column, value)),
    }
}

pub fn set_cell(table: &mut Table, column: usize, value: &Value) {
    if !value.is_null() {
        table.set(column, &as_text(value));
    }
}
