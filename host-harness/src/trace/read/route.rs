//! A path as its file gives it, gaps and all.

use super::MAX_POSES;
use super::clock::Clock;
use crate::input::words::{count, plural};
use crate::trace::{Pose, Trace};

/// Past this, a plane's f32 offset is coarser than a chunk.
const MAX_COORDINATE_M: f64 = 1e9;

/// What a route's pairs of coordinates are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frame {
    /// The city's x and z.
    #[default]
    Local,
    /// WGS84 longitude and latitude.
    Geographic,
}

#[derive(Clone, Debug, Default)]
pub struct Waypoint {
    pub frame: Frame,
    pub at: [f64; 2],
    /// The city's y.
    pub y: Option<f64>,
    /// Metres above some datum that the city does not know.
    pub elevation_m: Option<f64>,
    pub time_s: Option<f64>,
    pub heading_deg: Option<f64>,
    pub pitch_deg: Option<f64>,
    pub planes: Option<Box<[[f32; 4]; 6]>>,
    pub starts_line: bool,
}

impl Waypoint {
    pub fn geographic(longitude_deg: f64, latitude_deg: f64) -> Self {
        Self { frame: Frame::Geographic, at: [longitude_deg, latitude_deg], ..Self::default() }
    }

    pub fn position(&self) -> [f64; 3] {
        [self.at[0], self.y.unwrap_or(0.0), self.at[1]]
    }

    fn check(&self) -> Result<(), String> {
        let within = |name: &str, value: Option<f64>, most: f64| match value {
            Some(value) if !(-most..=most).contains(&value) => {
                Err(format!("{name} {value:?} is not from -{most} to {most}"))
            }
            _ => Ok(()),
        };
        let [first, second] = self.at.map(Some);
        if self.frame == Frame::Local {
            within("x", first, MAX_COORDINATE_M)?;
            within("z", second, MAX_COORDINATE_M)?;
        } else {
            within("longitude", first, 180.0).map_err(|cause| cause + "; degrees are expected")?;
            within("latitude", second, 90.0).map_err(|cause| cause + "; are the axes swapped?")?;
            if self.planes.is_some() {
                return Err("planes need a position in x and z, not in degrees".into());
            }
        }
        within("y", self.y, MAX_COORDINATE_M)?;
        within("elevation", self.elevation_m, MAX_COORDINATE_M)?;
        within("heading", self.heading_deg, 1e9)?;
        within("pitch", self.pitch_deg, 90.0)
    }
}

#[derive(Debug)]
pub struct Route {
    pub points: Vec<Waypoint>,
    pub clock: Clock,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    line_ended: bool,
}

impl Route {
    pub fn new(reads_times: bool) -> Self {
        let (points, notes, warnings) = Default::default();
        Self { points, clock: Clock::new(reads_times), notes, warnings, line_ended: true }
    }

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
        Self { points: trace.poses.iter().enumerate().map(point).collect(), ..Self::new(true) }
    }

    pub fn frame(&self) -> Frame {
        self.points.first().map_or(Frame::Local, |point| point.frame)
    }

    pub fn push(&mut self, point: Waypoint) -> Result<(), String> {
        point.check()?;
        if self.points.len() == MAX_POSES {
            return Err(format!("the path has more than the limit of {} points", count(MAX_POSES)));
        }
        if !self.points.is_empty() && point.frame != self.frame() {
            return Err("the path mixes x and z with latitude and longitude".into());
        }
        let starts_line = std::mem::take(&mut self.line_ended);
        self.points.push(Waypoint { starts_line, ..point });
        Ok(())
    }

    /// The camera jumps to the next point.
    pub fn end_line(&mut self) {
        self.line_ended = true;
    }

    pub fn choose_line(&mut self, chosen: Option<usize>) -> Result<(), String> {
        let lines = self.points.iter().filter(|point| point.starts_line).count();
        match chosen {
            Some(chosen) if !(1..=lines).contains(&chosen) => {
                return Err(format!(
                    "has {}, so there is no --line {chosen}",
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
                "its {} lines are played in the file's order; --line picks one",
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
