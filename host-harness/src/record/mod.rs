//! One saved sweep.

/// The SHA-256 over the sources of `cellcity-arena` and `cellcity-core` that this crate was
/// released with. It names a build, and does not attest the running code.
pub const SOURCE_LABEL: &str = include_str!("source-label.txt").trim_ascii();
