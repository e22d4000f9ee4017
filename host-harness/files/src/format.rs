//! Telling a file's format. Its content counts most, because downloads are named anyhow.

use std::path::Path;

use crate::read::HEAD_BYTES;
use crate::xml;

/// The endings of JSON files.
pub const JSON_EXTENSIONS: [&str; 7] =
    ["geojson", "geojsonl", "geojsons", "geojsonseq", "ndjson", "jsonl", "json"];
/// The endings of sheets.
pub const SHEET_EXTENSIONS: [&str; 2] = ["csv", "tsv"];
const PACKED_EXTENSIONS: [&str; 3] = ["gz", "zst", "xz"];

/// What a file seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// It holds white space at most.
    Empty,
    /// One JSON document or a sequence of them.
    Json,
    /// An XML document.
    Xml,
    /// Any other text, such as a sheet or a log.
    Text,
    /// Bytes with no signature that is known here.
    Binary,
    /// A format that people try and that nothing here reads.
    Foreign(Foreign),
}

/// The formats that are recognised only so that a refusal can name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the format's own name")]
pub enum Foreign {
    Czml,
    Fit,
    FlatGeobuf,
    GeoPackage,
    Igc,
    Kml,
    Kmz,
    Nmea,
    OsmPbf,
    Parquet,
    Shapefile,
    Tcx,
    ULog,
    Zip,
}

impl Format {
    pub(crate) fn of(path: &Path, head: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(head).0;
        let start = text.trim_start();
        if let Some(foreign) = Foreign::by_signature(head).or_else(|| Foreign::by_text(start)) {
            return Self::Foreign(foreign);
        }
        // A sheet's title may begin with anything.
        let is_sheet = has_extension(path, &SHEET_EXTENSIONS);
        match start.as_bytes() {
            [] if head.len() < HEAD_BYTES => Self::Empty,
            // Only the first line counts, since some loggers pad their cells with NULs.
            _ if start.split(['\r', '\n']).take(1).any(|line| line.contains('\0')) => Self::Binary,
            [b'\x1e', ..] => Self::Json,
            [b'{', rest @ ..] if !is_sheet || rest.trim_ascii_start().starts_with(b"\"") => {
                Self::Json
            }
            [b'[', ..] | [] if !is_sheet => Self::Json,
            [b'<', ..] if !is_sheet => Self::Xml,
            _ if has_extension(path, &JSON_EXTENSIONS) => Self::Json,
            _ if has_extension(path, &["gpx"]) => Self::Xml,
            _ => Self::Text,
        }
    }
}

impl Foreign {
    /// As a sentence has it after "is".
    pub fn name(self) -> &'static str {
        match self {
            Self::Czml => "CZML",
            Self::Fit => "FIT",
            Self::FlatGeobuf => "FlatGeobuf",
            Self::GeoPackage => "a GeoPackage",
            Self::Igc => "IGC",
            Self::Kml => "KML",
            Self::Kmz => "KMZ",
            Self::Nmea => "NMEA",
            Self::OsmPbf => "OpenStreetMap's PBF",
            Self::Parquet => "Parquet",
            Self::Shapefile => "a shapefile",
            Self::Tcx => "TCX",
            Self::ULog => "ULog",
            Self::Zip => "a zip archive or a workbook",
        }
    }

    fn by_signature(head: &[u8]) -> Option<Self> {
        let has = |offset, mark: &[u8]| head.get(offset..).is_some_and(|at| at.starts_with(mark));
        let is_zip = has(0, b"PK\x03\x04");
        Some(match () {
            () if is_zip && head.windows(4).any(|bytes| bytes == b".kml") => Self::Kmz,
            () if is_zip => Self::Zip,
            () if !head.contains(&0) => return None,
            () if has(0, b"\0\0'\n") => Self::Shapefile,
            () if has(0, b"SQLite format") => Self::GeoPackage,
            () if has(0, b"PAR1") => Self::Parquet,
            () if has(0, b"fgb\x03") => Self::FlatGeobuf,
            () if has(0, b"ULog") => Self::ULog,
            () if has(6, b"OSMHeader") => Self::OsmPbf,
            () if has(8, b".FIT") => Self::Fit,
            () => return None,
        })
    }

    fn by_text(start: &str) -> Option<Self> {
        let first_object = start.split('}').next()?.replace(char::is_whitespace, "");
        Some(match xml::root_element(start).as_deref() {
            Some("kml") => Self::Kml,
            Some("TrainingCenterDatabase") => Self::Tcx,
            _ if start.starts_with('[') && first_object.contains(r#""id":"document""#) => {
                Self::Czml
            }
            _ if start.starts_with("$G") && start.get(6..7) == Some(",") => Self::Nmea,
            _ if start.starts_with('A') && start.contains("\nHFDTE") => Self::Igc,
            _ => return None,
        })
    }
}

/// Whether the name has one of these extensions, perhaps followed by that of a packed file.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let own = name.split('.').skip(1).filter(|ending| !PACKED_EXTENSIONS.contains(ending)).last();
    own.is_some_and(|own| extensions.contains(&own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_content_tells_the_format_and_the_name_settles_a_title() {
        let files: [(_, &[u8], _); 10] = [
            ("a.csv", b"\xef\xbb\xbf \r\n", Format::Empty),
            ("a.csv", b" {\"type\": 1}", Format::Json),
            ("a", b"\xff\xfe[\0]\0", Format::Json),
            ("a.csv.zst", b"[draft]\nx,z\n", Format::Text),
            ("a.TSV", b"{draft}\nx\tz\n", Format::Text),
            ("a", b"<gpx/>", Format::Xml),
            ("a", b"PAR1,x\n1,2\n", Format::Text),
            ("a", b"x,z\n1,2\0\0\n", Format::Text),
            ("a.csv", b"x\0,\0z\0", Format::Binary),
            ("a.gpx", b"<?xml version=\"1.0\"?><kml>", Format::Foreign(Foreign::Kml)),
        ];
        for (name, head, format) in files {
            assert_eq!(Format::of(Path::new(name), head), format, "{}", head.escape_ascii());
        }
    }
}
