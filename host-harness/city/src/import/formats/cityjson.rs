//! CityJSON 1.0 to 2.0, and CityJSONSeq.
//!
//! Vertices usually follow the objects that index them, so a document's faces wait in flat lists.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::properties::read_properties;
use crate::import::attributes::Facts;
use crate::import::collector::Collector;
use crate::import::shape::{Body, Face, Shape};
use crate::import::{hash, limits};
use crate::input::json::{corners, excerpt, items, member, number, text};
use crate::input::quoted;

/// Parts of parts go no deeper than this, unless they go round in a circle.
const MAX_GENERATIONS: usize = 16;

/// A building or a part.
struct Object {
    id: u64,
    is_part: bool,
    facts: Facts,
    rings: Range<usize>,
}

/// A face's outer ring, or a hole in the face before it.
struct IndexedRing {
    /// Where its vertices' indices end. They begin where those of the ring before it end.
    end: u32,
    lod: u8,
    is_ground: bool,
    is_hole: bool,
}

#[derive(Default)]
struct Document {
    objects: Vec<Object>,
    /// Each part's parent, by the hashes of their ids.
    parents: HashMap<u64, u64>,
    rings: Vec<IndexedRing>,
    indices: Vec<u32>,
    vertices: Vec<[f64; 3]>,
}

#[derive(Clone, Copy)]
struct Transform {
    scale: [f64; 3],
    translate: [f64; 3],
}

#[derive(Default)]
pub struct Reader {
    document: Document,
    /// That of the last `CityJSON` object, which the features after it share.
    transform: Option<Transform>,
    buildings: u64,
}

impl Reader {
    pub fn add_vertex(&mut self, vertex: &Value) -> Result<(), String> {
        let Some([x, y, z]) = vertex.as_array().map(Vec::as_slice) else {
            return Err(format!("a vertex is {}, which is not three numbers", excerpt(vertex)));
        };
        let [x, y, z] = [x, y, z].map(|value| {
            number(value)
                .ok_or_else(|| format!("a vertex has {}, which is not a number", excerpt(value)))
        });
        self.document.vertices.push([x?, y?, z?]);
        limits::check_vertices(self.document.vertices.len())
    }

    pub fn add_object(
        &mut self,
        id: &str,
        object: &Value,
        collector: &mut Collector<'_>,
    ) -> Result<(), String> {
        let kind = text(object, "type").ok_or("the city object has no type")?.to_lowercase();
        // An extension's types begin with a plus.
        let is = |name: &str| kind == name || (kind.starts_with('+') && kind.ends_with(name));
        let (id, is_part) = (hash::of_text(id), is("buildingpart"));
        if !is("building") && !is_part {
            // Installations, rooms and furniture belong to a building that is counted.
            if !kind.contains("building") {
                collector.report.skip("a city object that is not a building", 1);
            }
            return Ok(());
        }
        let document = &mut self.document;
        let ids =
            |name| items(member(object, name)).iter().filter_map(Value::as_str).map(hash::of_text);
        document.parents.extend(ids("children").map(|child| (child, id)));
        document
            .parents
            .extend(ids("parents").take(usize::from(is_part)).map(|parent| (id, parent)));

        let mut facts = Facts::default();
        if let Some(attributes) = member(object, "attributes") {
            read_properties(attributes, &mut facts, &mut collector.attributes)?;
        }
        let first_ring = document.rings.len();
        items(member(object, "geometry")).iter().try_for_each(|g| document.add_geometry(g))?;
        document.objects.push(Object {
            id,
            is_part,
            facts,
            rings: first_ring..document.rings.len(),
        });
        limits::check_buildings(document.objects.len())
    }

    /// Hands over the buildings of a `CityJSON` object, or of a `CityJSONFeature`.
    pub fn finish_document(
        &mut self,
        rest: &Value,
        is_header: bool,
        collector: &mut Collector<'_>,
    ) -> Result<(), String> {
        if is_header {
            self.transform = Some(header_transform(rest)?);
        }
        let transform = self.transform.ok_or(
            "a CityJSONFeature needs the CityJSON object of its file's first line, which holds the transform",
        )?;
        let document = std::mem::take(&mut self.document);
        for family in document.families().chunk_by(|a, b| a.0 == b.0) {
            self.buildings += 1;
            let members = || family.iter().map(|&(.., index)| &document.objects[index]);
            let mut facts = document.objects[family[0].2].facts;
            members().skip(1).for_each(|part| facts.absorb(&part.facts));
            (facts.id, facts.parent_id) = (Some(document.objects[family[0].2].id), None);
            collector.parts += family.len() as u64 - 1;
            let bodies: Result<Vec<_>, _> =
                members().map(|m| document.body(m, transform)).collect();
            bodies
                .and_then(|bodies| collector.add(self.buildings, Shape::of_model(&bodies), facts))
                .map_err(|cause| format!("building {}: {cause}", self.buildings))?;
        }
        Ok(())
    }
}

