//! Files in and out: what every reader and writer of this crate shares.

mod atomic;
mod error;
mod hash;
mod sheet;
pub(crate) mod words;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

pub use atomic::{check_vacant, write_file, write_folder};
pub use error::Error;
pub use hash::{sha256_hex, sha256_of_file};
pub use sheet::{Header, MAX_ROW_BYTES, Row, Sheet};

/// Opens a text file as UTF-8. A byte-order mark is dropped, and one that announces UTF-16 is obeyed.
///
/// # Errors
/// If the file cannot be opened.
pub fn open(path: &Path) -> Result<impl BufRead + use<>, Error> {
    let file = File::open(path).map_err(|cause| Error::new(path, cause))?;
    Ok(decoded(file))
}

/// What [`open`] does, for bytes from anywhere.
pub fn decoded<R: Read>(bytes: R) -> impl BufRead + use<R> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    BufReader::with_capacity(1 << 16, decoder.utf8_passthru(true).strip_bom(true).build(bytes))
}

/// All of `source` as text. Bytes that are not UTF-8 become U+FFFD.
pub(crate) fn read_text(path: &Path, source: impl Read, max_bytes: u64) -> Result<String, Error> {
    let too_large =
        || Error::new(path, format!("is larger than the limit of {} MiB", max_bytes >> 20));
    // A file's size spares reading it. A pipe has none, and is stopped as it passes the limit.
    if path.metadata().is_ok_and(|file| file.len() > max_bytes) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    source.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|cause| Error::new(path, cause))?;
    if bytes.len() as u64 > max_bytes {
        return Err(too_large());
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// A user's text, quoted and cut short for a message.
pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
