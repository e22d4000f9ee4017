//! A path as its file gives it, gaps and all.

use super::columns::layout::Layout;
use super::columns::role::Role;
use super::settings::{LINE, column};
use crate::input::words::{count, plural};
use crate::trace::{Pose, Trace};

/// Past this, a plane's f32 offset is coarser than a chunk.
const MAX_COORDINATE_M: f64 = 1e9;

#[derive(Clone, Debug, Default)]
pub struct Waypoint {
    /// The city's x and z, or longitude and latitude until the route is placed.
    pub at: [f64; 2],
    /// The city's y.
    pub y: Option<f64>,
    /// Metres above some datum that the city does not know.
    pub elevation_m: Option<f64>,
    pub time_s: Option<f64>,
    /// Metres a second on the way to the next point.
    pub speed: Option<f64>,
    pub heading_deg: Option<f64>,
    pub pitch_deg: Option<f64>,
    pub planes: Option<Box<[[f32; 4]; 6]>>,
    pub starts_line: bool,
}

impl Waypoint {
    pub fn position(&self) -> [f64; 3] {
        [self.at[0], self.y.unwrap_or(0.0), self.at[1]]
    }

    pub fn check(&self, layout: &Layout) -> Result<(), String> {
        let within = |role: Role, name: &str, value: Option<f64>, most: f64| {
            let Some(value) = value.filter(|value| !(-most..=most).contains(value)) else {
                return Ok(());
            };
            let hint = match role {
                Role::Longitude => "; degrees are expected",
                Role::Latitude => "; are the axes swapped?",
                _ => "",
            };
            let units = role.quantity().symbols();
            let flag = column(role, "NAME:UNIT");
            let title =
                layout.get(role).map_or(String::new(), |s| format!(" is from {}", s.quoted()));
            Err(format!(
                "{name} {value:?} is not from -{most} to {most}{hint} (it{title}; {flag} reads a column in {units})"
            ))
        };
        let [first, second] = self.at.map(Some);
        if layout.is_geographic {
            within(Role::Longitude, "longitude", first, 180.0)?;
            within(Role::Latitude, "latitude", second, 90.0)?;
            if self.planes.is_some() {
                return Err("planes need a position in x and z, not in degrees".into());
            }
        } else {
            within(Role::X, "x", first, MAX_COORDINATE_M)?;
            within(Role::Z, "z", second, MAX_COORDINATE_M)?;
        }
        let vertical = layout.vertical().map_or(Role::Y, |source| source.role());
        within(vertical, vertical.flag(), self.y.or(self.elevation_m), MAX_COORDINATE_M)?;
        within(Role::Heading, "heading", self.heading_deg, 1e9)?;
        within(Role::Pitch, "pitch", self.pitch_deg, 90.0)
    }
}

#[derive(Debug, Default)]
pub struct Route {
    pub points: Vec<Waypoint>,
    /// The columns that it came from.
    pub layout: Layout,
    pub has_timestamps: bool,
    pub notes: Vec<String>,
}

/// The size of a route. The jumps between its lines take no time and cover no ground.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub steps: usize,
    pub duration_s: f64,
    pub distance_m: f64,
    /// The lowest y and the highest.
    pub heights_m: [f64; 2],
}

impl Extent {
    pub fn speed(&self) -> Option<f64> {
        (self.duration_s > 0.0).then(|| self.distance_m / self.duration_s)
    }
}

impl Route {
    pub fn of(trace: &Trace) -> Self {
        let point = |(index, pose): (usize, &Pose)| Waypoint {
            at: [pose.position[0], pose.position[2]],
            y: Some(pose.position[1]),
            time_s: Some(pose.time_s),
            heading_deg: pose.look.map(|look| look.heading_deg),
            pitch_deg: pose.look.map(|look| look.pitch_deg),
            planes: pose.look.is_none().then(|| pose.planes.into()),
            starts_line: index == 0 || trace.cuts.binary_search(&index).is_ok(),
            ..Waypoint::default()
        };
        let points = trace.poses.iter().enumerate().map(point).collect();
        Self { points, layout: Layout { is_ours: true, ..Layout::default() }, ..Self::default() }
    }

    /// Once it is in the city's frame. Points without a time are passed over.
    pub fn extent(&self) -> Extent {
        let heights = || self.points.iter().filter_map(|point| point.y);
        let heights_m = [f64::min, f64::max].map(|pick| heights().reduce(pick).unwrap_or(0.0));
        let mut extent = Extent { heights_m, ..Extent::default() };
        for line in self.points.chunk_by(|_, next| !next.starts_line) {
            let timed = line.iter().filter_map(|point| Some((point.at, point.time_s?)));
            for ((from, from_s), (to, to_s)) in timed.clone().zip(timed.skip(1)) {
                extent.steps += 1;
                extent.duration_s += (to_s - from_s).abs();
                extent.distance_m += libm::hypot(to[0] - from[0], to[1] - from[1]);
            }
        }
        extent
    }

    pub fn choose_line(&mut self, chosen: Option<usize>) -> Result<(), String> {
        let lines = self.points.iter().filter(|point| point.starts_line).count();
        match chosen {
            Some(chosen) if !(1..=lines).contains(&chosen) => {
                return Err(format!(
                    "has {}, so there is no {LINE} {chosen}",
                    plural(lines, "line")
                ));
            }
            Some(chosen) => {
                let mut line = 0;
                self.points.retain(|point| {
                    line += usize::from(point.starts_line);
                    line == chosen
                });
            }
            None if lines > 1 => self.notes.push(format!(
                "its {} lines are played in the file's order; {LINE} picks one",
                count(lines)
            )),
            None => {}
        }
        Ok(())
    }

    /// Metres along the ground from the first point to each, once they are in the city's frame.
    pub fn distances_m(&self) -> Vec<f64> {
        let (mut before, mut total_m) = (self.points[0].at, 0.0);
        let advance = |point: &Waypoint| {
            total_m += libm::hypot(point.at[0] - before[0], point.at[1] - before[1]);
            before = point.at;
            total_m
        };
        self.points.iter().map(advance).collect()
    }

    /// Gives each point that lacks a value one in proportion to the distance between its neighbours
    /// that have it. Beyond the first and the last of those, it changes by `per_metre`.
    /// Returns how many it filled, which is none unless some point has the value.
    pub fn fill(&mut self, value: fn(&mut Waypoint) -> &mut Option<f64>, per_metre: f64) -> usize {
        let known: Vec<(f64, f64)> = (self.distances_m().into_iter().zip(&mut self.points))
            .filter_map(|(distance_m, point)| Some((distance_m, (*value(point))?)))
            .collect();
        let (mut passed, mut filled) = (0_usize, 0);
        for (distance_m, point) in self.distances_m().into_iter().zip(&mut self.points) {
            if value(point).is_some() {
                passed += 1;
                continue;
            }
            let before = passed.checked_sub(1).map(|index| known[index]);
            let (&(from_m, from), slope) = match (&before, known.get(passed)) {
                (Some(from), Some(to)) if from.0 < to.0 => {
                    (from, (to.1 - from.1) / (to.0 - from.0))
                }
                (Some(end), _) | (None, Some(end)) => (end, per_metre),
                (None, None) => return 0,
            };
            *value(point) = Some(from + slope * (distance_m - from_m));
            filled += 1;
        }
        filled
    }
}
