//! Noticing a path that would light nothing, and guessing why.

use cellcity_core::{Chunk, NO_UPDATE_FROM_M};

use crate::city::City;
use crate::input::words::{count, metres};
use crate::trace::generate::Fit;
use crate::trace::read::route::Route;
use crate::trace::{Pose, Trace, distance_m, is_near};

/// Whether the path would begin in the city's region if its axes were the other way round.
pub fn swapped_axes(route: &Route, city: &City) -> bool {
    let [longitude_deg, latitude_deg] = route.points[0].at;
    route.layout.is_geographic
        && city.origin().is_some_and(|origin| {
            let swapped_m = origin.distance_m(longitude_deg, latitude_deg);
            swapped_m < 50_000.0 && swapped_m < origin.distance_m(latitude_deg, longitude_deg)
        })
}

pub fn warning(trace: &Trace, city: &City, swapped_axes: bool) -> Option<String> {
    let lights = |pose: &Pose| {
        let in_range = |chunk: &&Chunk| distance_m(chunk, pose.position) < NO_UPDATE_FROM_M;
        city.chunks().iter().filter(in_range).any(|chunk| sees(pose, chunk))
    };
    if trace.poses.iter().any(lights) {
        return None;
    }
    if let Some((index, radius_m)) = oversized_chunk(trace, city) {
        return Some(format!(
            "nothing is lit, because the chunks are too large: a worker measures distance to a \
             chunk's centre, and chunk {index}'s is up to {} m from its own buildings. Use a \
             smaller --chunk-size",
            count(radius_m.round() as u64)
        ));
    }
    if trace.comes_near(city) {
        let cause = "the camera never has a nearby chunk in view, so nothing is lit";
        return Some(format!("{cause}; check its height, heading and pitch, or its planes"));
    }

    let centre = Fit::of(city).centre;
    let from_centre_m = |[x, _, z]: [f64; 3]| libm::hypot(x - centre[0], z - centre[2]);
    let nearest_m = trace.poses.iter().map(|p| from_centre_m(p.position)).fold(f64::MAX, f64::min);
    let steps = trace.lines().flat_map(|line| line.windows(2));
    let passing = steps
        .map(|step| nearest_point(step[0].position, step[1].position, centre))
        .min_by(|&a, &b| from_centre_m(a).total_cmp(&from_centre_m(b)));
    let advice = match passing {
        _ if swapped_axes => "Its latitude and longitude seem to be swapped",
        Some(point) if is_near(city, point) => "It passes between two poses: add --fps 1",
        _ => "Add --recentre to move it there",
    };
    Some(format!(
        "the path never comes near the city, so nothing is lit: its nearest pose is {} from the \
         middle. {advice}",
        metres(nearest_m)
    ))
}

/// A chunk that is out of range even from some of its own buildings, and whose buildings or centre
/// the path comes near. With it, the distance from its centre to its farthest corner.
fn oversized_chunk(trace: &Trace, city: &City) -> Option<(usize, f64)> {
    city.chunks().iter().enumerate().find_map(|(index, chunk)| {
        let [west, east, north, south] =
            [chunk.x_min, chunk.x_max, chunk.z_min, chunk.z_max].map(f64::from);
        let corners = [[west, north], [west, south], [east, north], [east, south]];
        let radius_m = corners.map(|[x, z]| distance_m(chunk, [x, 0.0, z])).into_iter();
        let radius_m = radius_m.fold(0.0, f64::max);
        let is_beside = |&Pose { position: [x, y, z], .. }: &Pose| {
            let gap_m = libm::hypot(x - x.max(west).min(east), z - z.max(north).min(south));
            gap_m.min(distance_m(chunk, [x, y, z])) < NO_UPDATE_FROM_M
        };
        (radius_m >= NO_UPDATE_FROM_M && trace.poses.iter().any(is_beside))
            .then_some((index, radius_m))
    })
}

/// The contract's plane test. Asking a worker instead would take a whole replay.
fn sees(pose: &Pose, chunk: &Chunk) -> bool {
    let farthest = |normal: f32, min: f32, max: f32| {
        f64::from(normal) * f64::from(if normal < 0.0 { min } else { max })
    };
    pose.planes.iter().all(|&[a, b, c, d]| {
        farthest(a, chunk.x_min, chunk.x_max)
            + farthest(b, chunk.y_min, chunk.y_max)
            + farthest(c, chunk.z_min, chunk.z_max)
            + f64::from(d)
            >= 0.0
    })
}

/// The point on a step that is nearest to `target`, seen from above.
fn nearest_point(from: [f64; 3], to: [f64; 3], target: [f64; 3]) -> [f64; 3] {
    let (east, south) = (to[0] - from[0], to[2] - from[2]);
    let along = (target[0] - from[0]) * east + (target[2] - from[2]) * south;
    let part = (along / (east * east + south * south).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    [from[0] + part * east, from[1], from[2] + part * south]
}
