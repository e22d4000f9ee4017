//! Reading a file once: hashed, measured, unpacked, decoded and recognised on the way.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::Event;
use sha2::{Digest, Sha256};

use super::limits::{self, MAX_FILE_BYTES};
use crate::input::{self, Error};

pub const JSON_EXTENSIONS: [&str; 7] =
    ["geojson", "geojsonl", "geojsons", "geojsonseq", "ndjson", "jsonl", "json"];
pub const SHEET_EXTENSIONS: [&str; 2] = ["csv", "tsv"];
/// So much of a file's start tells its encoding and its syntax.
const HEAD_BYTES: usize = 4096;

/// Files that people try, and how to get a readable one.
const SIGNATURES: [(&str, &str); 6] = [
    ("PK\x03\x04", "is a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    ("\0\0'\n", "is a shapefile; convert it with `ogr2ogr city.geojson FILE`"),
    ("SQLite format", "is a GeoPackage; convert it with `ogr2ogr city.geojson FILE`"),
    ("PAR1", "is Parquet; convert it with `ogr2ogr city.geojson FILE`"),
    ("fgb\x03", "is FlatGeobuf; convert it with `ogr2ogr city.geojson FILE`"),
    (
        "\0\0\0",
        "is not text; if it is an .osm.pbf, convert it with `osmium export FILE -o city.geojson`",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Xml,
    Csv,
}

/// Hands a file's text to `read`, and tells `advance` of its bytes. Also gives the file's SHA-256.
pub fn read<T>(
    path: &Path,
    advance: &mut dyn FnMut(u64),
    read: impl FnOnce(Syntax, &mut dyn BufRead) -> Result<T, Error>,
) -> Result<(T, String), Error> {
    let failed = |cause: io::Error| Error::new(path, cause);
    let (file, mut hasher) = (File::open(path).map_err(failed)?, Sha256::new());
    let hashed = Inspected(file, |bytes: &[u8]| {
        hasher.update(bytes);
        advance(bytes.len() as u64);
        Ok(())
    });
    let mut unpacked_bytes = 0;
    let unpacked = input::unpacked(BufReader::with_capacity(1 << 16, hashed)).map_err(failed)?;
    let limited = Inspected(unpacked, |bytes: &[u8]| {
        unpacked_bytes += bytes.len() as u64;
        let is_within = unpacked_bytes <= MAX_FILE_BYTES;
        if is_within { Ok(()) } else { Err(io::Error::other(limits::too_large())) }
    });
    let (head, bytes) = peek(limited).map_err(failed)?;
    // Bytes that do not fit become U+FFFD: a street's name in Latin-1 must not stop an import.
    let encoding = declared_encoding(&head).unwrap_or(UTF_8);
    let text =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(bytes);
    let (head, text) = peek(text).map_err(failed)?;
    let syntax = syntax(path, &head).map_err(|cause| Error::new(path, cause))?;
    let result = read(syntax, &mut BufReader::with_capacity(1 << 16, text))?;
    Ok((result, input::hex(&hasher.finalize())))
}

/// The start of `source`, and all of it.
fn peek(mut source: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(source)))
}

/// That of an XML declaration. One that can be read as ASCII is not in UTF-16, whatever it says.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let Event::Decl(declaration) = quick_xml::Reader::from_reader(head).read_event().ok()? else {
        return None;
    };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// Whether the name has one of these extensions, perhaps followed by gzip's.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let own = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.');
    own.is_some_and(|(_, own)| extensions.contains(&own))
}

/// By content, because downloads are named anyhow.
fn syntax(path: &Path, head: &[u8]) -> Result<Syntax, &'static str> {
    if let Some((_, advice)) =
        SIGNATURES.iter().find(|(start, _)| head.starts_with(start.as_bytes()))
    {
        return Err(advice);
    }
    // A sheet's title may begin with anything.
    let is_sheet = has_extension(path, &SHEET_EXTENSIONS);
    match head.trim_ascii_start() {
        [] if head.len() < HEAD_BYTES => Err("is empty"),
        _ if head.iter().filter(|&&byte| byte == 0).count() > 8 => {
            Err("is not text in UTF-8, nor in UTF-16 with a byte-order mark")
        }
        [b'{' | b'\x1e', ..] => Ok(Syntax::Json),
        [b'[', ..] | [] if !is_sheet => Ok(Syntax::Json),
        [b'<', ..] if !is_sheet => Ok(Syntax::Xml),
        _ if has_extension(path, &JSON_EXTENSIONS) => Ok(Syntax::Json),
        _ => Ok(Syntax::Csv),
    }
}

/// A reader that shows its bytes to a function as they pass.
struct Inspected<R, F>(R, F);

impl<R: Read, F: FnMut(&[u8]) -> io::Result<()>> Read for Inspected<R, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(out)?;
        self.1(&out[..len]).map(|()| len)
    }
}
