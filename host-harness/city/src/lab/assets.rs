//! The files of `web/`, compiled in so that an installed command needs nothing beside it.

use include_dir::{Dir, DirEntry, include_dir};

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

const JSON: &str = "application/json";
const BINARY: &str = "application/octet-stream";

/// The built-in city's record. `.ci/lab-assets.sh` writes it, and the wasm module too.
pub(super) fn record() -> &'static [u8] {
    WEB.get_file("record.json").expect("web/ has a record").contents()
}

/// The page's paths and bytes. Type declarations, JSON for tools and an editor's leavings stay out.
pub(super) fn page() -> Vec<(&'static str, &'static [u8])> {
    let (mut files, mut entries) = (Vec::new(), Vec::from_iter(WEB.entries()));
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => files.extend(file.path().to_str().zip(Some(file.contents()))),
        }
    }
    files.retain(|(path, _)| !matches!(media_type(path), JSON | BINARY));
    files
}

/// Whether the page has a file of this path.
pub(super) fn has(path: &str) -> bool {
    page().iter().any(|&(own, _)| own == path)
}

pub(super) fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("glsl") => "text/plain",
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("json") => JSON,
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => BINARY,
    }
}
