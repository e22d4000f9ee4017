//! What every format is read into: a row for each point, and its text under named columns.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::name::{Name, Trust};
use super::role::{ROLES, Role};
use crate::input::words::count;
use crate::input::{Error, MAX_COLUMNS, quoted};

/// Over nine hours at 60 frames a second.
pub const MAX_POINTS: usize = 2_000_000;
const MAX_CELLS: usize = 100_000_000;

/// Where a row is in its file. Each counts from 1, and 0 is none.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Line(u32),
    Pose(u32),
    Position { feature: u32, index: u32 },
}

#[derive(Debug)]
pub struct Row {
    pub place: Place,
    pub starts_line: bool,
    pub planes: Option<Box<[[f32; 4]; 6]>>,
}

#[derive(Debug, Default)]
pub struct Column {
    pub title: String,
    pub name: Option<Name>,
    /// Its cell in a row of units beside the header.
    pub unit_cell: String,
    /// The title of the column whose cells this is a part of.
    pub part_of: Option<String>,
    text: String,
    /// For each cell that is not blank, its row and where it ends in `text`.
    cells: Vec<(u32, u32)>,
}

impl Column {
    pub fn cell(&self, row: usize) -> &str {
        let at = match self.cells.get(row) {
            Some(&(own, _)) if own as usize == row => Ok(row),
            _ => self.cells.binary_search_by_key(&row, |&(own, _)| own as usize),
        };
        at.map_or("", |at| self.nth(at))
    }

    /// The cells that are not blank.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        (0..self.cells.len()).map(|at| self.nth(at))
    }

    fn nth(&self, at: usize) -> &str {
        let start = at.checked_sub(1).map_or(0, |before| self.cells[before].1);
        &self.text[start as usize..self.cells[at].1 as usize]
    }

    /// A second value for one row replaces the first.
    pub fn push(&mut self, row: usize, text: &str) {
        if self.cells.pop_if(|(own, _)| *own as usize == row).is_some() {
            self.text.truncate(self.cells.last().map_or(0, |&(_, end)| end as usize));
        }
        self.text += text;
        self.cells.push((row as u32, self.text.len() as u32));
    }
}

#[derive(Debug)]
pub struct Table {
    path: PathBuf,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// What parts a sheet's cells, which hints at its decimal mark.
    pub delimiter: u8,
    /// A versioned file of our own, whose units and axes are beyond doubt.
    pub is_versioned: bool,
    pub notes: Vec<String>,
    by_title: HashMap<String, usize>,
    by_role: [Option<usize>; ROLES.len()],
    cells: usize,
    line_ended: bool,
}

impl Table {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            columns: Vec::new(),
            rows: Vec::new(),
            delimiter: b',',
            is_versioned: false,
            notes: Vec::new(),
            by_title: HashMap::new(),
            by_role: Default::default(),
            cells: 0,
            line_ended: true,
        }
    }

    pub fn add_column(&mut self, title: &str, name: Option<Name>) -> usize {
        self.columns.push(Column { title: title.into(), name, ..Column::default() });
        self.columns.len() - 1
    }

    /// The column with this title, which is added if it is new.
    pub fn titled(&mut self, title: &str) -> Result<usize, String> {
        if let Some(&column) = self.by_title.get(title) {
            return Ok(column);
        }
        if self.columns.len() >= MAX_COLUMNS {
            return Err(format!("there are more names than the limit of {}", count(MAX_COLUMNS)));
        }
        self.by_title.insert(title.into(), self.columns.len());
        Ok(self.add_column(title, Name::of(title)))
    }

    /// The column for a role that the format itself defines, in the default unit unless it is time.
    pub fn defined(&mut self, role: Role, title: &str) -> usize {
        let column = self.by_role[role as usize].unwrap_or_else(|| {
            let unit = (role != Role::Time).then(|| role.quantity().default_unit());
            self.add_column(title, Some(Name::given(role, Trust::Format, unit)))
        });
        *self.by_role[role as usize].insert(column)
    }

    pub fn titles(&self) -> Vec<&str> {
        self.columns.iter().map(|column| &*column.title).collect()
    }

    pub fn defines(&self, role: Role) -> bool {
        self.by_role[role as usize].is_some()
    }

    pub fn add_row(&mut self, place: Place) -> Result<(), String> {
        if self.rows.len() == MAX_POINTS {
            return Err(format!(
                "the path has more than the limit of {} points",
                count(MAX_POINTS)
            ));
        }
        if self.cells > MAX_CELLS {
            return Err(format!("the file has more than the limit of {} values", count(MAX_CELLS)));
        }
        let starts_line = std::mem::take(&mut self.line_ended);
        self.rows.push(Row { place, starts_line, planes: None });
        Ok(())
    }

    /// Fills a cell of the last row.
    pub fn set(&mut self, column: usize, text: &str) {
        // Some loggers pad their cells with NULs.
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
        if !text.is_empty() {
            self.columns[column].push(self.rows.len() - 1, text);
            self.cells += 1;
        }
    }

    /// The camera jumps to the next row.
    pub fn end_line(&mut self) {
        self.line_ended = true;
    }

    /// Makes one column of `time` and `t` where each row has only one of them.
    pub fn merge_synonyms(&mut self) {
        let meaning = |column: &Column| {
            let name = column.name.as_ref().filter(|name| name.is_exact())?;
            let unit = name.unit.unwrap_or(name.role.quantity().default_unit());
            Some((name.role, unit, name.is_negated))
        };
        let mut firsts = Vec::new();
        for later in 0..self.columns.len() {
            let Some(meaning) = meaning(&self.columns[later]) else { continue };
            let Some(&(_, first)) = firsts.iter().find(|(known, _)| *known == meaning) else {
                firsts.push((meaning, later));
                continue;
            };
            let (one, other) = (&self.columns[first], &self.columns[later]);
            if other.cells.iter().all(|&(row, _)| one.cell(row as usize).is_empty()) {
                let mut both = Column::default();
                for row in 0..self.rows.len() {
                    let text = [one.cell(row), other.cell(row)].into_iter().find(|t| !t.is_empty());
                    text.into_iter().for_each(|text| both.push(row, text));
                }
                (self.columns[first].text, self.columns[first].cells) = (both.text, both.cells);
                self.columns[later].name = None;
            }
        }
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.path, cause)
    }

    pub fn error_at(&self, place: Place, cause: impl std::fmt::Display) -> Error {
        let error = self.error(cause);
        match place {
            Place::Line(line) => error.at_line(line.into()),
            Place::Pose(pose) => error.at(format_args!("pose {pose}")),
            Place::Position { feature: 0, index: 0 } => error,
            Place::Position { feature: 0, index } => error.at(format_args!("position {index}")),
            Place::Position { feature, index: 0 } => error.at(format_args!("feature {feature}")),
            Place::Position { feature, index } => {
                error.at(format_args!("feature {feature}: position {index}"))
            }
        }
    }

    /// `cause` goes on from the column's title and the quoted cell: "is not a number".
    pub fn cell_error(&self, row: usize, column: usize, cause: &str) -> Error {
        let column = &self.columns[column];
        let title: String = column.title.chars().take(60).collect();
        self.error_at(self.rows[row].place, format!("{title} {} {cause}", quoted(column.cell(row))))
    }
}
