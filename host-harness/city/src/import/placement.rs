//! From a collector to a city: the origin, the ground level and the grid.

use std::path::Path;

use super::building::RawBuilding;
use super::collector::{Collector, Frame};
use super::defaults::{count_sources, spec};
use super::imported::Imported;
use super::limits::MAX_REACH_M;
use super::ring::{self, Point, Ring};
use super::settings::{AXIS_ORDER, CRS, HALF_EXTENT, ORIGIN};
use crate::city::{Grid, Layout, Origin, mean};
use crate::input::Error;
use crate::input::words::place;

pub const OUTSIDE: &str = "outside the half-extent";

/// Turns a collector's points into metres east and south.
enum Projection {
    Tangent(Origin),
    Shift(Point),
}

impl Projection {
    fn new(collector: &Collector<'_>) -> Result<Self, String> {
        match (collector.frame, collector.options.origin) {
            (Some(Frame::Earth), Some(origin)) => Ok(Self::Tangent(origin)),
            (Some(Frame::Earth), None) => {
                let [longitude, latitude] = middle(collector);
                Origin::new(latitude, longitude).map(Self::Tangent).map_err(|e| e.to_string())
            }
            (Some(Frame::Plane), _) => Ok(Self::Shift(middle(collector))),
            _ => Ok(Self::Shift([0.0; 2])),
        }
    }

    fn project(&self, [east, north]: Point) -> Point {
        match self {
            Self::Tangent(origin) => origin.project(north, east),
            Self::Shift([x, y]) => [east - x, y - north],
        }
    }

    fn distance_m(&self, point: Point) -> f64 {
        match self {
            Self::Tangent(origin) => origin.distance_m(point[1], point[0]),
            Self::Shift(_) => self.project(point).iter().map(|m| m * m).sum::<f64>().sqrt(),
        }
    }

    fn describe(&self, point: Point) -> String {
        let distance_km = self.distance_m(point) / 1000.0;
        match self {
            Self::Tangent(origin) => format!(
                "at latitude {:.5}, longitude {:.5}, {distance_km:.1} km from the origin {:.5},{:.5}",
                point[1],
                point[0],
                origin.latitude_deg(),
                origin.longitude_deg()
            ),
            Self::Shift(_) => format!("{distance_km:.1} km from the origin"),
        }
    }
}

/// The middle of the buildings' bounds.
fn middle(collector: &Collector<'_>) -> Point {
    let points = || collector.buildings.iter().flat_map(|b| collector.outlines.points(b));
    let [min, max] = ring::bounds(points());
    let [mut east, north] = [0, 1].map(|axis| (min[axis] + max[axis]) / 2.0);
    if collector.frame == Some(Frame::Earth) && max[0] - min[0] > 180.0 {
        // The town lies across the date line.
        let turned = || points().map(|point| point[0].rem_euclid(360.0));
        let sum = turned().fold(360.0, f64::min) + turned().fold(0.0, f64::max);
        east = (sum / 2.0 + 180.0).rem_euclid(360.0) - 180.0;
    }
    [east, north]
}

