//! Paths made to fit a city.

use cellcity_core::Chunk;

use super::{Pose, Trace};
use crate::city::City;

const POSES_PER_LEG: u32 = 18;
const POSE_INTERVAL_S: f64 = 2.5;

/// Where a city's middle is, and how far it spreads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    /// On the ground, at the centre of the chunk that is nearest to the mean of the buildings.
    /// Being a chunk's, it has something to see even in a city that is a ring or two islands.
    pub centre: [f64; 3],
    /// From there to the farthest chunk centre, along x or z.
    pub half_extent_m: f64,
}

impl Fit {
    pub fn of(city: &City) -> Self {
        let chunks = city.chunks();
        let weight = |chunk: &Chunk| f64::from(chunk.building_count.max(1));
        let mean = |axis: fn(&Chunk) -> f32| {
            chunks.iter().map(|chunk| weight(chunk) * f64::from(axis(chunk))).sum::<f64>()
                / chunks.iter().map(weight).sum::<f64>()
        };
        let offset_m = |chunk: &Chunk, x: f64, z: f64| {
            (f64::from(chunk.centre_x) - x).abs().max((f64::from(chunk.centre_z) - z).abs())
        };
        let (x, z) = (mean(|chunk| chunk.centre_x), mean(|chunk| chunk.centre_z));
        let middle = chunks.iter().min_by(|a, b| offset_m(a, x, z).total_cmp(&offset_m(b, x, z)));
        let centre @ [x, _, z] = middle
            .map_or([0.0; 3], |chunk| [chunk.centre_x, chunk.y_min, chunk.centre_z].map(f64::from));
        let half_extent_m = chunks.iter().map(|chunk| offset_m(chunk, x, z)).fold(0.0, f64::max);
        Self { centre, half_extent_m }
    }

    /// The point at a bearing and a distance from the centre, and a height above it.
    fn around(&self, bearing_deg: f64, distance_m: f64, height_m: f64) -> [f64; 3] {
        let (east, north) = libm::sincos(bearing_deg.to_radians());
        let [x, y, z] = self.centre;
        [x + distance_m * east, y + height_m, z - distance_m * north]
    }
}

impl Trace {
    /// The standard tour, fitted to `city`: 54 poses, 2.5 s apart. It spirals down to the middle,
    /// weaves across the city at 25 m, and climbs away. It begins and ends at least 1,400 m out, so
    /// the middle chunk crosses all three distance thresholds in both directions.
    pub fn standard(city: &City) -> Self {
        let fit = Fit::of(city);
        let street_m = (0.85 * fit.half_extent_m).max(200.0);
        let outside_m = (1.3 * fit.half_extent_m).max(1400.0);
        // Equal ratios, not equal steps, leave poses near the middle however large the city is.
        let between = |from: f64, to: f64, part: f64| from * libm::pow(to / from, part);

        let descent = |part: f64| {
            let distance_m = between(outside_m, 250.0, part);
            let height_m = between(480.0, 70.0, part);
            (fit.around(210.0 + 280.0 * part, distance_m, height_m), fit.centre)
        };
        let street = |part: f64| {
            let point = |part: f64| {
                let [x, y, z] = fit.centre;
                let weave = libm::sin(part * std::f64::consts::TAU);
                [x + street_m * (1.0 - 2.0 * part), y + 25.0, z + 0.5 * street_m * weave]
            };
            (point(part), point(part + 0.01))
        };
        let climb = |part: f64| {
            let distance_m = between(street_m, 1.1 * outside_m, part);
            (fit.around(270.0 + 190.0 * part, distance_m, between(40.0, 420.0, part)), fit.centre)
        };

        let legs: [&dyn Fn(f64) -> _; 3] = [&descent, &street, &climb];
        let poses = (0..3 * POSES_PER_LEG).map(|index| {
            let part = f64::from(index % POSES_PER_LEG) / f64::from(POSES_PER_LEG - 1);
            let (position, target) = legs[(index / POSES_PER_LEG) as usize](part);
            Pose::looking_at(f64::from(index) * POSE_INTERVAL_S, position, target)
        });
        Self::new("standard tour", poses.collect())
    }
}