impl Document {
    fn add_geometry(&mut self, geometry: &Value) -> Result<(), String> {
        let kind = text(geometry, "type").unwrap_or_default();
        // How many arrays lie around a surface. A solid's inner shells are hollows, and do no harm.
        let depth = match kind.to_lowercase().as_str() {
            "multisurface" | "compositesurface" => 1,
            "solid" => 2,
            "multisolid" | "compositesolid" => 3,
            "multipoint" | "multilinestring" | "geometryinstance" => return Ok(()),
            _ => return Err(format!("{} is not a type of CityJSON geometry", quoted(kind))),
        };
        let lod =
            member(geometry, "lod").and_then(number).map_or(10, |lod| (lod * 10.0).round() as u8);
        let semantics = member(geometry, "semantics").unwrap_or(&Value::Null);
        let kinds = items(member(semantics, "surfaces"));
        let is_ground = |value: &Value| {
            let surface = value.as_u64().and_then(|index| kinds.get(index as usize));
            surface
                .and_then(|s| text(s, "type"))
                .is_some_and(|t| t.eq_ignore_ascii_case("GroundSurface"))
        };
        let boundaries = member(geometry, "boundaries").ok_or("a geometry has no boundaries")?;
        let values = member(semantics, "values").unwrap_or(&Value::Null);
        each_surface(boundaries, values, depth, &mut |surface, value| {
            for (position, ring) in nested(surface)?.iter().enumerate() {
                for index in nested(ring)? {
                    let whole = number(index).filter(|&n| f64::from(n as u32) == n);
                    let not_an_index =
                        || format!("{} is not the index of a vertex", excerpt(index));
                    self.indices.push(whole.ok_or_else(not_an_index)? as u32);
                }
                let (end, is_ground) = (self.indices.len() as u32, is_ground(value));
                self.rings.push(IndexedRing { end, lod, is_ground, is_hole: position > 0 });
            }
            limits::check_vertices(self.indices.len())
        })
    }

    /// For each object: where its family first appears, whether it is a part, and its index. Sorted,
    /// so that a family lies together with its building first.
    fn families(&self) -> Vec<(usize, bool, usize)> {
        let mut firsts = HashMap::new();
        let mut families: Vec<_> = (self.objects.iter().enumerate())
            .map(|(index, object)| {
                let parent = |id: &u64| self.parents.get(id).copied().filter(|_| object.is_part);
                let ancestors = std::iter::successors(Some(object.id), parent);
                let root = ancestors.take(MAX_GENERATIONS).last();
                (*firsts.entry(root).or_insert(index), object.is_part, index)
            })
            .collect();
        families.sort_unstable();
        families
    }

    fn body(
        &self,
        object: &Object,
        Transform { scale, translate }: Transform,
    ) -> Result<Body, String> {
        let vertex = |&index: &u32| match self.vertices.get(index as usize) {
            Some(vertex) => Ok([0, 1, 2].map(|axis| vertex[axis] * scale[axis] + translate[axis])),
            None => {
                Err(format!("it uses vertex {index}, but there are only {}", self.vertices.len()))
            }
        };
        let mut body = Body::new();
        for index in object.rings.clone() {
            let IndexedRing { end, lod, is_ground, is_hole } = self.rings[index];
            let start = index.checked_sub(1).map_or(0, |before| self.rings[before].end);
            let vertices = self.indices[start as usize..end as usize].iter().map(vertex);
            let vertices: Result<Vec<_>, String> = vertices.collect();
            match body.last_mut().filter(|_| is_hole) {
                Some(face) => face.holes.extend(vertices),
                None => body.push(Face { vertices: vertices?, holes: Vec::new(), lod, is_ground }),
            }
        }
        Ok(body)
    }
}

/// Visits each surface with its semantic value, which is nested in the same way or is null.
fn each_surface(
    boundaries: &Value,
    values: &Value,
    depth: u8,
    visit: &mut dyn FnMut(&Value, &Value) -> Result<(), String>,
) -> Result<(), String> {
    if depth == 0 {
        return visit(boundaries, values);
    }
    let mut inner = nested(boundaries)?.iter().enumerate();
    inner.try_for_each(|(index, inner)| each_surface(inner, &values[index], depth - 1, visit))
}

fn nested(value: &Value) -> Result<&[Value], &'static str> {
    value.as_array().map(Vec::as_slice).ok_or("its boundaries are not nested as its type requires")
}

fn header_transform(header: &Value) -> Result<Transform, String> {
    let version = member(header, "version").map(|version| version.to_string().replace('"', ""));
    let version = version.unwrap_or_default();
    if !(version.is_empty() || version.starts_with(['1', '2'])) {
        return Err(format!("is CityJSON {}; versions 1.0 to 2.0 are read", quoted(&version)));
    }
    // Version 1.0 may hold its coordinates as they are.
    let Some(transform) = member(header, "transform") else {
        return Ok(Transform { scale: [1.0; 3], translate: [0.0; 3] });
    };
    let triple = |name| {
        let numbers: Option<Vec<f64>> = items(member(transform, name)).iter().map(number).collect();
        let triple = numbers.and_then(|numbers| numbers.try_into().ok());
        triple.ok_or_else(|| format!("the transform's {name} is not three numbers"))
    };
    Ok(Transform { scale: triple("scale")?, translate: triple("translate")? })
}

pub fn extent(header: &Value) -> Vec<[f64; 2]> {
    corners(member(header, "metadata").and_then(|metadata| member(metadata, "geographicalExtent")))
}

pub fn crs(header: &Value) -> Option<String> {
    let system = member(member(header, "metadata")?, "referenceSystem")?;
    Some(system.as_str().map_or_else(|| excerpt(system), Into::into))
}

/// The title and the publisher, under the names of version 1.0 or of later ones.
pub fn credit(header: &Value) -> Option<String> {
    let metadata = member(header, "metadata")?;
    let title = text(metadata, "title").or(text(metadata, "datasetTitle"));
    let contact = member(metadata, "pointOfContact").or(member(metadata, "datasetPointOfContact"));
    let publisher = contact.and_then(|c| text(c, "organization").or(text(c, "contactName")));
    let parts: Vec<_> = title.into_iter().chain(publisher).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
