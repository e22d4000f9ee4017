//! The buildings of all files, gathered in flat lists so that a million of them stay small.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::attributes::{Attributes, Facts, Height, MAX_HEIGHT_M, Source};
use super::coordinates::{Convention, Coordinates, Declared, Measured, NAME_THE_UNIT};
use super::options::Options;
use super::report::Report;
use super::ring::{self, Point, Ring};
use super::shape::{ONLY_A_POINT, Shape};
use super::{doubts, hash, limits};
use crate::crs::Crs;
use crate::input::Error;

/// A building or a part, before it has a place in a city.
#[derive(Clone, Debug)]
pub struct RawBuilding {
    pub points: Range<u32>,
    /// None, for a building that is only a position.
    pub rings: Range<u32>,
    courtyards: Range<u32>,
    /// Its line or its number in its file.
    pub place: u64,
    pub facts: Facts,
    pub height: Option<Height>,
    pub ground_m: Option<f32>,
    /// Of its outline, as its file gives it.
    pub hash: u64,
}

/// Every building's points, and how they divide into rings.
#[derive(Default)]
pub struct Outlines {
    points: Vec<Point>,
    ring_lengths: Vec<u32>,
    /// Few buildings have any.
    courtyards: Vec<Ring>,
}

impl Outlines {
    pub fn points(&self, building: &RawBuilding) -> &[Point] {
        &self.points[widen(&building.points)]
    }

    pub fn ring_lengths(&self, building: &RawBuilding) -> &[u32] {
        &self.ring_lengths[widen(&building.rings)]
    }

    pub fn courtyards(&self, building: &RawBuilding) -> &[Ring] {
        &self.courtyards[widen(&building.courtyards)]
    }

    pub fn rings(&self, building: &RawBuilding) -> impl Iterator<Item = &[Point]> {
        let mut rest = self.points(building);
        self.ring_lengths(building).iter().filter_map(move |&n| rest.split_off(..n as usize))
    }
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// What the points of finished files measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// Longitude and latitude.
    Earth,
    /// Metres east and north of anywhere.
    Plane,
    /// Metres east and north of the origin.
    Table,
}

struct FinishedFile {
    path: PathBuf,
    /// What [`RawBuilding::place`] counts.
    place_name: &'static str,
    first_point: u32,
}

pub struct Collector<'a> {
    pub options: &'a Options,
    pub attributes: Attributes<'a>,
    pub buildings: Vec<RawBuilding>,
    pub outlines: Outlines,
    pub frame: Option<Frame>,
    pub credits: Vec<String>,
    /// Parts that were taken into their buildings.
    pub parts: u64,
    pub report: Report,
    files: Vec<FinishedFile>,
    /// How many buildings the finished files gave, and how many points they took.
    finished: (usize, u32),
}