/// `path` is blamed for what is wrong with all files together.
pub fn build_city(
    mut collector: Collector<'_>,
    path: &Path,
    label: String,
) -> Result<Imported, Error> {
    let (options, whole) = (collector.options, |cause: String| Error::new(path, cause));
    if collector.buildings.is_empty() {
        let reasons = collector.report.skipped_because.iter();
        let reasons: String =
            reasons.map(|(why, count)| format!("; skipped {count}: {why}")).collect();
        return Err(whole(format!("has no buildings{reasons}")));
    }
    collector.attributes.check_chosen_fields().map_err(whole)?;
    let projection = Projection::new(&collector).map_err(whole)?;
    crop(&mut collector, &projection)?;
    let datum_m = datum_m(&collector, &projection);
    let mut report = std::mem::take(&mut collector.report);
    let missing_heights = count_sources(&collector, &mut report);
    Error::ask(path, collector.questions.drain(..).chain(missing_heights).collect())?;
    if let (Projection::Shift([x, y]), Some(Frame::Plane)) = (&projection, collector.frame) {
        report
            .note(format!("x = 0, z = 0 is the middle of the data: {x:.2} m east, {y:.2} m north"));
    }
    if collector.frame == Some(Frame::Earth) {
        report.note(format!("the city is at {}", place(middle(&collector))));
    }
    if let Some(datum_m) = datum_m {
        report.note(format!(
            "y = 0 is the ground nearest the origin, at an elevation of {datum_m:.2} m"
        ));
    }

    let Collector { buildings, outlines, credits, .. } = collector;
    let (mut layout, mut points) = (Layout::default(), Vec::new());
    for building in buildings {
        points.clear();
        points.extend(outlines.points(&building).iter().map(|&point| projection.project(point)));
        let project = |ring: &Ring| ring.iter().map(|&point| projection.project(point)).collect();
        let courtyards: Vec<Ring> = outlines.courtyards(&building).iter().map(project).collect();
        let spec = spec(&building, datum_m, options);
        layout.push(&points, outlines.ring_lengths(&building), &courtyards, spec);
    }
    drop(outlines);
    let chunk_size_m = options.chunk_size_m.unwrap_or(Grid::DEFAULT_CHUNK_SIZE_M);
    let city =
        layout.grid(options.half_extent_m, chunk_size_m).and_then(|g| layout.into_city(label, g));
    let mut city = city.map_err(|cause| Error::new(path, cause))?;
    city.credit = (!credits.is_empty()).then(|| credits.join("; "));
    if let Projection::Tangent(origin) = projection {
        city.origin = Some(origin);
    }
    Ok(Imported { report, ..Imported::whole(city, Vec::new()) })
}

/// Drops what lies outside the half extent, and refuses what lies too far for a flat city.
fn crop(collector: &mut Collector<'_>, projection: &Projection) -> Result<(), Error> {
    let corner =
        |collector: &Collector<'_>, building: &RawBuilding| collector.outlines.points(building)[0];
    if let Some(half_extent_m) = collector.options.half_extent_m {
        let (first, listed) = (collector.buildings[0].clone(), collector.buildings.len());
        let mut projected = Vec::new();
        collector.buildings.retain(|building| {
            let points = collector.outlines.points(building);
            projected.clear();
            projected.extend(points.iter().map(|&point| projection.project(point)));
            // The far side of the Earth projects onto the square too.
            mean(&projected).iter().all(|metres| metres.abs() <= half_extent_m)
                && projection.distance_m(points[0]) <= 2.0 * half_extent_m + MAX_REACH_M
        });
        collector.report.skip(OUTSIDE, (listed - collector.buildings.len()) as u64);
        if collector.buildings.is_empty() {
            let cause = format!(
                "no building is within {HALF_EXTENT} {half_extent_m}: this one is {}; check \
                 {ORIGIN} (latitude first) and {AXIS_ORDER}",
                projection.describe(corner(collector, &first))
            );
            return Err(collector.error_at(&first, cause));
        }
    }
    let points = collector
        .buildings
        .iter()
        .flat_map(|d| collector.outlines.points(d).iter().map(move |p| (d, *p)));
    let far = points.filter(|&(_, point)| projection.distance_m(point) > MAX_REACH_M);
    // A stray building drags the default origin halfway to it, so blame one away from the rest.
    let typical = corner(collector, &collector.buildings[collector.buildings.len() / 2]);
    let strayness = |(_, point): &(&RawBuilding, Point)| ring::span(&[*point, typical]);
    let Some((building, point)) = far.max_by(|a, b| strayness(a).total_cmp(&strayness(b))) else {
        return Ok(());
    };
    let cause = format!(
        "the building is {}, beyond the limit of {} km; choose an area with {ORIGIN} (latitude \
         first) and {HALF_EXTENT}, or check {CRS} and {AXIS_ORDER}",
        projection.describe(point),
        MAX_REACH_M / 1000.0
    );
    Err(collector.error_at(building, cause))
}

/// The elevation that becomes y = 0.
fn datum_m(collector: &Collector<'_>, projection: &Projection) -> Option<f32> {
    let grounded = collector.buildings.iter().filter_map(|building| {
        Some((building.ground_m?, projection.distance_m(collector.outlines.points(building)[0])))
    });
    grounded.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ground_m, _)| ground_m)
}
