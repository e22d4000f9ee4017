//! Formats that hold paths but are not read, and how to convert each.

use quick_xml::Reader;
use quick_xml::events::Event;

const CZML_TO_CSV: &str = "jq -r '\"time,lon,lat,altitude\", (.[].position.cartographicDegrees \
                           // empty | range(0; length; 4) as $i | .[$i:$i+4] | @csv)' FILE > path.csv";

/// What to do with `text`, if it begins as one of them does.
pub fn advice(text: &str) -> Option<String> {
    let head: String = text.chars().take(4096).collect();
    let start = head.trim_start();
    let babel =
        |format| format!("convert it with `gpsbabel -i {format} -f FILE -o gpx -F path.gpx`");
    // Bytes that are not UTF-8 have been replaced, so a signature is near its place, not at it.
    let has_signature = |signature| head.find(signature).is_some_and(|at| at <= 24);
    let is_binary = head.contains('\0');
    let packed = || start.chars().filter(|c| !c.is_whitespace()).collect::<String>();
    let (format, advice) = match root_element(start).as_deref() {
        Some("kml") => ("KML", babel("kml")),
        Some("TrainingCenterDatabase") => ("TCX", babel("gtrnctr")),
        _ if is_binary && has_signature(".FIT") => ("FIT", babel("garmin_fit")),
        _ if start.starts_with("PK\x03\x04") && head.contains(".kml") => {
            ("KMZ", format!("unzip its KML, and {}", babel("kml")))
        }
        _ if start.starts_with("PK\x03\x04") => {
            ("a zip archive or a workbook", "unzip it, or save the sheet as CSV".into())
        }
        _ if is_binary && start.starts_with("ULog") => {
            ("ULog", "convert it with `ulog2csv FILE`".into())
        }
        _ if start.starts_with('[')
            && packed().split('}').next()?.contains(r#""id":"document""#) =>
        {
            (
                "CZML",
                format!(
                    "if its positions are cartographicDegrees, convert it with `{CZML_TO_CSV}`"
                ),
            )
        }
        _ if start.starts_with("$G") && start.get(6..7) == Some(",") => ("NMEA", babel("nmea")),
        _ if start.starts_with('A') && start.contains("\nHFDTE") => ("IGC", babel("igc")),
        _ => return None,
    };
    Some(format!("is {format}, and paths are read from GPX, GeoJSON, CSV or JSON; {advice}"))
}

fn root_element(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(Some(text).filter(|text| text.starts_with('<'))?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(root) | Event::Empty(root) => {
                return Some(root.local_name().into_inner().into());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
