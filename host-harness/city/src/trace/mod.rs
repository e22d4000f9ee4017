//! A camera's path through a city.

#[cfg(any(feature = "import", feature = "plan"))]
mod follow;
mod frames;
mod generate;
mod pose;
#[cfg(feature = "import")]
mod read;
#[cfg(feature = "import")]
mod unlit;

use cellcity_core::{Chunk, NO_UPDATE_FROM_M, View};

pub use pose::{ASPECT, FAR_M, Look, NEAR_M, Pose, VERTICAL_VIEW_DEG};
#[cfg(feature = "import")]
pub use read::{ColumnChoice, Frame, Options};

use crate::city::City;

/// Poses, in the order that they are replayed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    label: String,
    poses: Vec<Pose>,
    /// The poses to which the camera jumps rather than moves, ascending.
    cuts: Vec<usize>,
    /// Its points are samples of a journey, and a plan must hold for all that lies between them.
    is_route: bool,
    /// Its headings were derived, so it keeps each until the next point.
    faces_its_motion: bool,
    /// It would lie in the city's region if its latitude and longitude changed places.
    seems_swapped: bool,
    summary: Vec<String>,
    notes: Vec<String>,
}

impl Trace {
    /// A trace of these poses. The worker checks them, not this type.
    pub fn new(label: impl Into<String>, poses: Vec<Pose>) -> Self {
        Self { label: label.into(), poses, ..Self::default() }
    }

    /// What to call it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The poses.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    #[cfg(feature = "plan")]
    pub(crate) fn cuts(&self) -> &[usize] {
        &self.cuts
    }

    #[cfg(feature = "plan")]
    pub(crate) fn is_route(&self) -> bool {
        self.is_route
    }

    /// Each pose as a worker is told it.
    pub fn views(&self) -> impl ExactSizeIterator<Item = View> + Clone {
        self.poses.iter().map(Pose::view)
    }

    /// What was read from its file: each column and its unit, then the duration, speed and heights.
    pub fn summary(&self) -> &[String] {
        &self.summary
    }

    /// What its file left unsaid, and what was assumed instead.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether any pose is near enough to any chunk for a lighting update.
    pub fn comes_near(&self, city: &City) -> bool {
        self.poses.iter().any(|pose| is_near(city, pose.position))
    }
}

fn is_near(city: &City, position: [f64; 3]) -> bool {
    city.chunks().iter().any(|chunk| distance_m(chunk, position) < NO_UPDATE_FROM_M)
}

/// As a worker measures it: along the ground, to the chunk's centre.
fn distance_m(chunk: &Chunk, [x, _, z]: [f64; 3]) -> f64 {
    let (east, south) = (f64::from(chunk.centre_x) - x, f64::from(chunk.centre_z) - z);
    (east * east + south * south).sqrt()
}
