//! From a file to its bytes or its text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::Error;

const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b\x08";

/// Opens a text file, packed with gzip or not, as UTF-8. A byte-order mark is dropped, and one that
/// announces UTF-16 is obeyed.
///
/// # Errors
/// If the file cannot be opened.
pub fn open(path: &Path) -> Result<impl BufRead + use<>, Error> {
    open_bytes(path).map(decoded)
}

/// Opens a binary file, packed with gzip or not.
///
/// # Errors
/// If the file cannot be opened.
pub fn open_bytes(path: &Path) -> Result<impl Read + use<>, Error> {
    File::open(path).and_then(unpacked).map_err(|cause| Error::new(path, cause))
}

/// What gzip packed into `source`, or else `source` as it is. A limit on size belongs after this.
///
/// # Errors
/// If its first bytes cannot be read.
pub fn unpacked<R: Read>(mut source: R) -> io::Result<impl Read + use<R>> {
    let mut head = Vec::new();
    source.by_ref().take(GZIP_SIGNATURE.len() as u64).read_to_end(&mut head)?;
    let is_packed = head == GZIP_SIGNATURE;
    let whole = Cursor::new(head).chain(source);
    Ok(if is_packed {
        Unpacked::Gzip(Box::new(MultiGzDecoder::new(whole)))
    } else {
        Unpacked::Plain(whole)
    })
}

enum Unpacked<R> {
    Plain(Chain<Cursor<Vec<u8>>, R>),
    Gzip(Box<MultiGzDecoder<Chain<Cursor<Vec<u8>>, R>>>),
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(source) => source.read(out),
            Self::Gzip(source) => source.read(out).map_err(|cause| {
                io::Error::other(format!("its gzip data is damaged or cut short: {cause}"))
            }),
        }
    }
}

/// Bytes from anywhere as UTF-8, with a byte-order mark treated as [`open`] does.
pub fn decoded<R: Read>(bytes: R) -> impl BufRead + use<R> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    BufReader::with_capacity(1 << 16, decoder.utf8_passthru(true).strip_bom(true).build(bytes))
}

/// All of `source` as text. Bytes that are not UTF-8 become U+FFFD.
///
/// # Errors
/// If it cannot be read, or is longer than `max_bytes`.
pub fn read_text(path: &Path, source: impl Read, max_bytes: u64) -> Result<String, Error> {
    let too_large =
        || Error::new(path, format!("is larger than the limit of {} MiB", max_bytes >> 20));
    // A file's size spares reading it. A pipe, or what gzip packed, is stopped as it passes the limit.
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    fn packed(text: &str) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    fn text_of(bytes: &[u8]) -> Result<String, Error> {
        read_text(Path::new("a.gz"), decoded(unpacked(bytes).unwrap()), 1 << 20)
    }

    #[test]
    fn gzip_is_unpacked_whole_and_within_the_limit() {
        assert_eq!(text_of(&[packed("\u{feff}one "), packed("two")].concat()).unwrap(), "one two");
        assert_eq!(text_of(b"\x1f").unwrap(), "\x1f");
        let large = packed(&" ".repeat(2 << 20));
        assert!(text_of(&large).unwrap_err().cause().contains("limit of 1 MiB"));
        assert!(text_of(&large[..100]).unwrap_err().cause().contains("cut short"));
    }
}
