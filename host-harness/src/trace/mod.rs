//! A camera's path through a city.

#[cfg(feature = "import")]
mod csv;
mod generate;
mod pose;

use cellcity_core::View;

pub use pose::{ASPECT, FAR_M, Look, NEAR_M, Pose, VERTICAL_VIEW_DEG};

/// Poses, in the order that they are replayed.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    label: String,
    poses: Vec<Pose>,
}

impl Trace {
    /// A trace of these poses. The worker checks them, not this type.
    pub fn new(label: impl Into<String>, poses: Vec<Pose>) -> Self {
        Self { label: label.into(), poses }
    }

    /// What to call it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The poses.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    /// Each pose as a worker is told it.
    pub fn views(&self) -> impl ExactSizeIterator<Item = View> + Clone {
        self.poses.iter().map(Pose::view)
    }
}
