//! What follows from the camera's motion: times, headings and frames.

use super::columns::role::Role;
use super::columns::source::Basis;
use super::columns::table::MAX_POINTS;
use super::columns::unit::DAYS;
use super::guess;
use super::options::Options;
use super::route::Route;
use super::settings::{FPS, PITCH, SPEED, column};
use crate::input::words::{count, plural};
use crate::trace::frames::frame_count;
use crate::trace::{Look, Pose, Trace};

const DEFAULT_SPEED: f64 = 10.0;
/// The latest time that a worker accepts.
const MAX_TIME_S: f64 = 1e12;
/// A receiver at rest wanders by less.
const LEAST_MOTION_M: f64 = 1.0;

/// Gives every point a time that a worker accepts.
pub fn time(route: &mut Route, speed: Option<f64>) -> Result<(), String> {
    let first = route.points.iter().find_map(|point| point.time_s).filter(|_| speed.is_none());
    let Some(first) = first else {
        time_by_speed(route, speed);
        return check_times(route);
    };
    let counts_from_a_date = convert_times(route, first) || route.has_timestamps;
    fill_times(route, counts_from_a_date);
    if counts_from_a_date {
        let earliest_s = times(route).fold(f64::MAX, |earliest, time| earliest.min(*time));
        times(route).for_each(|time| *time -= earliest_s);
    }
    check_times(route)
}

/// Each step takes the speed of its first point, or failing that of its last.
fn time_by_speed(route: &mut Route, speed: Option<f64>) {
    let distances_m = route.distances_m();
    let (mut start, mut pace) = ((0.0, 0.0), speed.unwrap_or(DEFAULT_SPEED));
    let mut is_default = speed.is_none() && route.layout.get(Role::Speed).is_none();
    for index in 0..route.points.len() {
        let (time_s, from_m) = start;
        let time_s = time_s + (distances_m[index] - from_m) / pace;
        route.points[index].time_s = Some(time_s);
        if route.layout.get(Role::Speed).is_some() && index + 1 < route.points.len() {
            let own =
                route.points[index..index + 2].iter().find_map(|p| p.speed.filter(|&s| s > 0.0));
            is_default |= own.is_none() && distances_m[index] < distances_m[index + 1];
            (start, pace) = ((time_s, distances_m[index]), own.unwrap_or(DEFAULT_SPEED));
        }
    }
    if is_default && route.points.len() > 1 {
        let place = route.layout.get(Role::Speed).map_or("", |_| " where it has no speed");
        route.notes.push(format!(
            "it has no times, so the camera moves at {DEFAULT_SPEED} m/s{place}; {SPEED} changes that"
        ));
    }
}

/// Makes seconds of times whose unit only their size shows. Returns whether they count from a date.
fn convert_times(route: &mut Route, first: f64) -> bool {
    if let Some((unit, per_second)) = guess::unix_unit(route, first) {
        route.notes.push(format!("its times are read as Unix {}", unit.label));
        times(route).for_each(|time| *time = (*time - first) / per_second);
        if let Some(source) = route.layout.get_mut(Role::Time) {
            (source.unit, source.basis) = (unit, Basis::Stated);
        }
        return true;
    }
    if let Some(unit) = guess::time_unit(route, first) {
        times(route).for_each(|time| *time = unit.convert(*time));
        route.layout.get_mut(Role::Time).into_iter().for_each(|source| source.guess(unit));
    }
    let are_days = route.layout.get(Role::Time).is_some_and(|source| source.unit == DAYS);
    if are_days {
        // A day's decimals end short of a round second.
        times(route).for_each(|time| *time = (*time * 1e3).round() / 1e3);
    }
    are_days
}

/// Before the first time and after the last, the camera keeps its average pace.
fn fill_times(route: &mut Route, counts_from_a_date: bool) {
    let timed = route.points.iter().zip(route.distances_m());
    let mut timed = timed.filter_map(|(point, distance_m)| Some((point.time_s?, distance_m)));
    let pace = timed.next().zip(timed.next_back()).map(|(a, b)| (b.0 - a.0) / (b.1 - a.1));
    let pace = pace.filter(|&pace| pace.is_finite() && pace > 0.0).unwrap_or(1.0 / DEFAULT_SPEED);
    let leading = route.points.iter().take_while(|point| point.time_s.is_none()).count();
    if let filled @ 1.. = route.fill(|point| &mut point.time_s, pace) {
        route.notes.push(format!("interpolated the time of {}", plural(filled, "point")));
    }
    // Times that the file gives as numbers must stay as they are.
    if !counts_from_a_date {
        times(route).take(leading).for_each(|time| *time = time.max(0.0));
    }
}

