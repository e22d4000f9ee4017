//! Paths made to fit a city.

use cellcity_core::{Chunk, RELEASE_BEYOND_M};

use super::{Pose, Trace};
use crate::city::City;

const POSES: u32 = 54;
const POSES_PER_LEG: u32 = POSES / 3;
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
        let poses = (0..POSES).map(|index| {
            let part = f64::from(index % POSES_PER_LEG) / f64::from(POSES_PER_LEG - 1);
            let (position, target) = legs[(index / POSES_PER_LEG) as usize](part);
            Pose::looking_at(f64::from(index) * POSE_INTERVAL_S, position, target)
        });
        Self::new("standard tour", poses.collect())
    }

    /// One clockwise circle at 200 m, looking at the middle from halfway to the city's edge, but
    /// from no less than 300 m and no more than 1,000 m.
    pub fn orbit(city: &City) -> Self {
        let fit = Fit::of(city);
        let radius_m = (0.5 * fit.half_extent_m).clamp(300.0, 1000.0);
        Self::generate("generated orbit", |time_s, part| {
            Pose::looking_at(time_s, fit.around(360.0 * part, radius_m, 200.0), fit.centre)
        })
    }

    /// A straight flight at 60 m from west to east over the middle, from out of range to out of range.
    pub fn fly_through(city: &City) -> Self {
        let fit = Fit::of(city);
        let reach_m = fit.half_extent_m + RELEASE_BEYOND_M + 50.0;
        Self::generate("generated fly-through", |time_s, part| {
            // In a vast city, even steps could pass over every chunk.
            let from_middle = 2.0 * part - 1.0;
            let east_m = reach_m * from_middle * from_middle.abs();
            Pose::looking(time_s, fit.around(90.0, east_m, 60.0), 90.0, -5.0)
        })
    }

    /// A camera that stands in the middle at 25 m, and looks north.
    pub fn still(city: &City) -> Self {
        let position = Fit::of(city).around(0.0, 0.0, 25.0);
        Self::generate("generated still camera", |time_s, _| {
            Pose::looking(time_s, position, 0.0, 0.0)
        })
    }

    /// `pose` takes the time, and the part of the path from 0 to 1.
    fn generate(label: &str, pose: impl Fn(f64, f64) -> Pose) -> Self {
        let steps = (0..POSES).map(f64::from);
        let poses = steps.map(|step| pose(step * POSE_INTERVAL_S, step / f64::from(POSES - 1)));
        Self::new(label, poses.collect())
    }
}

#[cfg(test)]
mod tests {
    use cellcity_core::{ANALYTIC_FROM_M, NO_UPDATE_FROM_M};

    use super::*;
    use crate::trace::distance_m;

    fn row_of_chunks(centres: &[f32]) -> City {
        let chunks = centres.iter().map(|&x| Chunk::around(x, 7000.0)).collect();
        City::new("", 3.1, chunks, vec![]).unwrap()
    }

    #[test]
    fn the_tour_crosses_every_threshold_whatever_the_size_of_the_city() {
        for city in [City::synthetic(), row_of_chunks(&[5e4]), row_of_chunks(&[-3e4, 0.0, 3e4])] {
            let [x, _, z] = Fit::of(&city).centre;
            let (middle, tour) = (Chunk::around(x as f32, z as f32), Trace::standard(&city));
            let distances: Vec<f64> =
                tour.poses().iter().map(|pose| distance_m(&middle, pose.position)).collect();
            assert_eq!(distances.len(), 54);
            assert!(distances[0] > RELEASE_BEYOND_M && distances[53] > RELEASE_BEYOND_M);
            assert!(distances.iter().any(|&m| m < ANALYTIC_FROM_M));
            assert!(distances.iter().any(|m| (ANALYTIC_FROM_M..NO_UPDATE_FROM_M).contains(m)));
        }
    }

    #[test]
    fn the_other_paths_have_their_shapes() {
        let city = row_of_chunks(&[-1000.0, 0.0, 1000.0]);
        let middle = &city.chunks()[1];
        for pose in Trace::orbit(&city).poses() {
            assert!((distance_m(middle, pose.position) - 500.0).abs() < 1e-6);
        }
        let flight = Trace::fly_through(&city);
        assert_eq!([0, 53].map(|index| flight.poses()[index].position[0]), [-2200.0, 2200.0]);
        assert!(Trace::still(&city).poses().iter().all(|p| p.position == [0.0, 25.0, 7000.0]));
    }
}
