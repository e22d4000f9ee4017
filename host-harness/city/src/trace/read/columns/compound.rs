//! A whole position in one cell: `48.1,11.5`, `48.1 11.5` or `POINT Z (11.5 48.1 500)`.

use super::cell;
use super::name::{Name, Trust, has_only_words, has_word};
use super::overrides::Overrides;
use super::role::{Role, WHOLE_POSITION};
use super::table::{Column, Table};

pub fn is_named(title: &str) -> bool {
    let is_half = has_word(title, "lat latitude") != has_word(title, "lon lng long longitude");
    has_only_words(title, WHOLE_POSITION) && !is_half
}

/// Where a table has no other position, adds a column such as `Position[0]` for each number.
pub fn split(table: &mut Table, overrides: Overrides<'_>) {
    if table.defines(Role::Latitude) || overrides.position(&table.titles(), usize::MAX).is_some() {
        return;
    }
    let known =
        |column: &'_ Column| column.cells().find(|text| !cell::is_unknown(text)).map(String::from);
    let mut named = table.columns.iter().filter(|column| is_named(&column.title));
    let Some((whole, first)) = named.find_map(|column| {
        Some((column, known(column).filter(|text| (2..=3).contains(&numbers(text).count()))?))
    }) else {
        return;
    };
    // Well-known text puts east first, and so do lists in JSON. People put north first.
    let is_wkt = first.to_ascii_uppercase().contains("POINT");
    let mut roles = [Role::Latitude, Role::Longitude, Role::Elevation];
    if is_wkt || first.starts_with('[') {
        roles.swap(0, 1);
    }
    let part = |(index, role)| {
        let mut column = Column::default();
        column.title = format!("{}[{index}]", whole.title);
        column.name =
            Some(Name::given(role, if is_wkt { Trust::Format } else { Trust::Words }, None));
        column.part_of = Some(whole.title.clone());
        for row in 0..table.rows.len() {
            let text = whole.cell(row);
            // A cell that does not part is kept whole, for the error to quote.
            let own = if (2..=3).contains(&numbers(text).count()) {
                numbers(text).nth(index)
            } else {
                Some(text)
            };
            own.filter(|text| !text.is_empty()).inspect(|text| column.push(row, text));
        }
        column
    };
    let parts: Vec<Column> = roles.into_iter().enumerate().map(part).collect();
    let whole = whole.title.clone();
    table.columns.iter_mut().filter(|column| column.title == whole).for_each(|c| c.name = None);
    table.columns.extend(parts);
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let inner = text.split_once(['(', '[']).map_or(text, |(_, rest)| rest);
    inner.split([' ', ',', ';', ')', ']']).map(str::trim).filter(|part| !part.is_empty())
}