fn times(route: &mut Route) -> impl Iterator<Item = &mut f64> {
    route.points.iter_mut().filter_map(|point| point.time_s.as_mut())
}

fn check_times(route: &mut Route) -> Result<(), String> {
    match times(route).enumerate().find(|(_, time_s)| !(0.0..=MAX_TIME_S).contains(*time_s)) {
        Some((index, time_s)) => Err(format!(
            "point {}: time {time_s:?} is not from 0 to 1e12 seconds; name another unit as in \
             {}, or add {SPEED} to ignore the times",
            count(index + 1),
            column(Role::Time, ":ms")
        )),
        None => Ok(()),
    }
}

/// Turns a route that has all its heights and times into poses.
pub fn into_trace(label: &str, mut route: Route, options: &Options) -> Result<Trace, String> {
    let unaimed = route.points.iter().filter(|p| p.heading_deg.is_none() && p.planes.is_none());
    let unaimed = unaimed.count();
    let faces_its_motion = unaimed == route.points.len();
    if faces_its_motion {
        route.notes.push("it has no headings, so the camera faces the way that it moves".into());
    } else if unaimed > 0 {
        route.notes.push(format!("took the heading of {} from motion", plural(unaimed, "point")));
    }
    let level = route.points.iter().filter(|p| p.pitch_deg.is_none() && p.planes.is_none()).count();
    if level > 0 && options.pitch_deg.is_none() {
        let points = plural(level, "point");
        route
            .notes
            .push(format!("the camera is level at {points} without a pitch; {PITCH} changes that"));
    }

    let (mut poses, mut cuts) = (Vec::with_capacity(route.points.len()), Vec::new());
    for line in route.points.chunk_by(|_, next| !next.starts_line) {
        cuts.extend((!poses.is_empty()).then_some(poses.len()));
        let headings = headings(line, |point| point.position());
        poses.extend(line.iter().zip(headings).map(|(point, motion_deg)| {
            let (time_s, position) = (point.time_s.unwrap_or(0.0), point.position());
            let pitch_deg = options.pitch_deg.or(point.pitch_deg).unwrap_or(0.0);
            match &point.planes {
                Some(planes) => Pose::with_planes(time_s, position, **planes),
                None => {
                    let heading_deg = point.heading_deg.unwrap_or(motion_deg);
                    Pose::looking(time_s, position, heading_deg, pitch_deg)
                }
            }
        }));
    }
    drop(route.points);
    let trace = Trace { cuts, faces_its_motion, notes: route.notes, ..Trace::new(label, poses) };
    match options.fps {
        Some(fps) => resample(trace, fps),
        None => Ok(trace),
    }
}

fn resample(trace: Trace, fps: f64) -> Result<Trace, String> {
    let frames = trace.lines().map(|line| frame_count(line, fps)).fold(0, usize::saturating_add);
    if frames > MAX_POINTS {
        let (frames, limit) = (count(frames), count(MAX_POINTS));
        return Err(format!("{FPS} {fps} gives {frames} poses, over the limit of {limit}"));
    }
    if trace.poses.len() > 1 && trace.poses.iter().all(|pose| pose.time_s == trace.poses[0].time_s)
    {
        return Err(format!(
            "takes no time, so {FPS} would leave one pose; give it times or {SPEED}"
        ));
    }
    let (mut poses, mut cuts) = (Vec::with_capacity(frames), Vec::new());
    for line in trace.lines() {
        cuts.extend((!poses.is_empty()).then_some(poses.len()));
        poses.extend(trace.frames_of(line, fps));
    }
    Ok(Trace { label: format!("{} at {fps} fps", trace.label), poses, cuts, ..trace })
}

/// Each point faces the next that is clearly elsewhere. The last keep the heading they came with.
fn headings<T>(line: &[T], position: impl Fn(&T) -> [f64; 3]) -> Vec<f64> {
    let mut headings = Vec::with_capacity(line.len());
    for (index, point) in line.iter().enumerate() {
        let (from, to) = (position(&line[headings.len()]), position(point));
        if libm::hypot(to[0] - from[0], to[2] - from[2]) >= LEAST_MOTION_M {
            headings.resize(index, Look::between(from, to).heading_deg);
        }
    }
    headings.resize(line.len(), headings.last().copied().unwrap_or(0.0));
    headings
}
