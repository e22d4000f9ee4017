//! How the `cellcity` crates read a file or a sheet, write an output, and make a table or a page.
//!
//! It serves those crates alone, and may change in any release.

mod error;
mod folder;
mod format;
pub mod geojson;
mod hash;
pub mod json;
pub mod limits;
pub mod page;
mod question;
mod read;
mod setting;
mod sheet;
mod table;
pub mod words;
mod write;
pub mod xml;

pub use error::Error;
pub use folder::{FolderKind, write_folder};
pub use format::{Foreign, Format, JSON_EXTENSIONS, SHEET_EXTENSIONS, has_extension};
pub use hash::{hex, sha256_hex, sha256_of_file};
pub use question::Question;
pub use read::{Source, file_size, inspected};
pub use setting::Setting;
pub use sheet::{DELIMITERS, DecimalMarks, Header, MAX_COLUMNS, MAX_ROW_BYTES, Row, Sheet};
pub use table::Table;
pub use words::quoted;
pub use write::{abandon_writes, check_file, check_vacant, write_file};
