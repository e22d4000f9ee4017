//! From footprints in local metres to chunks.

use cellcity_core::Chunk;

use super::{Building, City, Footprints, Grid, InvalidCity};

/// The contract's default floor height.
pub const DEFAULT_FLOOR_HEIGHT_M: f64 = 3.1;

/// What is known of a building besides its outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuildingSpec {
    /// From its ground to its roof.
    pub height_m: f32,
    /// The level of its base, where the data has one.
    pub ground_m: Option<f32>,
    /// Replaces the radius that the outline gives.
    pub radius_m: Option<f32>,
    /// One of [`usage`](super::usage).
    pub usage: u8,
    /// Varies its lighting.
    pub seed: u8,
}

/// The mean of some vertices.
pub fn mean(points: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
}

/// Buildings in the order that they came, on their way to being a [`City`].
#[derive(Debug, Default)]
pub struct Layout {
    /// Unrounded, so that a building on a cell's edge falls where its coordinates say.
    positions: Vec<[f64; 2]>,
    buildings: Vec<Building>,
    footprints: Footprints,
}

impl Layout {
    /// Adds a building. `ring_lengths` cuts `points` into outer rings without closing vertices; a
    /// building that is only a position has one point and no rings.
    pub fn push(
        &mut self,
        points: &[[f64; 2]],
        ring_lengths: &[u32],
        courtyards: &[Vec<[f64; 2]>],
        spec: BuildingSpec,
    ) {
        let [x, z] = mean(points);
        let farthest_squared = points
            .iter()
            .map(|point| (point[0] - x) * (point[0] - x) + (point[1] - z) * (point[1] - z))
            .fold(0.0, f64::max);
        self.positions.push([x, z]);
        self.buildings.push(Building {
            x: x as f32,
            z: z as f32,
            height_m: spec.height_m,
            radius_m: spec.radius_m.unwrap_or(farthest_squared.sqrt() as f32),
            usage: spec.usage,
            seed: spec.seed,
            spare: [0; 2],
        });
        let mut rest = points;
        let rings = ring_lengths.iter().map(|&length| {
            let ring;
            (ring, rest) = rest.split_at(length as usize);
            ring.iter().map(|point| point.map(|metres| metres as f32))
        });
        let courtyards = courtyards.iter().map(|ring| ring.iter().map(|p| p.map(|m| m as f32)));
        self.footprints.push(rings, courtyards, spec.ground_m);
    }

    /// The grid of this half extent, or else the smallest whole number of cells that keeps all.
    pub fn grid(&self, half_extent_m: Option<f64>, chunk_size_m: f64) -> Result<Grid, InvalidCity> {
        super::validate::positive("chunk size", chunk_size_m)?;
        let half_extent_m = half_extent_m.unwrap_or_else(|| {
            let reach_m = self.positions.as_flattened().iter().fold(0.0, |r, m| m.abs().max(r));
            ((reach_m / chunk_size_m).ceil().max(1.0) * chunk_size_m).max(reach_m)
        });
        super::validate::positive("half extent", half_extent_m)?;
        if half_extent_m / chunk_size_m > f64::from(i32::MAX) {
            return Err(InvalidCity(format!(
                "a chunk size of {chunk_size_m:e} m and a half extent of {half_extent_m:e} m make too many cells"
            )));
        }
        Ok(Grid { half_extent_m, chunk_size_m })
    }

    /// Groups the buildings inside the grid into chunks, and drops the rest.
    pub fn into_city(self, label: String, grid: Grid) -> Result<City, InvalidCity> {
        let cells = self.positions.iter().map(|&position| grid.cell(position));
        let mut order: Vec<([u64; 2], usize)> =
            cells.enumerate().filter_map(|(index, cell)| Some((cell?, index))).collect();
        order.sort_unstable();

        let mut chunks = Vec::new();
        let mut buildings = Vec::with_capacity(order.len());
        let mut footprints = Footprints::default();
        for members in order.chunk_by(|a, b| a.0 == b.0) {
            let mut chunk = unbounded(grid.centre(members[0].0), buildings.len(), members.len());
            for &(_, index) in members {
                self.enclose(index, &mut chunk);
                let footprint = self.footprints.get(index);
                let rings = footprint.rings().map(|ring| ring.iter().copied());
                let courtyards = footprint.courtyards().map(|ring| ring.iter().copied());
                footprints.push(rings, courtyards, footprint.ground_m());
                buildings.push(self.buildings[index]);
            }
            chunks.push(chunk);
        }
        let city = City::new(label, DEFAULT_FLOOR_HEIGHT_M, chunks, buildings)?;
        Ok(City { footprints, grid: Some(grid), ..city })
    }

    fn enclose(&self, index: usize, chunk: &mut Chunk) {
        let Building { x, z, height_m, radius_m, .. } = self.buildings[index];
        let footprint = self.footprints.get(index);
        let square = [[x - radius_m, z - radius_m], [x + radius_m, z + radius_m]];
        let stand_in = if footprint.rings().len() == 0 { &square[..] } else { &[] };
        for &[x, z] in footprint.rings().flatten().chain(stand_in) {
            (chunk.x_min, chunk.x_max) = (chunk.x_min.min(x), chunk.x_max.max(x));
            (chunk.z_min, chunk.z_max) = (chunk.z_min.min(z), chunk.z_max.max(z));
        }
        let ground_m = footprint.ground_m().unwrap_or(0.0);
        chunk.y_min = chunk.y_min.min(ground_m);
        chunk.y_max = chunk.y_max.max(ground_m + height_m);
    }
}

impl City {
    /// The same buildings on another grid. What is not given stays as it is.
    pub fn recut(
        &self,
        half_extent_m: Option<f64>,
        chunk_size_m: Option<f64>,
    ) -> Result<Self, InvalidCity> {
        let layout = Layout {
            positions: self.buildings.iter().map(|b| [b.x.into(), b.z.into()]).collect(),
            buildings: self.buildings.clone(),
            footprints: self.footprints.clone(),
        };
        let own_size_m = self.grid.map_or(Grid::DEFAULT_CHUNK_SIZE_M, |grid| grid.chunk_size_m);
        let half_extent_m = half_extent_m.or(self.grid.map(|grid| grid.half_extent_m));
        let grid = layout.grid(half_extent_m, chunk_size_m.unwrap_or(own_size_m))?;
        let Self { chunks, buildings, footprints, grid, .. } =
            layout.into_city(String::new(), grid)?;
        Ok(Self { chunks, buildings, footprints, grid, ..self.clone() })
    }
}

/// A chunk whose bounds enclose nothing yet.
fn unbounded(centre: [f64; 2], first_building: usize, building_count: usize) -> Chunk {
    Chunk {
        centre_x: centre[0] as f32,
        centre_z: centre[1] as f32,
        x_min: f32::INFINITY,
        x_max: f32::NEG_INFINITY,
        y_min: f32::INFINITY,
        y_max: f32::NEG_INFINITY,
        z_min: f32::INFINITY,
        z_max: f32::NEG_INFINITY,
        first_building: first_building as u32,
        building_count: building_count as u32,
    }
}
