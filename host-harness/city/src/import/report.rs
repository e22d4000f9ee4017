//! What an import made of its files.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::input::words::printable;

/// How many buildings an import kept, skipped and defaulted, and why. It prints as a few lines.
///
/// The reasons and notes are for people, and their wording may change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Report {
    /// The buildings of the city.
    pub kept: u64,
    /// Features, rows and objects that did not become buildings.
    pub skipped: u64,
    /// Kept buildings that have the default height.
    pub defaulted: u64,
    /// The skipped, by reason.
    pub skipped_because: BTreeMap<String, u64>,
    /// The defaulted, by reason.
    pub defaulted_because: BTreeMap<String, u64>,
    /// The other kept buildings, by the source of their height.
    pub heights_from: BTreeMap<String, u64>,
    /// The kept buildings, by usage.
    pub usages: BTreeMap<String, u64>,
    /// What else was decided on the way.
    pub notes: Vec<String>,
    /// The warnings that were stored with a city folder. Reading other files gives none, since a file
    /// that leaves a result open is refused.
    pub warnings: Vec<String>,
}

impl Report {
    pub(super) fn skip(&mut self, reason: &str, count: u64) {
        self.skipped += count;
        tally(&mut self.skipped_because, reason, count);
    }

    pub(super) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

pub(super) fn tally(counts: &mut BTreeMap<String, u64>, key: &str, count: u64) {
    match counts.get_mut(key) {
        Some(total) => *total += count,
        None => counts.extend((count > 0).then(|| (key.to_owned(), count))),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kept, skipped, defaulted, .. } = self;
        write!(f, "kept {kept}, skipped {skipped}, defaulted {defaulted}")?;
        let mut line =
            |heading: &str, text: &str| write!(f, "\n  {heading:<11}{}", printable(text));
        for (heading, counts) in
            [("skipped", &self.skipped_because), ("defaulted", &self.defaulted_because)]
        {
            counts.iter().try_for_each(|(why, count)| line(heading, &format!("{count}: {why}")))?;
        }
        for (heading, counts, link) in
            [("heights", &self.heights_from, " from "), ("usage", &self.usages, " ")]
        {
            let mut counts = Vec::from_iter(counts);
            counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            let counts = Vec::from_iter(counts.iter().map(|(what, n)| format!("{n}{link}{what}")));
            if !counts.is_empty() {
                line(heading, &counts.join(", "))?;
            }
        }
        self.notes.iter().try_for_each(|note| line("note", note))?;
        self.warnings.iter().try_for_each(|text| write!(f, "\nwarning: {}", printable(text)))
    }
}
