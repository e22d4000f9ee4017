//! A building's geometry, reduced to an outline and two elevations.

use std::collections::BTreeSet;

use super::ring::{self, Point, Ring};

/// What a reader found for a building's geometry, in its file's coordinates.
#[derive(Debug, PartialEq)]
pub enum Shape {
    Outline {
        /// The outer ones.
        rings: Vec<Ring>,
        courtyards: Vec<Ring>,
        /// The lowest and highest z of a 3D model.
        elevations: Option<[f64; 2]>,
    },
    Point(Point),
    /// Why there is none.
    Missing(&'static str),
}

/// One polygon of a model.
#[derive(Debug)]
pub struct Face {
    /// Its outer ring.
    pub vertices: Vec<[f64; 3]>,
    pub holes: Vec<Vec<[f64; 3]>>,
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
pub struct Primitives {
    polygons: Vec<Face>,
    pub points: Vec<[f64; 3]>,
    pub has_lines: bool,
}

impl Primitives {
    pub fn add_polygon(&mut self, vertices: Vec<[f64; 3]>, holes: Vec<Vec<[f64; 3]>>) {
        self.polygons.push(Face { vertices, holes, lod: FIRST_SOLID_LOD, is_ground: false });
    }

    /// A footprint may be draped over a slope, so z gives a height only where there are walls.
    pub fn into_shape(self) -> Shape {
        match (&self.polygons[..], &self.points[..]) {
            ([], _) if self.has_lines => return Shape::Missing("a line, not a footprint"),
            ([], &[[x, y, _]]) => return Shape::Point([x, y]),
            ([], [_, ..]) => return Shape::Missing(ONLY_A_POINT),
            _ => {}
        }
        let body = self.polygons;
        let is_wall = |face: &&Face| {
            elevations([*face]).is_some_and(|[low, high]| high > low)
                && ring::is_sliver(&face.plan())
        };
        if body.iter().filter(is_wall).count() >= 3 {
            return Shape::of_model(&[body]);
        }
        let rings = body.iter().map(Face::plan).filter(|ring| ring.len() >= 3);
        let courtyards = body.iter().flat_map(Face::hole_plans).collect();
        Shape::outline(rings.collect(), courtyards, None, !body.is_empty())
    }
}

impl Shape {
    pub const NONE: Self = Self::Missing("no geometry");

    /// From a building and its parts, each of which counts at one level of detail.
    pub fn of_model(bodies: &[Body]) -> Self {
        let (rings, floors): (Vec<_>, Vec<_>) = bodies.iter().map(|body| plan_of(body)).unzip();
        let rings = ring::merge(rings.into_iter().flatten().collect());
        let courtyards = courtyards(&floors.concat());
        let solids = bodies.iter().flat_map(|body| {
            // LoD 0 is flat, and often drawn at z = 0. From LoD 3 on, aerials are drawn too.
            let lods = || body.iter().map(|face| face.lod).filter(|&lod| lod >= FIRST_SOLID_LOD);
            let lod = lods().filter(|&lod| lod < FIRST_FACADE_LOD).max().or(lods().min());
            body.iter().filter(move |face| Some(face.lod) == lod)
        });
        let has_polygons = bodies.iter().any(|body| !body.is_empty());
        Self::outline(rings, courtyards, elevations(solids), has_polygons)
    }

    fn outline(
        rings: Vec<Ring>,
        courtyards: Vec<Ring>,
        elevations: Option<[f64; 2]>,
        has_polygons: bool,
    ) -> Self {
        match (rings.is_empty(), has_polygons) {
            (false, _) => Self::Outline { rings, courtyards, elevations },
            (true, true) => Self::Missing("no polygon with an area"),
            (true, false) => Self::NONE,
        }
    }
}

impl Face {
    fn plan(&self) -> Ring {
        from_above(&self.vertices)
    }

    /// A hole that strays beyond the face is no courtyard.
    fn hole_plans(&self) -> Vec<Ring> {
        if self.holes.is_empty() {
            return Vec::new();
        }
        let [min, max] = ring::bounds(&self.plan());
        let is_within = |point: &Point| (0..2).all(|i| (min[i]..=max[i]).contains(&point[i]));
        let holes = self.holes.iter().map(|hole| from_above(hole));
        holes.filter(|hole| hole.len() >= 3 && hole.iter().all(is_within)).collect()
    }
}

/// A ring without its z and its closing vertex.
fn from_above(vertices: &[[f64; 3]]) -> Ring {
    let mut ring: Ring = vertices.iter().map(|&[x, y, _]| [x, y]).collect();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    ring
}

fn elevations<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Option<[f64; 2]> {
    let zs = faces.into_iter().flat_map(|face| &face.vertices).map(|vertex| [vertex[2]; 2]);
    zs.reduce(|[low, high], [z, _]| [low.min(z), high.max(z)])
}

/// The outline at the lowest level of detail that gives one, and the faces that it was made of.
fn plan_of(body: &[Face]) -> (Vec<Ring>, Vec<&Face>) {
    let lods: BTreeSet<u8> = body.iter().map(|face| face.lod).collect();
    let mut plans = lods.into_iter().map(|lod| {
        let faces = body.iter().filter(|face| face.lod == lod).map(|face| (face, face.plan()));
        let floors = underside(faces.filter(|(_, plan)| !ring::is_sliver(plan)).collect(), lod);
        (ring::merge(floors.iter().map(|face| face.plan()).collect()), floors)
    });
    plans.find(|(rings, _)| !rings.is_empty()).unwrap_or_default()
}

/// The holes in some floors and between them, apart from those that another floor covers.
fn courtyards(floors: &[&Face]) -> Vec<Ring> {
    // Keeps the time linear for a model of very many loose faces.
    const MAX_COURTYARDS: usize = 64;
    let floors: Vec<_> = floors.iter().map(|face| (face.plan(), face.hole_plans())).collect();
    let between = ring::enclosed(floors.iter().map(|(plan, _)| plan.clone()).collect());
    let within = floors.iter().flat_map(|(_, holes)| holes).cloned();
    let mut open: Vec<Ring> = Vec::new();
    for hole in within.chain(between).take(MAX_COURTYARDS) {
        let point = ring::inner_point(&hole);
        let holds = |ring: &Ring| ring::contains(ring, point);
        let is_covered = floors.iter().any(|(plan, holes)| holds(plan) && !holes.iter().any(holds));
        if !is_covered && !open.iter().any(holds) {
            open.push(hole);
        }
    }
    open
}

/// The faces that tile the plan once: the ground surfaces where the file names them. Otherwise a
/// solid's floors wind one way and its roofs the other, and either would do; the floors are simpler.
fn underside(faces: Vec<(&Face, Ring)>, lod: u8) -> Vec<&Face> {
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
    faces.into_iter().filter(is_kept).map(|(face, _)| face).collect()
}
