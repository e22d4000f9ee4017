//! Buildings as their files give them, in flat lists so that a million of them stay small.

use std::ops::Range;

use super::attributes::{Facts, Height};
use super::ring::{Point, Ring};

/// A building or a part, before it has a place in a city.
#[derive(Clone, Debug)]
pub struct RawBuilding {
    pub points: Range<u32>,
    /// None, for a building that is only a position.
    pub rings: Range<u32>,
    pub courtyards: Range<u32>,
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
    pub points: Vec<Point>,
    pub ring_lengths: Vec<u32>,
    /// Few buildings have any.
    pub courtyards: Vec<Ring>,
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

pub fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
