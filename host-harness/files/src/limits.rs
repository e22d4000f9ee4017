//! The limits that JSON and XML share. Each is well above what publishers ship.

/// Brackets of JSON and elements of XML. It is the limit that `serde_json` sets itself.
pub const MAX_DEPTH: usize = 127;
/// What is held in memory at once: a feature or object of JSON, or a tag or text of XML.
pub const MAX_PIECE_BYTES: usize = 256 << 20;

/// What to say of a file past [`MAX_DEPTH`].
pub fn too_deep() -> String {
    format!("is nested deeper than the limit of {MAX_DEPTH} levels")
}

pub(crate) fn too_long(piece: &str, max_bytes: usize) -> String {
    format!("{piece} is longer than the limit of {} MiB", max_bytes >> 20)
}
