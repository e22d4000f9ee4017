//! Views that stand on the thresholds, touch a chunk's corner and revisit old ticks.

use cellcity_core::{Chunk, View};

use crate::random::Rng;

const LAST_TIME_S: f64 = 1e12;

#[derive(Default)]
pub(super) struct Camera {
    time_s: f64,
    remembered_time_s: f64,
}

impl Camera {
    /// Near enough for detail, with nothing hidden.
    pub fn over(&mut self, chunk: &Chunk, rng: &mut Rng) -> View {
        View {
            time_s: self.advance(rng),
            planes: [[0.0, 0.0, 0.0, 1.0]; 6],
            camera_x: chunk.centre_x.into(),
            camera_z: chunk.centre_z.into(),
        }
    }

    pub fn around(&mut self, chunk: &Chunk, rng: &mut Rng) -> View {
        let mut view = self.over(chunk, rng);
        let threshold_m: f64 = rng.pick(&[560.0, 1050.0, 1150.0]);
        let distance_m = match rng.below(20) {
            0 => rng.pick(&[2147483647.0, 2147483648.0, 1e19, 1e200, f64::MAX]),
            1..=4 => threshold_m,
            5..=7 => rng.pick(&[threshold_m.next_down(), threshold_m.next_up()]),
            8..=9 => threshold_m + rng.pick(&[-1.0, -1e-6, 1e-6, 0.5, 1.0]),
            10..=13 => rng.between(0.0, 1400.0),
            _ => rng.between(0.0, 300.0),
        };
        // Fifths keep a whole distance exact on the diagonal of a 3-4-5 triangle.
        let (east, south) = rng.pick(&[(5.0, 0.0), (0.0, -5.0), (-3.0, 4.0), (-4.0, -3.0)]);
        let along = |fifths: f64| (distance_m / 5.0 * fifths).clamp(f64::MIN, f64::MAX);
        view.camera_x += along(east);
        view.camera_z += along(south);
        for _ in 0..rng.pick(&[0, 0, 0, 0, 1, 1, 1, 6]) {
            view.planes[rng.index(6)] = plane(chunk, rng);
        }
        view
    }

    fn advance(&mut self, rng: &mut Rng) -> f64 {
        let ticks = |count: u32| f64::from(count) / 10.0;
        let time_s = match rng.below(24) {
            0..=5 => self.time_s,
            6..=7 => self.time_s + 0.03,
            8..=11 => self.time_s + ticks(1),
            12..=14 => self.time_s + ticks(rng.below(140)),
            15 => self.time_s - ticks(rng.below(70)),
            16 => ticks(rng.below(100_000)).next_down(),
            17 => rng.between(0.0, LAST_TIME_S),
            18 => rng.pick(&[0.0, -0.0, LAST_TIME_S]),
            // Just short of where a tick outgrows 16, 24, 25, 31 or 32 bits.
            19 => (rng.pick(&[1u64 << 16, 1 << 24, 1 << 25, 1 << 31, 1 << 32]) - 2) as f64 / 10.0,
            _ => std::mem::replace(&mut self.remembered_time_s, self.time_s),
        };
        self.time_s = time_s.clamp(0.0, LAST_TIME_S);
        self.time_s
    }
}

/// Most pass through the chunk's farthest corner, or miss it by the least that an f32 can.
fn plane(chunk: &Chunk, rng: &mut Rng) -> [f32; 4] {
    let whole = !rng.one_in(3);
    let normal = [(); 3].map(|()| {
        if whole { rng.pick(&[0.0, -0.0, 1.0, -1.0, 2.0]) } else { rng.between(-1.0, 1.0) as f32 }
    });
    let bounds =
        [(chunk.x_min, chunk.x_max), (chunk.y_min, chunk.y_max), (chunk.z_min, chunk.z_max)];
    let reach: f64 = (normal.into_iter().map(f64::from).zip(bounds))
        .map(|(along, (min, max))| (along * f64::from(min)).max(along * f64::from(max)))
        .sum();
    let slack = if rng.one_in(3) { rng.between(-200.0, 400.0) } else { 0.0 };
    [normal[0], normal[1], normal[2], rng.beside_f32((slack - reach) as f32)]
}
