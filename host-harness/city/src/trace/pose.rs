//! The camera: from a heading and a pitch to six planes.

use cellcity_core::View;
use serde::{Deserialize, Serialize};

/// The camera's view from bottom to top.
pub const VERTICAL_VIEW_DEG: f64 = 62.0;
/// Its width over its height.
pub const ASPECT: f64 = 16.0 / 9.0;
/// It sees nothing nearer.
pub const NEAR_M: f64 = 0.5;
/// It sees nothing farther.
pub const FAR_M: f64 = 6000.0;

/// The camera at one moment.
///
/// Its JSON has `time`, `x`, `y`, `z`, 24 `planes`, and `heading` and `pitch` where they are known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
#[non_exhaustive]
pub struct Pose {
    /// Seconds since the path began.
    pub time_s: f64,
    /// Metres east, up and south.
    pub position: [f64; 3],
    /// The six planes of its frustum, facing inwards.
    pub planes: [[f32; 4]; 6],
    /// Where it looks, if that is known.
    pub look: Option<Look>,
}

/// A direction, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Clockwise from north.
    pub heading_deg: f64,
    /// Up from level.
    pub pitch_deg: f64,
}

impl Look {
    /// From one point towards another. The same point twice gives north and level.
    pub fn between(from: [f64; 3], to: [f64; 3]) -> Self {
        let (east, up, north) = (to[0] - from[0], to[1] - from[1], from[2] - to[2]);
        Self {
            heading_deg: (libm::atan2(east, north).to_degrees() + 360.0) % 360.0,
            pitch_deg: libm::atan2(up, libm::hypot(east, north)).to_degrees(),
        }
    }

    /// The shorter turn to another heading, clockwise.
    pub(super) fn turn_deg(self, to: Self) -> f64 {
        (to.heading_deg - self.heading_deg + 180.0).rem_euclid(360.0) - 180.0
    }
}

impl Pose {
    /// The standard camera, which never rolls. Its planes are left, right, bottom, top, near and
    /// far, with unit normals, and are the same to the bit on every platform.
    pub fn looking(time_s: f64, position: [f64; 3], heading_deg: f64, pitch_deg: f64) -> Self {
        let (sin_heading, cos_heading) = libm::sincos(heading_deg.to_radians());
        let (sin_pitch, cos_pitch) = libm::sincos(pitch_deg.to_radians());
        let forward = [sin_heading * cos_pitch, sin_pitch, -cos_heading * cos_pitch];
        let right = [cos_heading, 0.0, sin_heading];
        let up = [-sin_heading * sin_pitch, cos_pitch, cos_heading * sin_pitch];

        let plane = |[a, b, c]: [f64; 3], offset_m: f64| {
            let [x, y, z] = position;
            [a, b, c, offset_m - (a * x + b * y + c * z)].map(|value| value as f32)
        };
        let side = |tangent: f64, inwards: [f64; 3], sign: f64| {
            let length = libm::sqrt(1.0 + tangent * tangent);
            plane([0, 1, 2].map(|i| (tangent * forward[i] + sign * inwards[i]) / length), 0.0)
        };
        let half_height = libm::tan((VERTICAL_VIEW_DEG / 2.0).to_radians());
        let planes = [
            side(half_height * ASPECT, right, 1.0),
            side(half_height * ASPECT, right, -1.0),
            side(half_height, up, 1.0),
            side(half_height, up, -1.0),
            plane(forward, -NEAR_M),
            plane(forward.map(|value| -value), FAR_M),
        ];
        Self { time_s, position, planes, look: Some(Look { heading_deg, pitch_deg }) }
    }

    /// The standard camera, aimed at a point.
    pub fn looking_at(time_s: f64, position: [f64; 3], target: [f64; 3]) -> Self {
        let Look { heading_deg, pitch_deg } = Look::between(position, target);
        Self::looking(time_s, position, heading_deg, pitch_deg)
    }

