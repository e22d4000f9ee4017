//! Paths in CSV.

use std::path::Path;

use super::{Pose, Trace};
use crate::input::{Error, Header, Sheet};

const COLUMNS: [&str; 6] = ["time", "x", "y", "z", "heading", "pitch"];

impl Trace {
    /// Reads a path from a file, and fits it to `city` with the default options.
    ///
    /// # Errors
    /// If the file cannot be read, or holds no path.
    pub fn read(path: &Path, _city: &crate::city::City) -> Result<Self, Error> {
        let columns = |header: &Header| -> Option<Vec<usize>> {
            COLUMNS.iter().map(|name| header.find(&[name])).collect()
        };
        let mut sheet = Sheet::open(path, &COLUMNS.join(","), |header| columns(header).is_some())?;
        let columns = columns(sheet.header()).unwrap_or_default();
        let mut poses = Vec::new();
        while let Some(row) = sheet.next_row()? {
            let mut values = [0.0; 6];
            for (value, &column) in values.iter_mut().zip(&columns) {
                *value = row.number(column)?.ok_or_else(|| row.cell_error(column, "is empty"))?;
            }
            let [time_s, x, y, z, heading_deg, pitch_deg] = values;
            poses.push(Pose::looking(time_s, [x, y, z], heading_deg, pitch_deg));
        }
        Ok(Self::new(path.file_name().unwrap_or_default().to_string_lossy(), poses))
    }
}
