//! The grid of cells.

use serde::{Deserialize, Serialize};

/// The square of cells that cuts a city into chunks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grid {
    /// From the origin to each side of the square.
    pub half_extent_m: f64,
    /// The side of a cell. The last row and column also take the remainder.
    pub chunk_size_m: f64,
}

impl Grid {
    /// The original's cell size.
    pub const DEFAULT_CHUNK_SIZE_M: f64 = 128.0;

    /// The x cell and z cell of a position, if it is inside the square.
    pub(super) fn cell(&self, position: [f64; 2]) -> Option<[u64; 2]> {
        let Self { half_extent_m, chunk_size_m } = *self;
        let last = ((2.0 * half_extent_m / chunk_size_m) as u64).saturating_sub(1);
        position
            .iter()
            .all(|metres| metres.abs() <= half_extent_m)
            .then(|| position.map(|m| (((m + half_extent_m) / chunk_size_m) as u64).min(last)))
    }

    pub(super) fn centre(&self, cell: [u64; 2]) -> [f64; 2] {
        cell.map(|index| (index as f64 + 0.5) * self.chunk_size_m - self.half_extent_m)
    }
}
