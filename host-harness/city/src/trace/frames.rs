//! Resampling to a frame rate.

use std::iter::once;

use super::{Pose, Trace};

/// Keeps a line's last pose when it misses a frame by no more than rounding.
const FRAME_SLACK: f64 = 1e-6;

impl Trace {
    /// The same path at a steady rate. Poses are made as they are asked for, so a replay of
    /// `trace.frames(60.0).map(|pose| pose.view())` takes no memory for them.
    ///
    /// The camera moves in straight lines and turns the shorter way. A pose given by planes lends
    /// them to the frames nearest to it. There are no frames in the gap between two lines of a
    /// file, nor where time runs backwards.
    ///
    /// # Panics
    /// Unless `per_second` is finite and positive.
    pub fn frames(&self, per_second: f64) -> impl Iterator<Item = Pose> + Clone {
        assert!(per_second.is_finite() && per_second > 0.0, "a frame rate must be positive");
        self.lines().flat_map(move |line| self.frames_of(line, per_second))
    }

    pub(super) fn frames_of<'a>(
        &'a self,
        line: &'a [Pose],
        per_second: f64,
    ) -> impl Iterator<Item = Pose> + Clone {
        (0..frame_count(line, per_second)).map(move |frame| {
            let time_s = line[0].time_s + frame as f64 / per_second;
            let next = line.partition_point(|pose| pose.time_s <= time_s).max(1);
            let before = &line[next - 1];
            let pose = line.get(next).map_or(*before, |after| {
                let part = (time_s - before.time_s) / (after.time_s - before.time_s);
                between(before, &self.arriving(before, after), part)
            });
            Pose { time_s, ..pose }
        })
    }

    /// The camera as it reaches `to`. If it faces its motion, it turns only once it is there: a blend of
    /// headings would turn it away from a long, straight road.
    pub(super) fn arriving(&self, from: &Pose, to: &Pose) -> Pose {
        match from.look.zip(to.look).filter(|_| self.faces_its_motion) {
            Some((motion, look)) => {
                Pose::looking(to.time_s, to.position, motion.heading_deg, look.pitch_deg)
            }
            None => *to,
        }
    }

    /// The stretches of unbroken motion. None is empty.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &[Pose]> + Clone {
        let starts = once(0).chain(self.cuts.iter().copied());
        let ends = self.cuts.iter().copied().chain(once(self.poses.len()));
        starts.zip(ends).flat_map(|(start, end)| {
            self.poses[start..end].chunk_by(|before, after| before.time_s <= after.time_s)
        })
    }
}

pub(super) fn frame_count(line: &[Pose], per_second: f64) -> usize {
    let duration_s = line[line.len() - 1].time_s - line[0].time_s;
    (duration_s * per_second + FRAME_SLACK + 1.0) as usize
}

pub(super) fn between(before: &Pose, after: &Pose, part: f64) -> Pose {
    let mix = |from: f64, to: f64| from + (to - from) * part;
    let time_s = mix(before.time_s, after.time_s);
    let position = [0, 1, 2].map(|axis| mix(before.position[axis], after.position[axis]));
    match before.look.zip(after.look) {
        Some((from, to)) => {
            let heading_deg = (from.heading_deg + from.turn_deg(to) * part).rem_euclid(360.0);
            Pose::looking(time_s, position, heading_deg, mix(from.pitch_deg, to.pitch_deg))
        }
        // A blend of two frustums need not be a frustum.
        None => Pose { time_s, ..if part < 0.5 { before } else { after }.moved_to(position) },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::city::City;

    #[test]
    fn frames_move_straight_and_turn_the_shorter_way() {
        let poses = vec![
            Pose::looking(1.0, [0.0, 10.0, 0.0], 350.0, 0.0),
            Pose::looking(2.0, [40.0, 10.0, -8.0], 30.0, -20.0),
        ];
        let frames: Vec<Pose> = Trace::new("", poses.clone()).frames(4.0).collect();
        assert_eq!(frames.len(), 5);
        assert_eq!(frames[2], Pose::looking(1.5, [20.0, 10.0, -4.0], 10.0, -10.0));
        assert_eq!([frames[0], frames[4]], poses[..]);
    }

    #[test]
    fn given_planes_travel_with_the_camera() {
        let east_of = |x: f32| [[1.0, 0.0, 0.0, -x]; 6];
        let at = |time_s, x: f32| Pose::with_planes(time_s, [x.into(), 0.0, 0.0], east_of(x));
        let trace = Trace::new("", vec![at(0.0, 0.0), at(1.0, 100.0)]);
        assert_eq!(trace.frames(4.0).nth(1), Some(at(0.25, 25.0)));
    }

    #[test]
    fn no_frame_bridges_a_cut_or_a_step_back_in_time() {
        let at = |time_s| Pose::looking(time_s, [0.0; 3], 0.0, 0.0);
        let mut trace = Trace::new("", [0.0, 2.0, 50.0, 51.0, 51.0, 7.0].map(at).into());
        trace.cuts = vec![2];
        let times: Vec<f64> = trace.frames(1.0).map(|pose| pose.time_s).collect();
        assert_eq!(times, [0.0, 1.0, 2.0, 50.0, 51.0, 7.0]);
        assert_eq!(Trace::new("", vec![]).frames(1.0).count(), 0);
    }

    #[test]
    fn the_standard_tour_has_7951_frames_at_60_a_second() {
        assert_eq!(Trace::standard(&City::synthetic()).frames(60.0).count(), 7951);
    }
}
