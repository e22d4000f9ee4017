//! The buildings of all files.

use std::path::{Path, PathBuf};

use super::attributes::{Attributes, Facts, Height, Source};
use super::building::{Outlines, RawBuilding, widen};
use super::coordinates::{Convention, Coordinates, Declared, Measured};
use super::options::Options;
use super::report::Report;
use super::ring;
use super::settings::CRS;
use super::shape::{ONLY_A_POINT, Shape};
use super::{doubts, hash, heights, limits};
use crate::crs::Crs;
use crate::input::{Error, Question};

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
    pub questions: Vec<Question>,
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
            questions: Vec::new(),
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
        let buildings = &mut self.buildings[first..];
        let (attributes, report) = (&mut self.attributes, &mut self.report);
        let unit = heights::settle(buildings, &coordinates, self.options, attributes, report);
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
            return Err(whole(format!(
                "cannot be joined to the files before it, as only one of them has a place on the \
                 Earth or an origin; see {CRS}"
            )));
        }
        if let Some(note) = coordinates.note(declared.convention, self.options) {
            self.report.note(note);
        }
        let (questions, notes) =
            doubts::of_position(&coordinates, &declared, &measured, self.options);
        notes.into_iter().for_each(|note| self.report.note(note));
        for question in questions.into_iter().chain(unit) {
            if !self.questions.contains(&question) {
                self.questions.push(question);
            }
        }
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
            typical_span: heights::median(
                outlined.map(|d| ring::span(self.outlines.points(d))).collect(),
            ),
        }
    }
}
