//! What the worker tells.

/// The counters that every reply carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "camelCase")
)]
#[non_exhaustive]
pub struct Telemetry {
    /// The worker's id.
    pub id: u32,
    /// Its capacity in bytes.
    pub capacity: u32,
    /// The local store in use, by the price list: metadata plus cache.
    pub ls: u32,
    /// Tables and detail.
    pub cache_bytes: u32,
    /// 45 bytes for each owned chunk.
    pub metadata_bytes: u32,
    /// The largest `ls` at any instant since `init` or the last change of capacity.
    pub peak: u32,
    /// Entries evicted.
    pub evict: u64,
    /// Bytes received: each table, and 96 + 4 per job for each batch.
    pub dma_in: u64,
    /// Jobs that wanted detail which can never fit.
    pub fallbacks: u64,
    /// Chunks flagged because their table can never fit.
    pub unavailable: u32,
    /// What the arena measures for itself.
    pub arena: ArenaUsage,
}

/// The arena's own figures, which owe nothing to the price list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "camelCase")
)]
#[non_exhaustive]
pub struct ArenaUsage {
    /// The length of its slice.
    pub size: u32,
    /// Where its highest block ends.
    pub high_water: u32,
    /// The highest that this has been since the worker's peak was reset.
    pub peak: u32,
}

/// One cached chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Entry {
    /// The chunk's id.
    pub id: u32,
    /// Its table, and its detail if it has any.
    pub bytes: u32,
    /// Whether its detail is cached.
    pub detailed: bool,
    /// When it was last used. The lowest is the next victim.
    pub serial: u64,
}

/// The answer to a valid table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ack {
    /// False if the table can never fit, and its chunk is now flagged unavailable.
    pub admitted: bool,
    /// The counters afterwards.
    pub telemetry: Telemetry,
}

/// The totals of a batch. Its results and bands went to the [`Sink`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Done {
    /// Jobs lit from their windows.
    pub full_detail: u32,
    /// Jobs lit from their table alone, fallbacks included.
    pub analytic: u32,
    /// The counters afterwards.
    pub telemetry: Telemetry,
}

/// How one job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Outcome {
    /// No update: the chunk is hidden, too far, or flagged unavailable.
    Skipped,
    /// No update: its table is not cached, and should be sent.
    Missed,
    /// Bands from the table alone.
    Analytic,
    /// Bands from the stored windows.
    Detailed,
}

/// The result of one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct JobResult {
    /// The chunk's id.
    pub id: u32,
    /// Whether any of its bounds may be in view.
    pub visible: bool,
    /// From the camera to its centre, floored and saturated.
    pub distance_m: i32,
    /// Where its bands begin among those of the batch, if it was updated.
    pub bands_offset: Option<u32>,
    /// What was done.
    pub outcome: Outcome,
}

impl JobResult {
    /// The four numbers that the contract's `results` holds for this job.
    #[inline]
    pub fn words(&self) -> [i32; 4] {
        [
            self.id as i32,
            self.visible.into(),
            self.distance_m,
            self.bands_offset.map_or(-1, |offset| offset as i32),
        ]
    }
}

/// Takes a batch's output as it is made, so that the worker needs no buffer for it.
pub trait Sink {
    /// The next bands: four bytes a building, bottom first. One job's may come in several pieces.
    fn bands(&mut self, bands: &[u8]);

    /// Ends a job, after its bands.
    fn result(&mut self, result: JobResult);
}
