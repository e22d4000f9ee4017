//! Putting a route into the city's frame: first on the map, then at a height.

use cellcity_core::NO_UPDATE_FROM_M;

use super::options::Options;
use super::route::Route;
use super::settings::{ALTITUDE, GROUND, RECENTRE};
use crate::city::{City, Origin};
use crate::input::Setting;
use crate::input::words::{metres, plural};
use crate::trace::generate::Fit;
use crate::trace::{Pose, distance_m, is_near};

pub const EYE_HEIGHT_M: f64 = 2.0;
/// A receiver writes 0 until it knows its elevation. This far above sea level, that is plain to see.
pub const DROPOUT_M: f64 = 20.0;
const EARTH_RADIUS_M: f64 = 6_371_000.0;
/// Nearer than this, a path is projected exactly as the city was.
const TANGENT_PLANE_M: f64 = 500_000.0;

/// Whether the path would begin in the city's region if its axes were the other way round.
pub fn seems_swapped(route: &Route, city: &City) -> bool {
    let [longitude_deg, latitude_deg] = route.points[0].at;
    route.layout.is_geographic
        && city.origin().is_some_and(|origin| {
            let swapped_m = origin.distance_m(longitude_deg, latitude_deg);
            swapped_m < 50_000.0 && swapped_m < origin.distance_m(latitude_deg, longitude_deg)
        })
}

pub fn on_the_map(route: &mut Route, city: &City, recentre: bool) -> Result<(), String> {
    let [centre_x, _, centre_z] = Fit::of(city).centre;
    let anchor = match (route.layout.is_geographic, city.origin()) {
        (false, _) if !recentre => return Ok(()),
        (false, _) => middle(&route.points.iter().map(|p| p.at).collect::<Vec<_>>()).0,
        (true, Some(origin)) if !recentre => {
            route.points.iter_mut().for_each(|point| point.at = project(&origin, point.at));
            return Ok(());
        }
        (true, _) if recentre => flatten(route)?,
        (true, _) if city.is_synthetic() => {
            let note =
                "the synthetic city has no place on the Earth, so the path is re-centred on it";
            route.notes.push(note.into());
            flatten(route)?
        }
        (true, _) => {
            return Err(format!(
                "is in latitude and longitude, but the city has no place on the Earth; give it one \
                 with {}, or add {RECENTRE}",
                Setting::named("origin")
            ));
        }
    };

    for point in &mut route.points {
        let before = point.position();
        point.at = [before[0] - anchor[0] + centre_x, before[2] - anchor[1] + centre_z];
        let after = point.position();
        if let Some(planes) = &mut point.planes {
            **planes = Pose::with_planes(0.0, before, **planes).moved_to(after).planes;
        }
    }
    Ok(())
}

/// Projects a route about its own middle, where its shape suffers least, and returns that middle.
fn flatten(route: &mut Route) -> Result<[f64; 2], String> {
    let about = |index: usize| -> Result<Vec<[f64; 2]>, String> {
        let [longitude_deg, latitude_deg] = route.points[index].at;
        let origin = Origin::new(latitude_deg, longitude_deg).map_err(|cause| cause.to_string())?;
        Ok(route.points.iter().map(|point| project(&origin, point.at)).collect())
    };
    let places = about(middle(&about(0)?).1)?;
    route.points.iter_mut().zip(&places).for_each(|(point, &at)| point.at = at);
    Ok(middle(&places).0)
}

/// The middle of the places' bounds, and the index of the place nearest to it. A wide loop
/// could miss the city, so there that place stands in for the middle.
fn middle(places: &[[f64; 2]]) -> ([f64; 2], usize) {
    let centre = [0, 1].map(|axis| {
        let values = || places.iter().map(|place| place[axis]);
        f64::midpoint(values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max))
    });
    let offset_m =
        |index: usize| libm::hypot(places[index][0] - centre[0], places[index][1] - centre[1]);
    let nearest =
        (0..places.len()).min_by(|&a, &b| offset_m(a).total_cmp(&offset_m(b))).unwrap_or(0);
    let passes_through = offset_m(nearest) < NO_UPDATE_FROM_M;
    (if passes_through { centre } else { places[nearest] }, nearest)
}

