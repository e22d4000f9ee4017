//! How to read a log.

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A sheet with a column of keys and one of sizes.
    Csv,
    /// libCacheSim's records of 24 bytes.
    OracleGeneral,
}

/// How to read a log.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// By default the first bytes tell.
    pub format: Option<Format>,
    /// In place of `key`.
    pub key_column: Option<String>,
    /// In place of `size`.
    pub size_column: Option<String>,
    /// Stops after this many requests.
    pub first: Option<usize>,
}
