//! What a city holds and a `table` carries.

/// One row of a chunk's table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Building {
    /// Metres east.
    pub x: f32,
    /// Metres south.
    pub z: f32,
    /// From its ground to its roof.
    pub height_m: f32,
    /// From its position to its farthest corner.
    pub radius_m: f32,
    /// 0 commercial, 1 office, 2 residential, 3 public, anything else unknown.
    pub usage: u8,
    /// Varies its lighting.
    pub seed: u8,
    /// Stored, and otherwise unused.
    pub spare: [u8; 2],
}
