//! What the fuzz targets share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cellcity::Limits;
use cellcity::city::City;
use cellcity::kit::Model;
use cellcity::protocol::Reply;
use cellcity::worker::Capacity;
use tempfile::TempDir;

/// The readers take paths. This folder outlives the process, so `proof.sh` sets `TMPDIR`.
pub fn folder() -> &'static Path {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    FOLDER.path()
}

pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// A city that a reader accepts must be one that a worker accepts.
pub fn assert_workers_accept(city: &City) {
    let mut limits = Limits::default();
    (limits.max_capacity, limits.chunk_slots) = (u32::MAX, u32::MAX);
    let mut model = Model::new(limits);
    let tables = city.owned_by(0, 1).map(|id| city.table(id));
    for command in [city.init(0, 1, Capacity::any(u32::MAX))].into_iter().chain(tables) {
        if let Reply::Rejected(rejected) = model.answer(&command) {
            panic!("{command} would be rejected: {}", rejected.code);
        }
    }
}

/// An error must print, and without a character that a terminal would obey. Only its questions and their
/// answers start new lines.
pub fn assert_printable(error: impl std::fmt::Display) {
    let message = error.to_string();
    assert!(!message.replace('\n', "").contains(char::is_control), "{message:?}");
    let questions = message.split('\n').skip(1).filter(|line| !line.starts_with("       If "));
    for (number, question) in (1..).zip(questions) {
        assert!(question.starts_with(&format!("  {number}. ")), "{message:?}");
    }
}
