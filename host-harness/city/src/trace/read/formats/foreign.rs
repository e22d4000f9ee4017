//! Formats that hold paths but are not read, and how to convert each.

use crate::input::Foreign;

/// What to do with a file of this format. A command is given only where it keeps the path's meaning.
pub fn advice(format: Foreign) -> String {
    let babel = |input: &str, filter: &str| {
        format!("; convert it with `gpsbabel -t -i {input} -f FILE{filter} -o gpx -F path.gpx`")
    };
    let advice = match format {
        Foreign::Tcx => babel("gtrnctr", ""),
        Foreign::Fit => babel("garmin_fit", ""),
        // Otherwise the flight comes twice: by the barometer, and by the satellites.
        Foreign::Igc => babel("igc", " -x track,name=GNSSALTTRK"),
        Foreign::Zip => "; unzip it, or save the sheet as CSV".into(),
        _ => String::new(),
    };
    format!("is {}, and paths are read from GPX, GeoJSON, CSV or JSON{advice}", format.name())
}
