//! The point of the plane where overlapping discs weigh most.
//!
//! The heaviest region is an intersection of discs, so it is a whole disc or has a corner where two
//! circles cross. Branch and bound over a quadtree drops each square that cannot beat the best point
//! so far, and where few circles are left it tries every crossing.

use std::cmp::Reverse;
use std::f64::consts::PI;

/// Metres east and south.
pub type Point = [f64; 2];

/// With no more circles than this through a square, trying their crossings beats splitting it.
const FEW_CIRCLES: usize = 10;
/// Every disc holds a whole square of this size, so one that no circle crosses is still sampled.
const MAX_LEAF_HALF_SIDE_M: f64 = 64.0;

/// An open disc, with a radius of some hundreds of metres.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub centre: Point,
    pub radius_m: f64,
    pub bytes: u64,
}

impl Disc {
    fn holds(&self, point: Point) -> bool {
        distance_m(self.centre, point) < self.radius_m
    }
}

/// As a worker computes it, to the bit.
pub fn distance_m(a: Point, b: Point) -> f64 {
    let (east, south) = (a[0] - b[0], a[1] - b[1]);
    (east * east + south * south).sqrt()
}

pub fn bytes_at(discs: &[Disc], point: Point) -> u64 {
    discs.iter().filter(|disc| disc.holds(point)).map(|disc| disc.bytes).sum()
}

#[derive(Clone, Copy, Debug)]
pub struct Heaviest {
    pub point: Point,
    pub bytes: u64,
}

/// The point lies well inside its region, and has as few decimals as the region allows.
pub fn heaviest(discs: impl Iterator<Item = Disc>) -> Heaviest {
    let discs = merged(discs);
    let point = discs.iter().max_by_key(|disc| disc.bytes).map_or([0.0; 2], |disc| disc.centre);
    let mut best = Heaviest { point, bytes: bytes_at(&discs, point) };

    let reach_m = |disc: &Disc| disc.centre[0].abs().max(disc.centre[1].abs()) + disc.radius_m;
    // A power of two keeps every square's centre exact.
    let half_side_m = discs.iter().map(reach_m).fold(1.0, f64::max).log2().ceil().exp2();
    Square::new([0.0; 2], half_side_m, 0, &discs).search(&mut best);

    let point = rounded(&discs, centred(&discs, best.point), best.bytes).unwrap_or(best.point);
    debug_assert_eq!(bytes_at(&discs, point), best.bytes);
    Heaviest { point, ..best }
}

/// No split would part equal circles, so they become one.
fn merged(discs: impl Iterator<Item = Disc>) -> Vec<Disc> {
    let key = |disc: &Disc| [disc.centre[0], disc.centre[1], disc.radius_m].map(f64::to_bits);
    let mut discs: Vec<Disc> = discs.filter(|disc| disc.bytes > 0).collect();
    discs.sort_by_key(key);
    let equal = discs.chunk_by(|a, b| key(a) == key(b));
    equal.map(|same| Disc { bytes: same.iter().map(|disc| disc.bytes).sum(), ..same[0] }).collect()
}

struct Square {
    centre: Point,
    half_side_m: f64,
    /// Well above any rounding error here. A region thinner than twice this may be overlooked.
    margin_m: f64,
    /// Of the discs that hold all of it.
    certain_bytes: u64,
    /// The discs whose circle runs through it.
    crossing: Vec<Disc>,
    /// No point of it weighs more.
    bound_bytes: u64,
}

impl Square {
    fn new(centre: Point, half_side_m: f64, mut certain_bytes: u64, discs: &[Disc]) -> Self {
        let margin_m =
            5e-10 + 8.0 * f64::EPSILON * (centre[0].abs() + centre[1].abs() + half_side_m);
        let mut crossing = Vec::new();
        for disc in discs {
            let offset = [0, 1].map(|axis| (disc.centre[axis] - centre[axis]).abs());
            let nearest_m = distance_m(offset.map(|m| (m - half_side_m).max(0.0)), [0.0; 2]);
            let farthest_m = distance_m(offset, [-half_side_m; 2]);
            if farthest_m < disc.radius_m - 2.0 * margin_m {
                certain_bytes += disc.bytes;
            } else if nearest_m < disc.radius_m {
                crossing.push(*disc);
            }
        }
        let bound_bytes = certain_bytes + crossing.iter().map(|disc| disc.bytes).sum::<u64>();
        Self { centre, half_side_m, margin_m, certain_bytes, crossing, bound_bytes }
    }

