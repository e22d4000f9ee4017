//! `cellcity import`

use std::path::PathBuf;

use cellcity::import::{FOLDER, Report};
use serde::Serialize;

use crate::city_args::{self, CityArgs};
use crate::destination::Destination;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  cellcity import export.geojson -o town --credit '© OpenStreetMap contributors, ODbL'
  cellcity import udx/bldg/*.gml -o shibuya --origin 35.65945,139.70056 --half-extent 1050
  cellcity import footprints.csv -o nyc --height-field HEIGHTROOF --height-unit ft
  cellcity import parcels.csv -o delft --crs EPSG:28992 --default-height 12
  cellcity sweep --city town

It reads GeoJSON, GeoJSON Lines, CSV (x and z, longitude and latitude, or WKT), CityJSON,
CityJSONSeq, CityGML, and the CELL CITY demo's city.meta.json with its city.bin.

Coordinate systems come from the EPSG Dataset, which IOGP owns, under the terms at
https://epsg.org/terms-of-use.html.";

/// Turn files of buildings into a city folder, which --city then reads at once
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("city", |city| city.hide(true)))]
pub struct Args {
    /// Files of buildings, folders of them, or an unpacked PLATEAU download
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: Destination,
    /// Replace a city folder that is there
    #[arg(long)]
    force: bool,
    /// What to call the city [default: the first file's name]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Whom the data is credited to [default: what the files say]
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: CityArgs,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    name: &'a str,
    buildings: usize,
    chunks: usize,
    origin: Option<cellcity::city::Origin>,
    credit: Option<&'a str>,
    input_sha256: Option<&'a str>,
    compact_sha256: String,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = args.output.folder(&FOLDER, args.force)?;
    let mut options = args.reading.options();
    (options.name, options.credit) = (args.name, args.credit);
    let imported = city_args::read(&[args.files, args.reading.city].concat(), &options)?;
    folder.write(|path| imported.write_folder(path, args.force))?;

    let (city, report) = (&imported.city, &imported.report);
    if args.json {
        return output::json(&Summary {
            name: city.label(),
            buildings: city.buildings().len(),
            chunks: city.chunks().len(),
            origin: city.origin(),
            credit: city.credit(),
            input_sha256: city.input_sha256(),
            compact_sha256: cellcity_files::sha256_hex(&city.compact_binary()),
            report,
        });
    }
    output::line(format_args!("{}\n{report}", output::city_heading(city)))?;
    if let Some(origin) = city.origin() {
        let (latitude, longitude) = (origin.latitude_deg(), origin.longitude_deg());
        output::line(format_args!("  origin     {latitude:.6},{longitude:.6}"))?;
    }
    let credit = city.credit().unwrap_or("none is stated; --credit records one");
    output::line(format_args!("  credit     {}", output::printable(credit)))?;
    output::line(format_args!("wrote {}", args.output))
}
