//! In `core/ports`: `cargo run -p cellcity-header -- c`, which writes both headers to that folder.

#[path = "../../src/sizes.rs"]
mod sizes;

use std::error::Error;
use std::path::{Path, PathBuf};

use sizes::Formula;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write to")?);
    let cache = ["status.rs", "cache/mod.rs"];
    write(&folder.join("cellcity_cache.h"), CACHE_TITLE, cache_macros(), &cache)?;
    write(&folder.join("cellcity.h"), TITLE, macros(), &["arena.rs", "link.rs", "worker/mod.rs"])
}

const CACHE_TITLE: &str = "A cache for your own bytes, under a hard memory limit.";
const TITLE: &str = "The CELL CITY worker and its link, an arena, and the cache.";

fn write(path: &Path, title: &str, macros: String, sources: &[&str]) -> Result<(), Box<dyn Error>> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut config = cbindgen::Config::from_file(library.join("cbindgen.toml"))?;
    config.header = config.header.map(|rules| format!("// {title}\n{rules}"));
    config.include_guard =
        path.file_stem().map(|stem| format!("{}_H", stem.display()).to_uppercase());
    config.after_includes = Some(macros);
    let sources = sources.iter().map(|source| library.join("src").join(source));
    let builder =
        sources.fold(cbindgen::Builder::new().with_config(config), |all, one| all.with_src(one));
    builder.generate()?.write_to_file(path);
    Ok(())
}

fn cache_macros() -> String {
    let [cache, named, adaptive, meta, deadline] =
        [sizes::CACHE, sizes::NAMED_CACHE, sizes::ADAPTIVE, sizes::META, sizes::DEADLINE]
            .map(|formula| expression(&formula, "entries"));
    format!(
        r"
#define CELLCITY_BY_WIDTH_(bits_32, bits_64) (UINTPTR_MAX > 0xFFFFFFFFu ? (bits_64) : (bits_32))

// The bytes of state for a cache of up to `entries` entries, at most 65,535.
#define CELLCITY_CACHE_STATE_BYTES(entries) {cache}
#define CELLCITY_NAMED_CACHE_STATE_BYTES(entries) {named}

// Add these for an adaptive policy, for metadata and for a clock. Without them there are fewer entries.
#define CELLCITY_ADAPTIVE_BYTES(entries) {adaptive}
#define CELLCITY_META_BYTES(entries) {meta}
#define CELLCITY_DEADLINE_BYTES(entries) {deadline}"
    )
}

fn macros() -> String {
    let worker = expression(&sizes::WORKER, "chunks");
    let stream = expression(&sizes::INIT_STREAM, "chunks");
    let arena = expression(&sizes::ARENA, "blocks");
    let link = fixed(&sizes::LINK);
    let init = expression(&sizes::LINK_INIT, "chunks");
    let table = expression(&sizes::LINK_TABLE, "buildings");
    format!(
        r#"
#include "cellcity_cache.h"

#define CELLCITY_MAX_(a, b) ((a) > (b) ? (a) : (b))

// The bytes of state for a worker that owns up to `chunks` chunks, at most 32,767.
#define CELLCITY_STATE_BYTES(chunks) {worker}

// For a streamed init, of which the worker will own up to `chunks` chunks.
#define CELLCITY_INIT_STREAM_STATE_BYTES(chunks) {stream}

// For a link that takes up to `chunks` owned chunks, and tables of up to `buildings`.
#define CELLCITY_LINK_STATE_BYTES(chunks, buildings) \
  ({link} + CELLCITY_MAX_({init}, {table}))

// For an arena of up to `blocks` blocks, at most 65,535.
#define CELLCITY_ARENA_STATE_BYTES(blocks) {arena}"#
    )
}

fn expression(formula: &Formula, count: &str) -> String {
    format!("({} + {} * ({count}))", fixed(formula), formula.per_item)
}

fn fixed(formula: &Formula) -> String {
    match formula.fixed {
        [narrow, wide] if narrow == wide => narrow.to_string(),
        [narrow, wide] => format!("CELLCITY_BY_WIDTH_({narrow}, {wide})"),
    }
}
