//! A table with a row for each worker.

use maud::{Markup, html};

use super::shell::{colour, key, table, terms};
use crate::plan::Table;

pub fn worker_key(id: u32) -> Markup {
    key(&colour(id), id)
}

/// The figures, with their terms explained. `workers` has each row's id, and a bar to end it with.
pub fn workers_table(
    figures: &Table,
    workers: impl Iterator<Item = (u32, Option<Markup>)>,
) -> Markup {
    let rows = figures.rows.iter().zip(workers).map(|(cells, (id, bar))| {
        let cells = cells[1..].iter().map(|cell| html! { (cell) });
        [worker_key(id)].into_iter().chain(cells).chain(bar)
    });
    html! {
        (table(figures.header(), rows))
        @if let Some(omission) = &figures.omission { p { (omission) } }
        (terms(figures.terms()))
    }
}
