//! How to read a log.

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A sheet with a column of keys and one of sizes.
    Csv,
    /// libCacheSim's records of 24 bytes.
    OracleGeneral,
    /// The lines of a [`Recorder`](cellcity_arena::cache::Recorder), among any others.
    Recording,
}

/// How to read a log.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// By default the first bytes tell.
    pub format: Option<Format>,
    /// A name in place of `key`, or a number from 1 for a file without a header.
    pub key_column: Option<String>,
    /// A name in place of `size`, or a number from 1.
    pub size_column: Option<String>,
    /// The size of every value, for a log of keys alone.
    pub value_bytes: Option<u32>,
    /// The bytes in a size of 1. By default the header tells, or else it is a byte.
    pub size_unit: Option<u32>,
    /// A regular expression with the groups `key` and `size`. Lines that do not match are skipped.
    pub pattern: Option<String>,
    /// Stops after this many requests.
    pub first: Option<usize>,
}

/// The bytes in a unit of size, such as "KiB" or "sectors". "kB" is not among them, since it has two meanings.
pub fn unit_bytes(name: &str) -> Option<u32> {
    Some(match name.to_lowercase().trim_end_matches('s') {
        "b" | "byte" | "octet" => 1,
        "sector" => 512,
        "kib" => 1 << 10,
        "mib" => 1 << 20,
        _ => return None,
    })
}

/// A size in units as whole bytes.
pub(super) fn to_bytes(size: f64, unit_bytes: u32) -> Result<u32, &'static str> {
    match size * f64::from(unit_bytes) {
        ..0.0 => Err("is negative"),
        bytes if bytes > f64::from(u32::MAX) => Err("is not under the limit of 4 GiB"),
        bytes if unit_bytes == 1 && bytes.fract() != 0.0 => Err("is not a whole number of bytes"),
        bytes => Ok(bytes.ceil() as u32),
    }
}
