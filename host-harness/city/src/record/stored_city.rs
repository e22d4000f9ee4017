use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cellcity_core::Chunk;
use cellcity_core::price::TABLE_BYTES;
use serde::{Deserialize, Serialize};

use crate::city::{Building, City, Origin};
use crate::input::sha256_hex;
use crate::invoice::ChunkInvoice;

/// A city as a record holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StoredCity {
    /// What to call it.
    pub label: String,
    /// Whether it was generated rather than measured.
    pub synthetic: bool,
    /// Whom its data is credited to.
    pub credit: Option<String>,
    /// Where it lies on the Earth.
    pub origin: Option<Origin>,
    /// The height of one floor.
    #[serde(rename = "floorH")]
    pub floor_height_m: f64,
    /// How many buildings it has.
    pub buildings: u64,
    /// The SHA-256 of the file that it was imported from.
    pub input_sha256: Option<String>,
    /// The SHA-256 of its compact binary.
    pub compact_sha256: String,
    /// Its chunks, as `init` takes them.
    pub chunks: Vec<Chunk>,
    /// Each chunk's bytes.
    pub invoices: Vec<ChunkInvoice>,
    /// The compact binary, in Base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables: Option<String>,
}

/// Why a record cannot be run on a city.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WrongCity {
    /// The buildings are not those that were recorded.
    #[error("the compact binary's SHA-256 is {found}, but the record's is {recorded:?}")]
    Hash {
        /// What the record says.
        recorded: String,
        /// What the binary gives.
        found: String,
    },
    /// The record's own copy of the city makes no sense.
    #[error("the record's city is damaged: {0}")]
    Damaged(String),
}

impl StoredCity {
    pub(super) fn of(city: &City) -> Self {
        let (binary, ids) = (city.compact_binary(), 0..city.chunks().len() as u32);
        Self {
            label: city.label().into(),
            synthetic: city.is_synthetic(),
            credit: city.credit().map(Into::into),
            origin: city.origin(),
            floor_height_m: city.floor_height_m(),
            buildings: city.buildings().len() as u64,
            input_sha256: city.input_sha256().map(Into::into),
            compact_sha256: sha256_hex(&binary),
            chunks: city.chunks().to_vec(),
            invoices: ids.map(|id| ChunkInvoice::of(city, id)).collect(),
            tables: Some(BASE64_STANDARD.encode(binary)),
        }
    }

    /// The city that was recorded, without footprints, or `None` if its tables were left out.
    ///
    /// # Errors
    /// If the tables do not have the recorded hash, or do not make a valid city.
    pub fn restore(&self) -> Result<Option<City>, WrongCity> {
        let Some(tables) = &self.tables else { return Ok(None) };
        let binary = BASE64_STANDARD
            .decode(tables)
            .map_err(|cause| WrongCity::Damaged(format!("its tables are not Base64: {cause}")))?;
        self.verify_hash(sha256_hex(&binary))?;
        if !binary.len().is_multiple_of(TABLE_BYTES as usize) {
            return Err(WrongCity::Damaged("its tables are not 20 bytes a building".into()));
        }
        let city = City::new(
            &self.label,
            self.floor_height_m,
            self.chunks.clone(),
            Building::from_compact(&binary),
        );
        let mut city = city.map_err(|cause| WrongCity::Damaged(cause.to_string()))?;
        city.credit.clone_from(&self.credit);
        city.input_sha256.clone_from(&self.input_sha256);
        city.origin = self.origin;
        city.synthetic = self.synthetic;
        Ok(Some(city))
    }

    /// Whether `city` has the buildings that were recorded.
    ///
    /// # Errors
    /// If its compact binary has another hash.
    pub fn verify(&self, city: &City) -> Result<(), WrongCity> {
        self.verify_hash(crate::input::sha256_hex(&city.compact_binary()))
    }

    fn verify_hash(&self, found: String) -> Result<(), WrongCity> {
        if found == self.compact_sha256 {
            Ok(())
        } else {
            Err(WrongCity::Hash { recorded: self.compact_sha256.clone(), found })
        }
    }
}
