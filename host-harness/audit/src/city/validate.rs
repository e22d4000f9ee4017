//! What makes a city one that every worker accepts.

use cellcity_core::Chunk;

use super::Building;

/// Why some tables, or a setting, make no city.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidCity(pub(super) String);

pub(super) fn positive(name: &str, metres: f64) -> Result<(), InvalidCity> {
    if metres.is_finite() && metres > 0.0 {
        Ok(())
    } else {
        Err(InvalidCity(format!("the {name} must be a positive number of metres, not {metres}")))
    }
}

pub(super) fn floor_height(metres: f64) -> Result<(), InvalidCity> {
    positive("floor height", metres)
}

pub(super) fn tables(chunks: &[Chunk], buildings: &[Building]) -> Result<(), InvalidCity> {
    for (id, chunk) in chunks.iter().enumerate() {
        if let Some(fault) = chunk_fault(chunk, buildings.len()) {
            return Err(InvalidCity(format!("chunk {id} {fault}")));
        }
    }
    for (index, &Building { x, z, height_m, radius_m, .. }) in buildings.iter().enumerate() {
        let finite = [x, z, height_m, radius_m].iter().all(|value| value.is_finite());
        if !finite || height_m < 0.0 || radius_m < 0.0 {
            return Err(InvalidCity(format!(
                "building {index} has x {x}, z {z}, height {height_m} and radius {radius_m}: \
                 all must be finite, and the last two not negative"
            )));
        }
    }
    Ok(())
}

fn chunk_fault(chunk: &Chunk, building_count: usize) -> Option<String> {
    if !(chunk.centre_x.is_finite() && chunk.centre_z.is_finite()) {
        return Some("has a centre that is not finite".into());
    }
    for (axis, min, max) in [
        ('x', chunk.x_min, chunk.x_max),
        ('y', chunk.y_min, chunk.y_max),
        ('z', chunk.z_min, chunk.z_max),
    ] {
        if !(min.is_finite() && max.is_finite() && min <= max) {
            return Some(format!(
                "has {axis} bounds from {min} to {max}: they must be finite and in order"
            ));
        }
    }
    let end = u64::from(chunk.first_building) + u64::from(chunk.building_count);
    (end > building_count as u64)
        .then(|| format!("ends at building {end}, but the city has only {building_count}"))
}
