//! A camera's path through a city.

use cellcity_core::View;

/// The camera at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Seconds since the path began.
    pub time_s: f64,
    /// Metres east, up and south.
    pub position: [f64; 3],
    /// The six planes of its frustum, facing inwards.
    pub planes: [[f32; 4]; 6],
}

impl Pose {
    /// The part that a worker is told.
    pub fn view(&self) -> View {
        let [camera_x, _, camera_z] = self.position;
        View { time_s: self.time_s, planes: self.planes, camera_x, camera_z }
    }
}

/// Poses, in the order that they are replayed.
#[derive(Clone, Debug)]
pub struct Trace {
    label: String,
    poses: Vec<Pose>,
}

impl Trace {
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
