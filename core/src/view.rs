//! What the camera sees, and from how far.

use crate::chunk::Metadata;
use crate::{Code, Field, Rejection};

/// From this distance on, bands are analytic.
pub const ANALYTIC_FROM_M: f64 = 560.0;
/// From this distance on, a chunk gets no update.
pub const NO_UPDATE_FROM_M: f64 = 1050.0;
/// Strictly beyond this distance, a chunk's detail is released.
pub const RELEASE_BEYOND_M: f64 = 1150.0;

const MAX_TIME_S: f64 = 1e12;

/// The camera for one batch of jobs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    /// From 0 to 10¹² seconds.
    pub time_s: f64,
    /// `[a, b, c, d]` for each plane. A point is outside it where a·x + b·y + c·z + d < 0.
    pub planes: [[f32; 4]; 6],
    /// Metres east.
    pub camera_x: f64,
    /// Metres south.
    pub camera_z: f64,
}

impl View {
    /// Planes that hide nothing.
    pub const OPEN_PLANES: [[f32; 4]; 6] = [[0.0, 0.0, 0.0, 1.0]; 6];

    pub(crate) fn check(&self) -> Result<(), Rejection> {
        Rejection::unless_finite(Field::Time, self.time_s)?;
        if !(0.0..=MAX_TIME_S).contains(&self.time_s) {
            return Err(Rejection::new(Code::OutOfRange, Field::Time, self.time_s));
        }
        for (index, &value) in self.planes.as_flattened().iter().enumerate() {
            Rejection::unless_finite(Field::Planes, value.into())
                .map_err(|rejection| rejection.at(index as u32))?;
        }
        Rejection::unless_finite(Field::CameraX, self.camera_x)?;
        Rejection::unless_finite(Field::CameraZ, self.camera_z)
    }

    #[inline]
    pub(crate) fn distance_m(&self, chunk: &Metadata) -> f64 {
        let [x, z] = chunk.centre;
        let (dx, dz) = (f64::from(x.get()) - self.camera_x, f64::from(z.get()) - self.camera_z);
        libm::sqrt(dx * dx + dz * dz)
    }
}

/// A view's planes, widened once for all the jobs of a batch.
pub(crate) struct Frustum([[f64; 4]; 6]);

impl Frustum {
    #[inline]
    pub fn of(view: &View) -> Self {
        let mut planes = [[0.0; 4]; 6];
        for (wide, &value) in planes.as_flattened_mut().iter_mut().zip(view.planes.as_flattened()) {
            *wide = value.into();
        }
        Self(planes)
    }

    #[inline]
    pub fn sees(&self, chunk: &Metadata) -> bool {
        let mut bounds = [[0.0; 2]; 3];
        for (wide, bound) in bounds.as_flattened_mut().iter_mut().zip(chunk.bounds.as_flattened()) {
            *wide = bound.get().into();
        }
        let farthest = |normal: f64, min_and_max: &[f64; 2]| {
            normal * min_and_max[usize::from(normal.is_sign_positive())]
        };
        let [x, y, z] = &bounds;
        self.0
            .iter()
            .all(|&[a, b, c, d]| farthest(a, x) + farthest(b, y) + farthest(c, z) + d >= 0.0)
    }
}
