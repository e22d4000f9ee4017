//! Figures as text, which the terminal and the pages share.

/// Rows of text under named columns. The columns and the wording may change in any release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// Each column's name, and its meaning unless that is plain.
    pub columns: Vec<(String, &'static str)>,
    /// A cell for each column.
    pub rows: Vec<Vec<String>>,
    /// A sentence that says so, if rows were left out.
    pub omission: Option<String>,
}

impl Table {
    /// A table whose columns need no explaining.
    pub fn new(
        names: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self::explained(names.into_iter().map(|name| (name, "")), rows)
    }

    /// A table with a meaning for each column, which is empty where the name is plain.
    pub fn explained(
        columns: impl IntoIterator<Item = (impl Into<String>, &'static str)>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let columns = columns.into_iter().map(|(name, meaning)| (name.into(), meaning)).collect();
        Self { columns, rows: rows.into_iter().collect(), omission: None }
    }

    /// The columns' names.
    pub fn header(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    /// The names that need explaining, with their meanings.
    pub fn terms(&self) -> impl Iterator<Item = (&str, &str)> {
        self.columns.iter().filter(|(_, meaning)| !meaning.is_empty()).map(|(n, m)| (&**n, *m))
    }
}
