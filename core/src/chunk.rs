use bytemuck::{Pod, Zeroable};

use crate::{Code, F32Le, Field, Rejection, U32Le, price};

/// One cell of the city, in metres: x east, y up, z south. Its id is its position in the city's list.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "camelCase")
)]
#[repr(C)]
pub struct Chunk {
    /// The centre, from which the camera's distance is measured.
    #[cfg_attr(feature = "serde", serde(rename = "cx"))]
    pub centre_x: f32,
    /// See [`centre_x`](Self::centre_x).
    #[cfg_attr(feature = "serde", serde(rename = "cz"))]
    pub centre_z: f32,
    /// The west face of the bounds.
    pub x_min: f32,
    /// The east face.
    pub x_max: f32,
    /// The bottom face.
    pub y_min: f32,
    /// The top face.
    pub y_max: f32,
    /// The north face.
    pub z_min: f32,
    /// The south face.
    pub z_max: f32,
    /// Where its buildings begin in the city's list.
    #[cfg_attr(feature = "serde", serde(rename = "bBase"))]
    pub first_building: u32,
    /// How many it has.
    #[cfg_attr(feature = "serde", serde(rename = "bCount"))]
    pub building_count: u32,
}

impl Chunk {
    /// A flat, empty chunk with the contract's default bounds: the centre ± 82 m.
    pub fn around(centre_x: f32, centre_z: f32) -> Self {
        let shifted = |centre: f32, by_m: f64| (f64::from(centre) + by_m) as f32;
        Self {
            centre_x,
            centre_z,
            x_min: shifted(centre_x, -82.0),
            x_max: shifted(centre_x, 82.0),
            y_min: 0.0,
            y_max: 0.0,
            z_min: shifted(centre_z, -82.0),
            z_max: shifted(centre_z, 82.0),
            first_building: 0,
            building_count: 0,
        }
    }

    fn bounds(&self) -> [[f32; 2]; 3] {
        [[self.x_min, self.x_max], [self.y_min, self.y_max], [self.z_min, self.z_max]]
    }

    pub(crate) fn check(&self) -> Result<(), Rejection> {
        const BOUNDS: [[Field; 2]; 3] =
            [[Field::XMin, Field::XMax], [Field::YMin, Field::YMax], [Field::ZMin, Field::ZMax]];
        Rejection::unless_finite(Field::CentreX, self.centre_x.into())?;
        Rejection::unless_finite(Field::CentreZ, self.centre_z.into())?;
        for (&[min, max], &[min_field, max_field]) in self.bounds().iter().zip(&BOUNDS) {
            Rejection::unless_finite(min_field, min.into())?;
            Rejection::unless_finite(max_field, max.into())?;
            if min > max {
                return Err(Rejection::new(Code::InvertedBounds, min_field, min));
            }
        }
        match self.first_building.checked_add(self.building_count) {
            Some(_) => Ok(()),
            None => {
                Err(Rejection::new(Code::OutOfRange, Field::BuildingCount, self.building_count)
                    .against(u32::MAX - self.first_building))
            }
        }
    }
}

/// An owned chunk as it lies in the arena.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Metadata {
    pub centre: [F32Le; 2],
    /// Minimum and maximum, along x, y and z.
    pub bounds: [[F32Le; 2]; 3],
    pub id: U32Le,
    pub first_building: U32Le,
    pub building_count: U32Le,
    pub unavailable: u8,
}

const _: () =
    assert!(size_of::<Metadata>() == price::METADATA_BYTES as usize && align_of::<Metadata>() == 1);

impl Metadata {
    pub fn new(id: u32, chunk: &Chunk) -> Self {
        Self {
            centre: [chunk.centre_x.into(), chunk.centre_z.into()],
            bounds: chunk.bounds().map(|[min, max]| [min.into(), max.into()]),
            id: id.into(),
            first_building: chunk.first_building.into(),
            building_count: chunk.building_count.into(),
            unavailable: 0,
        }
    }

    /// Saturates, at a size that no arena can hold beside this metadata.
    pub fn table_bytes(&self) -> u32 {
        self.building_count.get().saturating_mul(price::TABLE_BYTES)
    }
}
