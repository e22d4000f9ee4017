//! The buildings of CityGML 1.0 to 3.0, one at a time.
//!
//! Links between polygons are not followed: all of a building's polygons lie somewhere within it.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::Path;

use crate::crs::Crs;
use crate::import::attributes::{Facts, unit_symbol};
use crate::import::collector::Collector;
use crate::import::coordinates::{Convention, Declared};
use crate::import::settings::CRS;
use crate::import::shape::{Body, Face, Shape};
use crate::import::{hash, limits};
use crate::input::xml::{self, Handler, Tag, attribute};
use crate::input::{Error, quoted};

pub fn read(path: &Path, text: impl BufRead, collector: &mut Collector<'_>) -> Result<(), Error> {
    let (scopes, system_names, building, buildings) = Default::default();
    let declared = Declared::new(Convention::CityGml);
    let mut reader = Reader { collector, scopes, declared, system_names, building, buildings };
    xml::walk(path, text, &mut reader)?;
    reader.collector.finish_file(path, "line", reader.declared)
}

/// What says nothing of a building's outline or height: textures, fittings and rooms.
fn is_ignored(name: &str) -> bool {
    matches!(
        name,
        "appearance"
            | "appearanceMember"
            | "address"
            | "opening"
            | "fillingSurface"
            | "outerBuildingInstallation"
            | "interiorBuildingInstallation"
            | "buildingInstallation"
            | "interiorRoom"
            | "buildingRoom"
            | "buildingFurniture"
            | "buildingSubdivision"
            | "ImplicitGeometry"
    ) || (name.starts_with("lod")
        && (name.contains("TerrainIntersection") || name.ends_with("Curve")))
}

/// An open element. It takes its level of detail, ground, hole and member from the one around it.
#[derive(Default)]
struct Scope {
    lod: Option<u8>,
    is_ground: bool,
    is_polygon: bool,
    is_hole: bool,
    /// The building or part that it belongs to, and how far inside that it lies.
    member: usize,
    depth: usize,
    /// The field whose `value` it holds.
    field: Option<String>,
    unit: Option<String>,
    dimension: Option<usize>,
    /// For a member of the model, how many buildings came before it.
    buildings_before: Option<u64>,
}

impl Scope {
    fn inner(&self) -> Self {
        let Self { lod, is_ground, is_hole, member, depth, .. } = *self;
        Self { lod, is_ground, is_hole, member, depth: depth + 1, ..Self::default() }
    }
}

/// The building being read. The building itself comes first, and then its parts.
#[derive(Default)]
struct Building {
    line: u64,
    id: Option<String>,
    facts: Vec<Facts>,
    bodies: Vec<Body>,
    ring: Option<Vec<[f64; 3]>>,
    vertices: usize,
}

struct Reader<'a, 'b> {
    collector: &'a mut Collector<'b>,
    scopes: Vec<Scope>,
    declared: Declared,
    /// The names of its system that are known to agree.
    system_names: HashSet<String>,
    building: Option<Building>,
    buildings: u64,
}

impl Handler for Reader<'_, '_> {
    fn open(&mut self, name: &str, tag: &Tag<'_>, line: u64) -> Result<bool, String> {
        if self.scopes.is_empty() {
            check_root(name)?;
        }
        // A polygon's interior is a hole, and a solid's is a hollow.
        let is_interior = matches!(name, "interior" | "innerBoundaryIs");
        let is_in_polygon = self.scopes.last().is_some_and(|outer| outer.is_polygon);
        if is_ignored(name) || (is_interior && !is_in_polygon) {
            return Ok(false);
        }
        let mut scope = self.scopes.last().map_or_else(Scope::default, Scope::inner);
        scope.is_hole |= is_interior;
        // Only the model's envelope speaks for buildings that it does not lie in.
        if (self.building.is_some() || self.scopes.len() <= 2) && !tag.attributes_raw().is_empty() {
            self.declare(attribute(tag, "srsName"))?;
            scope.unit = attribute(tag, "uom");
            scope.field = attribute(tag, "name");
            scope.dimension = attribute(tag, "srsDimension").and_then(|text| text.parse().ok());
        }
        match (name, &mut self.building) {
            ("Building" | "BuildingPart", building) => {
                let id = attribute(tag, "id");
                let building =
                    building.get_or_insert_with(|| Building { line, id, ..Building::default() });
                (scope.member, scope.depth) = (building.facts.len(), 0);
                building.facts.push(Facts::default());
                building.bodies.push(Body::new());
            }
            ("cityObjectMember" | "featureMember", None) => {
                scope.buildings_before = Some(self.buildings)
            }
            ("GroundSurface", _) => scope.is_ground = true,
            ("Polygon" | "PolygonPatch", _) => scope.is_polygon = true,
            ("LinearRing", Some(building)) => building.ring = Some(Vec::new()),
            // CityGML 3.0 wraps a height in an object.
            ("Height", _) => scope.field = Some("height".into()),
            _ if let [b'l', b'o', b'd', digit @ b'0'..=b'4', ..] = name.as_bytes() => {
                scope.lod = Some((digit - b'0') * 10);
                scope.is_ground |= name == "lod0FootPrint";
            }
            _ => {}
        }
        self.scopes.push(scope);
        Ok(true)
    }