/// The tangent plane folds the far side of the Earth onto the city, so a distant point keeps only
/// its bearing, and takes its distance over the surface.
fn project(origin: &Origin, [longitude_deg, latitude_deg]: [f64; 2]) -> [f64; 2] {
    let [x, z] = origin.project(latitude_deg, longitude_deg);
    let chord_m = origin.distance_m(latitude_deg, longitude_deg);
    if chord_m < TANGENT_PLANE_M {
        return [x, z];
    }
    let arc_m = 2.0 * EARTH_RADIUS_M * libm::asin((chord_m / (2.0 * EARTH_RADIUS_M)).min(1.0));
    let (south, east) = libm::sincos(libm::atan2(z, x));
    [arc_m * east, arc_m * south]
}

/// Gives every point a y.
pub fn above_the_ground(route: &mut Route, city: &City, options: &Options) -> Result<(), String> {
    let is_flat = city.chunks().iter().all(|chunk| chunk.y_min == 0.0);
    let ground_y = |position: [f64; 3]| {
        let chunks = if is_flat { &[] } else { city.chunks() }.iter();
        let nearest =
            chunks.min_by(|a, b| distance_m(a, position).total_cmp(&distance_m(b, position)));
        nearest.map_or(0.0, |chunk| f64::from(chunk.y_min))
    };

    if options.ground_m.is_some_and(|ground_m| ground_m > DROPOUT_M) {
        route.points.iter_mut().for_each(|point| _ = point.elevation_m.take_if(|m| *m == 0.0));
    }
    let elevations = || route.points.iter().filter_map(|p| Some((p.position(), p.elevation_m?)));
    // A valley far outside the city says nothing of the city's ground.
    let lowest = |near_only: bool| {
        let candidates = elevations().filter(|&(at, _)| !near_only || is_near(city, at));
        candidates.min_by(|a, b| a.1.total_cmp(&b.1))
    };
    let datum_m = match (options.ground_m, lowest(false)) {
        (Some(_), None) => return Err(format!("has no elevations for {GROUND} to apply to")),
        (Some(ground_m), _) => ground_m,
        (None, Some(anywhere)) if options.altitude_m.is_none() => {
            let (position, elevation_m) = lowest(true).unwrap_or(anywhere);
            let lower = match elevation_m - anywhere.1 {
                0.5.. => format!(" (away from the city it falls to {})", metres(anywhere.1)),
                _ => String::new(),
            };
            let which = if lower.is_empty() { "" } else { " near the city" };
            route.notes.push(format!(
                "its lowest elevation{which}, {}, is put {EYE_HEIGHT_M} m above the ground{lower}; \
                 {GROUND} gives the ground's true elevation",
                metres(elevation_m)
            ));
            elevation_m - EYE_HEIGHT_M - ground_y(position)
        }
        (None, _) => 0.0,
    };
    for point in &mut route.points {
        point.y = point.y.or(point.elevation_m.map(|elevation_m| elevation_m - datum_m));
    }

    let lacks_y = route.points.iter().all(|point| point.y.is_none());
    if lacks_y || options.altitude_m.is_some() {
        let altitude_m = options.altitude_m.unwrap_or(EYE_HEIGHT_M);
        route.points.iter_mut().for_each(|p| p.y = Some(ground_y(p.position()) + altitude_m));
        if options.altitude_m.is_none() && route.points.iter().any(|p| p.planes.is_none()) {
            route.notes.push(format!(
                "it has no heights, so the camera is {EYE_HEIGHT_M} m above the ground; \
                 {ALTITUDE} changes that"
            ));
        }
    } else if let filled @ 1.. = route.fill(|point| &mut point.y, 0.0) {
        route.notes.push(format!("interpolated the height of {}", plural(filled, "point")));
    }
    Ok(())
}
