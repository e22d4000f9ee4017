//! What the tests that cross crates share.

use std::path::PathBuf;

/// A file of the real data, whose folder `CELLCITY_DATA` names.
pub fn real_data(file: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("CELLCITY_DATA").expect("CELLCITY_DATA names the folder of real data"),
    )
    .join(file)
}