    /// Any camera, given by its planes.
    pub fn with_planes(time_s: f64, position: [f64; 3], planes: [[f32; 4]; 6]) -> Self {
        Self { time_s, position, planes, look: None }
    }

    /// The same camera somewhere else.
    pub(super) fn moved_to(&self, position: [f64; 3]) -> Self {
        let [east, up, south] = [0, 1, 2].map(|axis| position[axis] - self.position[axis]);
        let planes = self.planes.map(|plane| {
            let [a, b, c, d] = plane.map(f64::from);
            [a, b, c, d - (a * east + b * up + c * south)].map(|value| value as f32)
        });
        Self { position, planes, ..*self }
    }

    /// The contract's plane test. Asking a worker instead would take a whole replay.
    #[cfg(any(feature = "import", feature = "plan"))]
    pub(super) fn sees(&self, chunk: &cellcity_core::Chunk) -> bool {
        let farthest = |normal: f32, min: f32, max: f32| {
            f64::from(normal) * f64::from(if normal < 0.0 { min } else { max })
        };
        self.planes.iter().all(|&[a, b, c, d]| {
            farthest(a, chunk.x_min, chunk.x_max)
                + farthest(b, chunk.y_min, chunk.y_max)
                + farthest(c, chunk.z_min, chunk.z_max)
                + f64::from(d)
                >= 0.0
        })
    }

    /// The part that a worker is told.
    pub fn view(&self) -> View {
        let [camera_x, _, camera_z] = self.position;
        View { time_s: self.time_s, planes: self.planes, camera_x, camera_z }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    time: f64,
    x: f64,
    y: f64,
    z: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pitch: Option<f64>,
    planes: [f32; 24],
}

impl From<Pose> for Stored {
    fn from(Pose { time_s, position: [x, y, z], planes, look }: Pose) -> Self {
        let (heading, pitch) = look.map(|look| (look.heading_deg, look.pitch_deg)).unzip();
        Self { time: time_s, x, y, z, heading, pitch, planes: bytemuck::cast(planes) }
    }
}

impl From<Stored> for Pose {
    fn from(Stored { time, x, y, z, heading, pitch, planes }: Stored) -> Self {
        let look =
            heading.zip(pitch).map(|(heading_deg, pitch_deg)| Look { heading_deg, pitch_deg });
        Self { time_s: time, position: [x, y, z], planes: bytemuck::cast(planes), look }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sees(pose: &Pose, [x, y, z]: [f32; 3]) -> bool {
        pose.planes.iter().all(|[a, b, c, d]| a * x + b * y + c * z + d >= 0.0)
    }

    #[test]
    fn each_plane_lies_where_the_camera_says() {
        // Looking east. At 100 m the view reaches 60.09 m up and 106.82 m to the side.
        let pose = Pose::looking(0.0, [10.0, 20.0, 30.0], 90.0, 0.0);
        for (inside, outside) in [
            ([110.0, 80.0, 30.0], [110.0, 80.2, 30.0]),
            ([110.0, -40.0, 30.0], [110.0, -40.2, 30.0]),
            ([110.0, 20.0, 136.7], [110.0, 20.0, 136.9]),
            ([110.0, 20.0, -76.7], [110.0, 20.0, -76.9]),
            ([10.6, 20.0, 30.0], [10.4, 20.0, 30.0]),
            ([6009.0, 20.0, 30.0], [6011.0, 20.0, 30.0]),
        ] {
            assert!(sees(&pose, inside) && !sees(&pose, outside), "{inside:?}");
        }
    }

    #[test]
    fn north_is_minus_z_and_a_negative_pitch_looks_down() {
        let pose = Pose::looking_at(0.0, [0.0, 100.0, 0.0], [0.0, 0.0, -100.0]);
        assert_eq!(pose.look, Some(Look { heading_deg: 0.0, pitch_deg: -45.0 }));
        assert!(sees(&pose, [0.0, 0.0, -100.0]) && !sees(&pose, [0.0, 100.0, -100.0]));
    }
}
