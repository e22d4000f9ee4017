//! How the `cellcity` crates read a file or a sheet, write an output, and make a table or a page.
//!
//! It serves those crates alone, and may change in any release.

mod error;
mod folder;
mod hash;
pub mod page;
mod read;
mod setting;
mod sheet;
pub mod words;
mod write;

pub use error::Error;
pub use setting::Setting;
pub use sheet::{DecimalMarks, Header, MAX_ROW_BYTES, Row, Sheet};
pub use words::quoted;
pub use {
    folder::{FolderKind, write_folder},
    hash::{hex, sha256_hex, sha256_of_file},
    read::{decoded, open, open_bytes, read_text, unpacked},
    write::{abandon_writes, check_file, check_vacant, write_file},
};