    fn search(&self, best: &mut Heaviest) {
        if self.bound_bytes > best.bytes {
            self.sample(self.centre, best);
        }
        if self.bound_bytes <= best.bytes || self.half_side_m < self.margin_m / 2.0 {
            return;
        }
        if self.crossing.len() <= FEW_CIRCLES && self.half_side_m <= MAX_LEAF_HALF_SIDE_M {
            return self.sample_crossings(best);
        }
        let half = self.half_side_m / 2.0;
        let mut quarters = [[-half, -half], [-half, half], [half, -half], [half, half]].map(|to| {
            let centre = [self.centre[0] + to[0], self.centre[1] + to[1]];
            Self::new(centre, half, self.certain_bytes, &self.crossing)
        });
        quarters.sort_by_key(|quarter| Reverse(quarter.bound_bytes));
        quarters.iter().for_each(|quarter| quarter.search(best));
    }

    fn sample_crossings(&self, best: &mut Heaviest) {
        let reach_m = self.half_side_m + self.margin_m / 2.0;
        let is_here = |point: &Point| (0..2).all(|i| (point[i] - self.centre[i]).abs() <= reach_m);
        for (index, a) in self.crossing.iter().enumerate() {
            for b in &self.crossing[..index] {
                for point in crossings(a, b, self.margin_m).into_iter().flatten().filter(is_here) {
                    self.sample(point, best);
                }
            }
        }
    }

    fn sample(&self, point: Point, best: &mut Heaviest) {
        let bytes = self.certain_bytes + bytes_at(&self.crossing, point);
        if bytes > best.bytes {
            *best = Heaviest { point, bytes };
        }
    }
}

/// Where two circles cross once both have shrunk by the margin, which is just inside both discs.
fn crossings(a: &Disc, b: &Disc, margin_m: f64) -> Option<[Point; 2]> {
    let (from_a, from_b) = (a.radius_m - margin_m, b.radius_m - margin_m);
    let apart = distance_m(a.centre, b.centre);
    let along = (apart + (from_a - from_b) * (from_a + from_b) / apart) / 2.0;
    let aside = ((from_a - along) * (from_a + along)).sqrt();
    let [east, south] = [0, 1].map(|axis| (b.centre[axis] - a.centre[axis]) / apart);
    let [x, z] = a.centre;
    let point = |aside: f64| [x + along * east - aside * south, z + along * south + aside * east];
    aside.is_finite().then(|| [aside, -aside].map(point))
}

/// Moves away from the edges of the point's region, to the middle of one chord after another.
fn centred(discs: &[Disc], mut point: Point) -> Point {
    const CHORDS: u32 = 40;
    let holding: Vec<&Disc> = discs.iter().filter(|disc| disc.holds(point)).collect();
    for turn in 0..CHORDS {
        let (south, east) = libm::sincos(f64::from(turn) * 0.38 * PI);
        let (mut back, mut ahead) = (f64::MIN, f64::MAX);
        for disc in &holding {
            let [x, z] = [0, 1].map(|axis| disc.centre[axis] - point[axis]);
            let (along, aside) = (x * east + z * south, x * south - z * east);
            let half_chord = (disc.radius_m * disc.radius_m - aside * aside).max(0.0).sqrt();
            (back, ahead) = (back.max(along - half_chord), ahead.min(along + half_chord));
        }
        let step = back.midpoint(ahead);
        point = [point[0] + step * east, point[1] + step * south];
    }
    point
}

