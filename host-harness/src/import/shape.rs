//! A building's geometry, reduced to an outline and two elevations.

use std::collections::BTreeSet;

use super::ring::{self, Point, Ring};

/// What a reader found for a building's geometry, in its file's coordinates.
#[derive(Debug, PartialEq)]
pub enum Shape {
    /// Outer rings, and the lowest and highest z of a 3D model.
    Outline(Vec<Ring>, Option<[f64; 2]>),
    Point(Point),
    /// Why there is none.
    Missing(&'static str),
}

/// The outer ring of one polygon of a model.
#[derive(Debug)]
pub struct Face {
    pub vertices: Vec<[f64; 3]>,
    /// Ten times the level of detail: 22 for LoD 2.2.
    pub lod: u8,
    /// Whether the file calls it a footprint or a ground surface.
    pub is_ground: bool,
}

/// The faces of a building or of one of its parts, at all levels of detail.
pub type Body = Vec<Face>;

const FIRST_SOLID_LOD: u8 = 10;
const FIRST_FACADE_LOD: u8 = 30;

/// Why a point is skipped.
pub const ONLY_A_POINT: &str = "a point, not a footprint";

/// What a GeoJSON or WKT geometry is made of.
#[derive(Default)]
pub struct Pieces {
    /// Their outer rings.
    pub polygons: Vec<Vec<[f64; 3]>>,
    pub points: Vec<[f64; 3]>,
    pub has_lines: bool,
}

impl Pieces {
    /// A footprint may be draped over a slope, so z gives a height only where there are walls.
    pub fn into_shape(self) -> Shape {
        match (&self.polygons[..], &self.points[..]) {
            ([], _) if self.has_lines => return Shape::Missing("a line, not a footprint"),
            ([], &[[x, y, _]]) => return Shape::Point([x, y]),
            ([], [_, ..]) => return Shape::Missing(ONLY_A_POINT),
            _ => {}
        }
        let face = |vertices| Face { vertices, lod: FIRST_SOLID_LOD, is_ground: false };
        let body: Body = self.polygons.into_iter().map(face).collect();
        let is_wall = |face: &&Face| {
            elevations([*face]).is_some_and(|[low, high]| high > low)
                && ring::is_sliver(&face.plan())
        };
        if body.iter().filter(is_wall).count() >= 3 {
            return Shape::of_model(&[body]);
        }
        let rings = body.iter().map(Face::plan).filter(|ring| ring.len() >= 3);
        Shape::outline(rings.collect(), None, !body.is_empty())
    }
}

impl Shape {
    pub const NONE: Self = Self::Missing("no geometry");

    /// From a building and its parts, each of which counts at one level of detail.
    pub fn of_model(bodies: &[Body]) -> Self {
        let rings = ring::merge(bodies.iter().flat_map(|body| plan_of(body)).collect());
        let solids = bodies.iter().flat_map(|body| {
            // LoD 0 is flat, and often drawn at z = 0. From LoD 3 on, aerials are drawn too.
            let lods = || body.iter().map(|face| face.lod).filter(|&lod| lod >= FIRST_SOLID_LOD);
            let lod = lods().filter(|&lod| lod < FIRST_FACADE_LOD).max().or(lods().min());
            body.iter().filter(move |face| Some(face.lod) == lod)
        });
        Self::outline(rings, elevations(solids), bodies.iter().any(|body| !body.is_empty()))
    }

    fn outline(rings: Vec<Ring>, elevations: Option<[f64; 2]>, has_polygons: bool) -> Self {
        match (rings.is_empty(), has_polygons) {
            (false, _) => Self::Outline(rings, elevations),
            (true, true) => Self::Missing("no polygon with an area"),
            (true, false) => Self::NONE,
        }
    }
}

impl Face {
    /// The ring seen from above, without its closing vertex.
    fn plan(&self) -> Ring {
        let mut ring: Ring = self.vertices.iter().map(|&[x, y, _]| [x, y]).collect();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        ring
    }
}

fn elevations<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Option<[f64; 2]> {
    let zs = faces.into_iter().flat_map(|face| &face.vertices).map(|vertex| [vertex[2]; 2]);
    zs.reduce(|[low, high], [z, _]| [low.min(z), high.max(z)])
}

/// The outline at the lowest level of detail that gives one.
fn plan_of(body: &[Face]) -> Vec<Ring> {
    let lods: BTreeSet<u8> = body.iter().map(|face| face.lod).collect();
    let mut plans = lods.into_iter().map(|lod| {
        let faces = body.iter().filter(|face| face.lod == lod).map(|face| (face, face.plan()));
        let faces: Vec<_> = faces.filter(|(_, plan)| !ring::is_sliver(plan)).collect();
        ring::merge(underside(faces, lod))
    });
    plans.find(|rings| !rings.is_empty()).unwrap_or_default()
}

/// The faces that tile the plan once: the ground surfaces where the file names them. Otherwise a
/// solid's floors wind one way and its roofs the other, and either would do; the floors are simpler.
fn underside(faces: Vec<(&Face, Ring)>, lod: u8) -> Vec<Ring> {
    let winding = |(_, plan): &(&Face, Ring)| ring::signed_area(plan) > 0.0;
    let area = |way: bool| -> f64 {
        faces
            .iter()
            .filter(|face| winding(face) == way)
            .map(|f| ring::signed_area(&f.1).abs())
            .sum()
    };
    let top = |way: bool| {
        elevations(faces.iter().filter(|face| winding(face) == way).map(|face| face.0))
            .map(|z| z[1])
    };
    let has_ground = faces.iter().any(|(face, _)| face.is_ground);
    // The two sides of a closed solid have the same area. Anything else is a loose set of faces.
    let is_solid = lod >= FIRST_SOLID_LOD && (area(true) - area(false)).abs() < 0.1 * area(true);
    let floors = top(true) < top(false);
    let is_kept = |face: &(&Face, Ring)| {
        if has_ground { face.0.is_ground } else { !is_solid || winding(face) == floors }
    };
    faces.into_iter().filter(is_kept).map(|(_, plan)| plan).collect()
}
