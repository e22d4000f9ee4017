//! The compact binary: every building's four little-endian floats, then every building's four bytes.

use cellcity_core::price::TABLE_BYTES;

use super::City;

impl City {
    /// The tables, at exactly 20 bytes a building: x, z, height and radius of every building as
    /// little-endian `f32`, then usage, seed and the two spare bytes of every building.
    pub fn compact_binary(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.buildings.len() * TABLE_BYTES as usize);
        let floats = self.buildings.iter().flat_map(|b| [b.x, b.z, b.height_m, b.radius_m]);
        bytes.extend(floats.flat_map(f32::to_le_bytes));
        bytes.extend(self.buildings.iter().flat_map(|b| [b.usage, b.seed, b.spare[0], b.spare[1]]));
        bytes
    }
}

impl super::Building {
    /// The buildings of a compact binary, whose length the caller has checked.
    pub fn from_compact(binary: &[u8]) -> Vec<Self> {
        let (floats, bytes) = binary.split_at(binary.len() / TABLE_BYTES as usize * 16);
        let rows = floats.as_chunks::<16>().0.iter().zip(bytes.as_chunks::<4>().0);
        rows.map(|(&floats, &[usage, seed, first, second])| {
            let [x, z, height_m, radius_m] =
                bytemuck::cast::<_, [[u8; 4]; 4]>(floats).map(f32::from_le_bytes);
            Self { x, z, height_m, radius_m, usage, seed, spare: [first, second] }
        })
        .collect()
    }
}
