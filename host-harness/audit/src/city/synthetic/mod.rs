//! The built-in city. Land is cut again and again, by avenues, streets and then lot lines, so no two
//! footprints can overlap. Only IEEE arithmetic and `libm` are used, so every platform agrees.

mod plot;

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

use super::{BuildingSpec, City, Grid, Layout, usage};
use crate::random::Rng;
use plot::Plot;

const SEED: u64 = 0xCE11_C177;
const BUILDINGS: usize = 7_770;
const CHUNKS: usize = 233;
const CELLS_A_SIDE: u64 = 17;
const GRID: Grid = Grid { half_extent_m: CELLS_A_SIDE as f64 * 64.0, chunk_size_m: 128.0 };

/// Each avenue's cross direction in radians, distance from the centre, and width.
const AVENUES: [(f64, f64, f64); 3] =
    [(0.22, -14.0, 30.0), (1.68, 20.0, 26.0), (2.55, 330.0, 20.0)];

impl City {
    /// The built-in city: 7,770 invented buildings in 233 chunks, with towers at the centre.
    /// It is the same, bit for bit, on every platform.
    pub fn synthetic() -> Self {
        let mut planner = Planner { random: Rng::new(SEED), lots: Vec::new() };
        let mut districts = vec![Plot::square(GRID.half_extent_m)];
        for (angle, at_m, width_m) in AVENUES {
            districts = districts.iter().flat_map(|land| land.cut(angle, at_m, width_m)).collect();
        }
        districts.into_iter().for_each(|land| planner.lay_streets(land));

        let mut layout = Layout::default();
        for lot in planner.lots_to_build() {
            let (footprint, spec) = planner.build(&lot);
            layout.push(&footprint.0, &[footprint.0.len() as u32], &[], spec);
        }
        let city = layout.into_city("The built-in synthetic city".into(), GRID);
        Self { synthetic: true, ..city.expect("the generator makes only finite, positive sizes") }
    }
}

/// 1 at the centre, and falling to 0 with distance.
fn centrality([x, z]: [f64; 2], reach_m: f64) -> f64 {
    libm::exp(-(x * x + z * z) / (reach_m * reach_m))
}

/// From 0 to 1, in patches some hundreds of metres across: how coarse a neighbourhood is.
fn coarseness([x, z]: [f64; 2]) -> f64 {
    0.5 + 0.5 * libm::sin(x / 230.0 + z / 610.0 + 0.8) * libm::cos(z / 270.0 - x / 540.0)
}

struct Planner {
    random: Rng,
    lots: Vec<Plot>,
}

impl Planner {
    fn chance(&mut self, probability: f64) -> bool {
        self.random.between(0.0, 1.0) < probability
    }

    /// Cuts across the longer side, near the middle.
    fn halve(&mut self, land: &Plot, gap_m: f64, skew: f64) -> [Plot; 2] {
        let length_m = |angle: f64| land.span(angle).1 - land.span(angle).0;
        let grain = land.grain();
        let across = grain + FRAC_PI_2;
        let angle = if length_m(grain) >= length_m(across) { grain } else { across };
        let angle = angle + self.random.between(-skew, skew);
        let (start_m, end_m) = land.span(angle);
        land.cut(angle, start_m + (end_m - start_m) * self.random.between(0.38, 0.62), gap_m)
    }

    fn lay_streets(&mut self, land: Plot) {
        let (width_m, skew) = match land.area_m2() {
            90_000.0.. => (15.0, 0.2),
            22_000.0.. => (10.0, 0.05),
            6_000.0.. => (6.5, 0.0),
            100.0.. => return self.fill_block(land),
            _ => return,
        };
        self.halve(&land, width_m, skew).into_iter().for_each(|half| self.lay_streets(half));
    }

    fn fill_block(&mut self, block: Plot) {
        let middle = block.middle();
        let is_park = self.chance(0.06);
        let is_one_building = self.chance(0.018 + 0.7 * centrality(middle, 260.0));
        if is_one_building {
            self.lots.push(block);
        } else if !is_park {
            let coarse = coarseness(middle);
            let lot_m2 = 195.0 + 620.0 * coarse * coarse + 700.0 * centrality(middle, 380.0);
            self.draw_lots(block, lot_m2);
        }
    }

    fn draw_lots(&mut self, land: Plot, lot_m2: f64) {
        let area_m2 = land.area_m2();
        if area_m2 > lot_m2 * self.random.between(0.7, 1.6) {
            self.halve(&land, 1.0, 0.0).into_iter().for_each(|half| self.draw_lots(half, lot_m2));
        } else if area_m2 > 45.0 {
            self.lots.push(land);
        }
    }

    /// The lots of the cells nearest the centre, less some vacant ones.
    fn lots_to_build(&mut self) -> Vec<Plot> {
        let mut lots = std::mem::take(&mut self.lots);
        let occupied: BTreeSet<_> = lots.iter().filter_map(|lot| GRID.cell(lot.middle())).collect();
        let remoteness = |cell: [u64; 2]| {
            let [x, z] = GRID.centre(cell);
            libm::hypot(x, z) + 260.0 * coarseness([z, x])
        };
        let mut cells = Vec::from_iter(occupied);
        cells.sort_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b)));
        let town: BTreeSet<_> = cells.into_iter().take(CHUNKS).collect();
        lots.retain(|lot| GRID.cell(lot.middle()).is_some_and(|cell| town.contains(&cell)));
        while lots.len() > BUILDINGS {
            let vacant = (self.random.next_u64() % lots.len() as u64) as usize;
            lots.swap_remove(vacant);
        }
        lots
    }

    fn build(&mut self, lot: &Plot) -> (Plot, BuildingSpec) {
        let (middle, is_large) = (lot.middle(), lot.area_m2() > 1_900.0);
        let (downtown, core) = (centrality(middle, 520.0), centrality(middle, 330.0));
        let luck = self.random.between(0.0, 1.0);
        let height_m = if is_large {
            14.0 + 30.0 * luck + 215.0 * core * self.random.between(0.45, 1.0)
        } else {
            let rise_m = 13.0 + 24.0 * coarseness(middle) + 36.0 * downtown;
            7.5 + 11.0 * downtown + rise_m * luck * luck * luck
        };
        let usage = if self.chance(0.07) {
            usage::UNKNOWN
        } else if self.chance(if is_large { 0.6 * (1.0 - downtown) } else { 0.03 }) {
            usage::PUBLIC
        } else if self.chance(0.04 + height_m / 110.0) {
            usage::OFFICE
        } else if self.chance(0.1 + 0.7 * downtown) {
            usage::COMMERCIAL
        } else {
            usage::RESIDENTIAL
        };
        let seed = self.random.next_u64() as u8;
        let scale =
            if is_large { self.random.between(0.6, 0.8) } else { self.random.between(0.76, 0.94) };
        let spec =
            BuildingSpec { height_m: height_m as f32, ground_m: None, radius_m: None, usage, seed };
        (lot.shrunk(scale), spec)
    }
}
