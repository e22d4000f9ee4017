//! The forms that a plan takes for a reader, in the terminal and the page alike.

use std::cmp::Reverse;

pub use crate::input::Table;
use crate::input::words::{count, plural};

/// A table lists no more workers than this. The JSON has them all.
const MAX_ROWS: usize = 16;

/// The words that a reader needs before any table.
pub const INTRODUCTION: &str = "Each worker lights its share of the city's chunks, or squares. In \
    its arena, a memory of fixed capacity, it keeps their metadata, and caches their tables (a row \
    for each building) and their detail (a byte for each window).";

/// What a plan comes to. The wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// One sentence: how much is enough, or whether the capacity is.
    pub answer: String,
    /// Why, and what the answer holds for.
    pub cause: String,
    /// Whether the capacity is enough, if one was asked about.
    pub is_enough: Option<bool>,
}

/// A table of some of the `workers`, which says so if it leaves any out.
pub(super) fn workers_table(
    columns: &[(&str, &'static str)],
    rows: Vec<Vec<String>>,
    workers: usize,
) -> Table {
    let mut table = Table::explained(columns.iter().copied(), rows);
    table.omission = (table.rows.len() < workers).then(|| {
        let (shown, all) = (table.rows.len(), count(workers));
        format!("These are the {shown} neediest of {all} workers; the JSON of cellcity plan has them all.")
    });
    table
}

/// The workers that a table has room for, in their own order.
pub(super) fn neediest<T>(workers: &[T], bytes: impl Fn(&T) -> u64) -> Vec<&T> {
    let mut indices: Vec<usize> = (0..workers.len()).collect();
    indices.sort_by_key(|&index| Reverse(bytes(&workers[index])));
    indices.truncate(MAX_ROWS);
    indices.sort_unstable();
    indices.into_iter().map(|index| &workers[index]).collect()
}

/// The workers that a sentence is about, who may be only some of the city's.
pub(super) struct Scope {
    ids: Vec<u32>,
    worker_count: u32,
}

impl Scope {
    pub fn new(ids: impl Iterator<Item = u32>, worker_count: u32) -> Self {
        Self { ids: ids.collect(), worker_count }
    }

    /// Follows "192 KiB for".
    pub fn each(&self) -> String {
        let unchecked = match (self.worker_count as usize).saturating_sub(self.ids.len()) {
            0 => String::new(),
            1 => " (the other worker was not checked)".into(),
            others => format!(" (the other {} workers were not checked)", count(others)),
        };
        let each = if self.ids.len() > 1 { "each of " } else { "" };
        format!("{each}{}{unchecked}", self.name())
    }

    /// Follows "RAM for".
    pub fn together(&self) -> String {
        format!("{}{}", self.name(), if self.ids.len() > 1 { " together" } else { "" })
    }

    pub fn name(&self) -> String {
        match (&self.ids[..], self.ids.len() == self.worker_count as usize) {
            ([_], true) => "the one worker".into(),
            ([id], false) => format!("worker {id} alone"),
            (ids, true) => format!("the {}", plural(ids.len(), "worker")),
            (ids, false) => plural(ids.len(), "worker"),
        }
    }
}
