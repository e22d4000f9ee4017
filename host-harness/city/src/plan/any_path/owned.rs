//! One worker's chunks, as weights on the map.

use cellcity_core::{ANALYTIC_FROM_M, Chunk, View};

use super::discs::{Disc, Point, distance_m};
use crate::city::City;
use crate::invoice::ChunkInvoice;
use crate::trace::Pose;

/// From here the standard camera sees 1,800 m of ground each way.
const OVERHEAD_M: f64 = 3000.0;
const CLOSE_UP_M: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Owned<'a> {
    pub id: u32,
    pub centre: Point,
    pub table_bytes: u64,
    pub detail_bytes: u64,
    chunk: &'a Chunk,
}

impl<'a> Owned<'a> {
    pub fn new(city: &'a City, id: u32) -> Self {
        let (chunk, invoice) = (&city.chunks()[id as usize], ChunkInvoice::of(city, id));
        let centre = [chunk.centre_x, chunk.centre_z].map(f64::from);
        let (table_bytes, detail_bytes) = (invoice.table_bytes, invoice.detail_bytes());
        Self { id, centre, table_bytes, detail_bytes, chunk }
    }

    pub fn table_within(&self, radius_m: f64) -> Disc {
        Disc { centre: self.centre, radius_m, bytes: self.table_bytes }
    }

    pub fn detail_within(&self, radius_m: f64) -> Disc {
        Disc { centre: self.centre, radius_m, bytes: self.detail_bytes }
    }

    /// Looks down from just above its ground. Other chunks in view could evict its table before its
    /// own job asks for detail, and so hide the fallback.
    pub fn close_up(&self) -> Pose {
        let [[x_min, x_max], [y, _], [z_min, z_max]] = self.bounds();
        let [x, z] = [self.centre[0].clamp(x_min, x_max), self.centre[1].clamp(z_min, z_max)];
        let pose = Pose::looking(0.0, [x, y + CLOSE_UP_M, z], 0.0, -90.0);
        if distance_m(self.centre, [x, z]) < ANALYTIC_FROM_M && sees(&pose, [x, y, z]) {
            pose
        } else {
            pose_over(&[*self], self.centre, ANALYTIC_FROM_M, 0.0)
        }
    }

    fn bounds(&self) -> [[f64; 2]; 3] {
        let Chunk { x_min, x_max, y_min, y_max, z_min, z_max, .. } = *self.chunk;
        [[x_min, x_max], [y_min, y_max], [z_min, z_max]].map(|span| span.map(f64::from))
    }
}

/// A worker sees a chunk if any point of its bounds is in view.
fn sees(pose: &Pose, [x, y, z]: [f64; 3]) -> bool {
    let planes = pose.planes.map(|plane| plane.map(f64::from));
    planes.iter().all(|[a, b, c, d]| a * x + b * y + c * z + d > 0.0)
}

/// A pose at `point` that sees all the chunks within `radius_m`: the standard camera looking down,
/// or else one with planes that hide nothing.
pub fn pose_over(chunks: &[Owned<'_>], point: Point, radius_m: f64, time_s: f64) -> Pose {
    let position = [point[0], OVERHEAD_M, point[1]];
    let pose = Pose::looking(time_s, position, 0.0, -90.0);
    let mut near = chunks.iter().filter(|chunk| distance_m(chunk.centre, point) < radius_m);
    if near.all(|chunk| sees(&pose, chunk.bounds().map(|[min, max]| min.midpoint(max)))) {
        pose
    } else {
        Pose::with_planes(time_s, position, View::OPEN_PLANES)
    }
}