    fn close(&mut self, name: &str, text: &str) -> Result<(), String> {
        let Some(scope) = self.scopes.pop() else { return Ok(()) };
        if scope.buildings_before == Some(self.buildings) {
            self.collector.report.skip("a city object that is not a building", 1);
        }
        // In the model, its boundedBy and its Envelope.
        if matches!(name, "lowerCorner" | "upperCorner" | "pos")
            && self.scopes.len() == 3
            && self.building.is_none()
        {
            let mut numbers = text.split_whitespace().map_while(|word| word.parse::<f64>().ok());
            self.declared.extent.extend(numbers.next().zip(numbers.next()).map(<[f64; 2]>::from));
        }
        let Some(building) = &mut self.building else { return Ok(()) };
        match (name, &mut building.ring) {
            ("Building" | "BuildingPart", _) if scope.member == 0 => self.finish_building(),
            ("posList" | "pos" | "coordinates", Some(ring)) => {
                let before = ring.len();
                read_positions(name, text, scope.dimension, ring)?;
                building.vertices += ring.len() - before;
                limits::check_vertices(building.vertices)
            }
            ("LinearRing", ring) => {
                let Some((vertices, lod)) = ring.take().zip(scope.lod) else { return Ok(()) };
                let (body, is_ground) = (&mut building.bodies[scope.member], scope.is_ground);
                match body.last_mut().filter(|_| scope.is_hole) {
                    Some(face) => face.holes.push(vertices),
                    None => body.push(Face { vertices, holes: Vec::new(), lod, is_ground }),
                }
                Ok(())
            }
            _ if text.is_empty() => Ok(()),
            _ => {
                let (attributes, outer) = (&mut self.collector.attributes, self.scopes.last_mut());
                let field = match (name, outer) {
                    // CityGML 3.0 names a generic attribute in an element.
                    ("name", Some(outer)) if scope.depth > 1 => {
                        outer.field = Some(text.into());
                        return Ok(());
                    }
                    ("value", Some(Scope { field: Some(field), .. })) => field.as_str(),
                    _ if scope.depth == 1 || attributes.is_chosen(name) => name,
                    _ => return Ok(()),
                };
                let unit = scope.unit.as_deref().map_or("", unit_symbol);
                attributes.read(&mut building.facts[scope.member], field, &format!("{text} {unit}"))
            }
        }
    }
}

impl Reader<'_, '_> {
    fn declare(&mut self, name: Option<String>) -> Result<(), String> {
        let Some(name) = name.filter(|name| !name.is_empty()) else { return Ok(()) };
        let first = self.declared.crs.get_or_insert_with(|| name.clone());
        if *first == name
            || self.collector.options.crs.is_some()
            || !self.system_names.insert(name.clone())
        {
            return Ok(());
        }
        match (Crs::named(first), Crs::named(&name)) {
            (Ok(earlier), Ok(later)) if earlier.agrees_with(&later) => {
                // An envelope may be flat where the solids also name their vertical system.
                let states_z =
                    |crs: &Crs| crs.system().is_some_and(|s| s.vertical_unit_m.is_some());
                if states_z(&later) && !states_z(&earlier) {
                    *first = name;
                }
                Ok(())
            }
            _ => Err(format!(
                "has two coordinate systems, {} and {}; see {CRS}",
                quoted(first),
                quoted(&name)
            )),
        }
    }

    fn finish_building(&mut self) -> Result<(), String> {
        let Some(Building { line, id, facts, bodies, .. }) = self.building.take() else {
            return Ok(());
        };
        let mut whole = facts[0];
        facts[1..].iter().for_each(|part| whole.absorb(part));
        (whole.id, whole.parent_id) = (id.as_deref().map(hash::of_text), None);
        self.buildings += 1;
        self.collector.parts += facts.len() as u64 - 1;
        self.collector.add(line, Shape::of_model(&bodies), whole)
    }
}

fn check_root(name: &str) -> Result<(), String> {
    match name {
        "CityModel" | "FeatureCollection" | "Building" => Ok(()),
        "osm" => {
            Err("is OpenStreetMap XML; convert it with `osmium export FILE -o city.geojson`".into())
        }
        _ => Err(format!("is XML, but begins with {}, not with CityGML's CityModel", quoted(name))),
    }
}

fn read_positions(
    element: &str,
    text: &str,
    dimension: Option<usize>,
    ring: &mut Vec<[f64; 3]>,
) -> Result<(), String> {
    let words = text.split(|c: char| c.is_whitespace() || (c == ',' && element == "coordinates"));
    let numbers = words.filter(|word| !word.is_empty()).map(|word| {
        let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| format!("{element} has {}, which is not a number", quoted(word)))
    });
    let numbers: Vec<f64> = numbers.collect::<Result<_, _>>()?;
    // A ring ends where it began, which tells its dimension where the list does not.
    let count = numbers.len();
    let closes =
        |&d: &usize| count >= d && count.is_multiple_of(d) && numbers[..d] == numbers[count - d..];
    match dimension.or([3, 2].into_iter().find(closes)).unwrap_or(3) {
        dimension @ (2 | 3) if count.is_multiple_of(dimension) => {
            let position = |p: &[f64]| [p[0], p[1], p.get(2).copied().unwrap_or(0.0)];
            ring.extend(numbers.chunks(dimension).map(position));
            Ok(())
        }
        dimension => {
            Err(format!("{element} has {count} numbers, which are not positions of {dimension}"))
        }
    }
}