impl<'a> Collector<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            attributes: Attributes::new(options),
            buildings: Vec::new(),
            outlines: Outlines::default(),
            frame: None,
            credits: Vec::new(),
            parts: 0,
            report: Report::default(),
            files: Vec::new(),
            finished: (0, 0),
        }
    }

    pub fn add(&mut self, place: u64, shape: Shape, mut facts: Facts) -> Result<(), String> {
        let Outlines { points, ring_lengths, courtyards } = &mut self.outlines;
        let (first_point, first_ring) = (points.len(), ring_lengths.len());
        let (first_courtyard, mut elevations) = (courtyards.len(), None);
        match shape {
            Shape::Missing(reason) => {
                self.report.skip(reason, 1);
                return Ok(());
            }
            Shape::Point(point) => points.push(point),
            Shape::Outline { rings, courtyards: holes, elevations: z } => {
                courtyards.extend(holes);
                ring_lengths.extend(rings.iter().map(|ring| ring.len() as u32));
                points.extend(rings.into_iter().flatten());
                (elevations, facts.radius_m) = (z, None);
            }
        }
        limits::check_vertices(points.len())?;
        limits::check_buildings(self.buildings.len() + 1)?;
        let mut values = points[first_point..].iter().chain(&elevations).flatten();
        if let Some(value) = values.find(|&&value| !(value as f32).is_finite()) {
            return Err(format!("the coordinate {value:e} is out of range"));
        }
        self.attributes.finish(&mut facts);
        let modelled = elevations
            .filter(|[low, high]| high > low)
            .map(|[low, high]| Height { metres: (high - low) as f32, source: Source::Geometry });

        self.buildings.push(RawBuilding {
            points: first_point as u32..points.len() as u32,
            rings: first_ring as u32..ring_lengths.len() as u32,
            courtyards: first_courtyard as u32..courtyards.len() as u32,
            place,
            facts,
            height: facts.height(self.options.floor_height_m()).or(modelled),
            ground_m: elevations.filter(|_| modelled.is_some()).map(|[low, _]| low as f32),
            hash: 0,
        });
        Ok(())
    }

    /// Settles all that only the whole of a file can tell. A GeoJSON `crs` may be its last member.
    pub fn finish_file(
        &mut self,
        path: &Path,
        place_name: &'static str,
        declared: Declared,
    ) -> Result<(), Error> {
        let (first, first_point) = self.finished;
        self.files.push(FinishedFile { path: path.to_owned(), place_name, first_point });
        self.drop_other_things(first);
        self.finished = (self.buildings.len(), self.outlines.points.len() as u32);
        if first == self.buildings.len() {
            return Ok(());
        }
        let whole = |cause: String| Error::new(path, cause);
        let measured = self.measure(first);
        let coordinates = Coordinates::settle(&declared, &measured, self.options).map_err(whole)?;
        self.check_height_unit(first, &coordinates.crs).map_err(whole)?;
        self.scale_shapes(first, &coordinates).map_err(whole)?;
        for building in &mut self.buildings[first..] {
            let points = &mut self.outlines.points[widen(&building.points)];
            building.hash =
                hash::of_points(points.iter().map(|&p| coordinates.order.east_first(p)));
            let courtyards = self.outlines.courtyards[widen(&building.courtyards)].iter_mut();
            for point in points.iter_mut().chain(courtyards.flatten()) {
                let at = |cause| whole(cause).at(format_args!("{place_name} {}", building.place));
                *point = coordinates.convert(*point).map_err(at)?;
            }
        }

        let frame = match coordinates.crs {
            _ if declared.convention == Convention::Table => Frame::Table,
            Crs::Local(_) => Frame::Plane,
            _ => Frame::Earth,
        };
        if *self.frame.get_or_insert(frame) != frame {
            return Err(whole(
                "cannot be joined to the files before it, as only one of them has a place on the \
                 Earth or an origin; see --crs"
                    .into(),
            ));
        }
        if let Some(note) = coordinates.note(declared.convention, self.options) {
            self.report.note(note);
        }
        let doubts = doubts::of_position(&coordinates, &declared, &measured);
        self.report.warn(doubts.map(|doubt| format!("{}: {doubt}", path.display())));
        self.credits.extend(declared.credit.filter(|credit| !self.credits.contains(credit)));
        Ok(())
    }

    /// An error that names a building's file and place.
    pub fn error_at(&self, building: &RawBuilding, cause: String) -> Error {
        let files_before =
            self.files.partition_point(|file| file.first_point <= building.points.start);
        let file = &self.files[files_before - 1];
        Error::new(&file.path, cause).at(format_args!("{} {}", file.place_name, building.place))
    }

    /// An export of a map also has parks, shops' points and entrances.
    fn drop_other_things(&mut self, first: usize) {
        let buildings = &self.buildings[first..];
        let has_outlines = buildings.iter().any(|building| !building.rings.is_empty());
        let has_tags = buildings.iter().any(|building| building.facts.building_tag == Some(true));
        let is_other = |facts: &Facts| facts.building_tag.is_none() && facts.has_other_tag;
        let is_whole_map = has_tags && buildings.iter().any(|building| is_other(&building.facts));
        let dropped =
            self.buildings.extract_if(first.., |RawBuilding { facts, rings, height, .. }| {
                let is_building = (facts.building_tag)
                    .unwrap_or(!is_whole_map || (height.is_some() && !is_other(facts)));
                let reason = if rings.start == rings.end && has_outlines && facts.radius_m.is_none()
                {
                    ONLY_A_POINT
                } else if !is_building && !facts.has_part_tag {
                    "not tagged as a building"
                } else if facts.is_underground || (facts.has_only_basements() && height.is_none()) {
                    "underground"
                } else {
                    return false;
                };
                self.report.skip(reason, 1);
                true
            });
        dropped.for_each(drop);
    }

    fn measure(&self, first: usize) -> Measured {
        let buildings = &self.buildings[first..];
        let outlined = buildings.iter().filter(|building| !building.rings.is_empty());
        Measured {
            bounds: ring::bounds(
                buildings.iter().flat_map(|building| self.outlines.points(building)),
            ),
            typical_pair: self.outlines.points(&buildings[buildings.len() / 2])[0],
            typical_span: median(outlined.map(|d| ring::span(self.outlines.points(d))).collect()),
        }
    }

    /// Refuses bare heights that may well be feet.
    fn check_height_unit(&self, first: usize, crs: &Crs) -> Result<(), String> {
        let buildings = &self.buildings[first..];
        let is_bare = |building: &&RawBuilding| {
            matches!(
                building.height,
                Some(Height { source: Source::Field { is_unit_assumed: true, .. }, .. })
            )
        };
        let has_feet = crs.is_in_feet() || crs.vertical_unit_m() != Some(1.0);
        if has_feet && buildings.iter().any(|building| is_bare(&building)) {
            return Err(format!(
                "its coordinates are in feet, and its heights state no unit; {NAME_THE_UNIT}"
            ));
        }
        let storeys: Vec<f64> = buildings
            .iter()
            .filter(is_bare)
            .filter_map(|d| d.facts.storey_m())
            .map(f64::from)
            .collect();
        // A floor is about 3 m, or 10 ft. One or two tall halls prove nothing.
        if let (3.., Some(storey @ 8.0..)) = (storeys.len(), median(storeys)) {
            return Err(format!(
                "its heights of {storey:.1} a floor look like feet; {NAME_THE_UNIT}"
            ));
        }
        Ok(())
    }

    /// Turns what came from z into metres.
    fn scale_shapes(&mut self, first: usize, coordinates: &Coordinates) -> Result<(), String> {
        let buildings = &mut self.buildings[first..];
        if buildings.iter().all(|building| building.ground_m.is_none()) {
            return Ok(());
        }
        let unit_m = coordinates.vertical_unit_m(self.options)?;
        self.report.warn(doubts::of_shapes(coordinates, self.options));
        if unit_m != 1.0 {
            self.report.note(format!("a unit of z is {unit_m:.4} m"));
        }
        for building in buildings {
            let Some(ground_m) = &mut building.ground_m else { continue };
            *ground_m *= unit_m as f32;
            if let Some(Height { metres, source: Source::Geometry }) = &mut building.height {
                *metres *= unit_m as f32;
                if f64::from(*metres) > MAX_HEIGHT_M {
                    self.attributes
                        .refuse_height(&mut building.facts, || format!("a shape {metres} m tall"));
                    (building.height, building.ground_m) = (None, None);
                }
            }
        }
        Ok(())
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
