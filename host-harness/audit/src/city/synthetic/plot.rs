//! A convex piece of land, and how to cut it.

use crate::city::layout::mean;

/// A convex polygon, in metres east and south.
#[derive(Clone)]
pub(super) struct Plot(pub Vec<[f64; 2]>);

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

impl Plot {
    pub fn square(half_side_m: f64) -> Self {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Self(corners.map(|corner| corner.map(|sign| sign * half_side_m)).to_vec())
    }

    fn edges(&self) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    pub fn middle(&self) -> [f64; 2] {
        mean(&self.0)
    }

    pub fn area_m2(&self) -> f64 {
        self.edges().map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0
    }

    /// The compass of its longest edge, in radians from east towards south.
    pub fn grain(&self) -> f64 {
        let edges = self.edges().map(|(a, b)| [b[0] - a[0], b[1] - a[1]]);
        let longest = edges.max_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b)));
        longest.map_or(0.0, |[x, z]| libm::atan2(z, x))
    }

    /// Where it begins and ends along a direction.
    pub fn span(&self, angle: f64) -> (f64, f64) {
        let along = direction(angle);
        let reaches = self.0.iter().map(|&point| dot(point, along));
        reaches.fold((f64::MAX, f64::MIN), |(min, max), m| (min.min(m), max.max(m)))
    }

    /// The land before and after a gap that crosses a direction, `at_m` along it.
    pub fn cut(&self, angle: f64, at_m: f64, gap_m: f64) -> [Self; 2] {
        let along = direction(angle);
        [1.0, -1.0].map(|sign| self.clip(along.map(|v| sign * v), sign * at_m - gap_m / 2.0))
    }

    fn clip(&self, along: [f64; 2], limit_m: f64) -> Self {
        let mut kept = Vec::new();
        for (a, b) in self.edges() {
            let (a_beyond, b_beyond) = (dot(a, along) - limit_m, dot(b, along) - limit_m);
            if a_beyond <= 0.0 {
                kept.push(a);
            }
            if a_beyond * b_beyond < 0.0 {
                let share = a_beyond / (a_beyond - b_beyond);
                kept.push([0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share));
            }
        }
        Self(kept)
    }

    /// The same shape, scaled about its middle.
    pub fn shrunk(&self, scale: f64) -> Self {
        let middle = self.middle();
        let towards = |point: &[f64; 2]| [0, 1].map(|i| middle[i] + (point[i] - middle[i]) * scale);
        Self(self.0.iter().map(towards).collect())
    }
}

fn direction(angle: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(angle);
    [cos, sin]
}
