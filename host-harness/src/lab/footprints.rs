//! Outlines for the renderer. Only the page that is written beside this file reads it.

use crate::city::City;

/// Little-endian words. For each building: its ground's y, its count of rings, and for each ring
/// its count of points and then their x and z. Counts are `u32`, and the rest `f32`.
pub(super) fn encode(city: &City) -> Vec<u8> {
    let mut bytes = Vec::new();
    for footprint in (0..city.buildings().len()).map(|index| city.footprint(index)) {
        bytes.extend(footprint.ground_m().unwrap_or(0.0).to_le_bytes());
        bytes.extend((footprint.rings().len() as u32).to_le_bytes());
        for ring in footprint.rings() {
            bytes.extend((ring.len() as u32).to_le_bytes());
            bytes.extend(ring.as_flattened().iter().flat_map(|metres| metres.to_le_bytes()));
        }
    }
    bytes
}
