//! Noticing chunks so large that their centres say little of where their buildings are.

use cellcity_core::{ANALYTIC_FROM_M, Chunk, NO_UPDATE_FROM_M};

use super::any_path::distance_m;
use crate::city::City;
use crate::input::Setting;
use crate::input::words::count;

/// The chunk whose centre lies farthest from its own bounds' corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Widest {
    id: u32,
    radius_m: f64,
}

impl Widest {
    pub fn of(city: &City) -> Option<Self> {
        let measure = |(chunk, id): (&Chunk, u32)| {
            let centre = [chunk.centre_x, chunk.centre_z].map(f64::from);
            let xs = [chunk.x_min, chunk.x_max].map(f64::from);
            let corners = [chunk.z_min, chunk.z_max].map(|z| xs.map(|x| [x, z.into()]));
            let distances = corners.as_flattened().iter().map(|&to| distance_m(centre, to));
            Self { id, radius_m: distances.fold(0.0, f64::max) }
        };
        city.chunks().iter().zip(0..).map(measure).max_by(|a, b| a.radius_m.total_cmp(&b.radius_m))
    }

    /// Whether a camera among its buildings can be out of its range.
    pub fn can_go_unlit(&self) -> bool {
        self.radius_m >= NO_UPDATE_FROM_M
    }

    pub fn complaint(&self) -> String {
        format!(
            "the chunks are too large: a worker measures distance to a chunk's centre, and chunk {}'s \
             is up to {} m from its own buildings. Use a smaller {}",
            self.id,
            count(self.radius_m.round() as u64),
            Setting::named("chunk_size_m")
        )
    }
}

/// Says so, if a camera can stand among a chunk's buildings and be too far from its centre to get
/// their detail. A path may then pass at a capacity that never holds that detail.
pub fn chunk_size_warning(city: &City) -> Option<String> {
    let widest = Widest::of(city).filter(|widest| widest.radius_m >= ANALYTIC_FROM_M)?;
    let lack = if widest.can_go_unlit() { "light" } else { "detail" };
    Some(format!("buildings beside the camera may get no {lack}, because {}", widest.complaint()))
}
