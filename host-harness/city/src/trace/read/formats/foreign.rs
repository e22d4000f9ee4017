//! Formats that hold paths but are not read, and how to convert each.

use crate::input::Foreign;

const CZML_TO_CSV: &str = "jq -r '\"time,lon,lat,altitude\", (.[].position.cartographicDegrees \
                           // empty | range(0; length; 4) as $i | .[$i:$i+4] | @csv)' FILE > path.csv";

/// What to do with a file of this format.
pub fn advice(format: Foreign) -> String {
    let babel =
        |format| format!("; convert it with `gpsbabel -i {format} -f FILE -o gpx -F path.gpx`");
    let advice = match format {
        Foreign::Kml => babel("kml"),
        Foreign::Tcx => babel("gtrnctr"),
        Foreign::Fit => babel("garmin_fit"),
        Foreign::Nmea => babel("nmea"),
        Foreign::Igc => babel("igc"),
        Foreign::Kmz => format!("; unzip its KML{}", babel("kml")),
        Foreign::Zip => "; unzip it, or save the sheet as CSV".into(),
        Foreign::ULog => "; convert it with `ulog2csv FILE`".into(),
        Foreign::Czml => {
            format!("; if its positions are cartographicDegrees, convert it with `{CZML_TO_CSV}`")
        }
        _ => String::new(),
    };
    format!("is {}, and paths are read from GPX, GeoJSON, CSV or JSON{advice}", format.name())
}