fn rounded(discs: &[Disc], point: Point, bytes: u64) -> Option<Point> {
    // Adding zero turns -0 into 0.
    let to_decimals = |scale: f64| point.map(|m| (m * scale).round() / scale + 0.0);
    let mut candidates = (0..10).map(|decimals| to_decimals(10_u64.pow(decimals) as f64));
    candidates.find(|&point| bytes_at(discs, point) == bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn disc(x: f64, z: f64, radius_m: f64, bytes: u64) -> Disc {
        Disc { centre: [x, z], radius_m, bytes }
    }

    fn most(discs: &[Disc]) -> u64 {
        heaviest(discs.iter().copied()).bytes
    }

    /// Shares nothing with the search: just inside each circle, it tries the middle of every arc.
    fn most_by_arcs(discs: &[Disc]) -> u64 {
        let around = |a: &Disc| {
            let radius_m = a.radius_m - 1e-7;
            let mut angles = vec![-PI, PI];
            for b in discs {
                let [east, south] = [0, 1].map(|axis| b.centre[axis] - a.centre[axis]);
                let apart = east.hypot(south);
                let cosine = (apart.powi(2) + radius_m.powi(2) - b.radius_m.powi(2))
                    / (2.0 * apart * radius_m);
                let ends = [-1.0, 1.0].map(|side| south.atan2(east) + side * cosine.acos());
                let ends = ends.into_iter().filter(|angle| angle.is_finite());
                angles.extend(ends.map(|angle| (angle + PI).rem_euclid(2.0 * PI) - PI));
            }
            angles.sort_by(f64::total_cmp);
            let middles = angles.windows(2).map(|ends| ends[0].midpoint(ends[1]).sin_cos());
            let on_arc = |(sin, cos)| [a.centre[0] + radius_m * cos, a.centre[1] + radius_m * sin];
            middles.map(|middle: (f64, f64)| bytes_at(discs, on_arc(middle))).max()
        };
        discs.iter().filter_map(around).max().unwrap_or(0)
    }

    #[test]
    fn discs_that_only_touch_share_no_point() {
        let apart = |m: f64| most(&[disc(0.3, 7.0, 560.0, 2), disc(0.3, 7.0 + m, 560.0, 3)]);
        assert_eq!([1120.0, 1120.0 - 1e-8].map(apart), [3, 5]);
    }

    #[test]
    fn a_region_a_micrometre_wide_is_found_far_from_the_origin() {
        // With a radius of 560 m, all three circles would pass through one point.
        let around = |radius_m: f64| {
            let centres = [[560.0, 0.0], [-336.0, 448.0], [-336.0, -448.0]];
            most(&centres.map(|[x, z]| disc(x + 40_000.25, z - 9_000.5, radius_m, 1)))
        };
        assert_eq!([560.0, 560.000_001].map(around), [2, 3]);
    }

    #[test]
    fn nothing_weighs_nothing_and_a_lone_disc_is_found_anywhere() {
        assert_eq!(most(&[]), 0);
        assert_eq!(most(&[disc(0.0, 0.0, 560.0, 1), disc(3e38, -3e38, 560.0, 2)]), 2);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, failure_persistence: None, ..ProptestConfig::default() })]

        /// On steps of 70 and 112 m, many circles touch or pass through one point.
        #[test]
        fn the_search_agrees_with_a_walk_round_every_circle(
            step_m in prop::sample::select(vec![1.37, 70.0, 112.0, 128.0, 350.0]),
            cells in prop::collection::vec((0..2400, 0..2400, any::<bool>(), 0..50_u64), 0..60),
        ) {
            let snap = |m: i32| (f64::from(m) / step_m).floor() * step_m;
            let radius_m = |is_wide| if is_wide { 1050.0 } else { 560.0 };
            let discs: Vec<Disc> = cells
                .into_iter()
                .map(|(x, z, is_wide, bytes)| disc(snap(x), snap(z), radius_m(is_wide), bytes))
                .collect();
            let found = heaviest(discs.iter().copied());
            prop_assert_eq!(found.bytes, most_by_arcs(&discs));
            prop_assert_eq!(found.bytes, bytes_at(&discs, found.point));
        }
    }
}
