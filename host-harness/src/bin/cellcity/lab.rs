//! `cellcity lab`

use std::path::{Path, PathBuf};

use anyhow::Context;
use cellcity::city::City;
use cellcity::lab::{Server, Site};
use cellcity::record::Record;

use crate::city_args::CityArgs;
use crate::output;
use crate::trace_args::TraceArgs;

/// Serve the instruments and the night city to a browser on this machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cellcity lab                                       the synthetic city
  cellcity lab --city town.geojson --trace ride.gpx --port 8080
  cellcity lab --record town.json --city town/       a saved sweep, with its city's footprints
  cellcity lab --export site/                        files for any static web server")]
pub struct Args {
    /// Show this saved sweep and its path [default: sweep now]
    #[arg(long, value_name = "FILE", conflicts_with = "TraceArgs")]
    record: Option<PathBuf>,
    /// The port of 127.0.0.1 to listen on [default: any that is free]
    #[arg(long, value_name = "N", conflicts_with = "export")]
    port: Option<u16>,
    /// Write a static site to this folder, and serve nothing
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Replace an earlier export
    #[arg(long, requires = "export")]
    force: bool,
    #[command(flatten)]
    city: CityArgs,
    #[command(flatten)]
    trace: TraceArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(folder) = &args.export {
        site(&args)?.export(folder, args.force)?;
        return output::line(format_args!("Wrote {}: serve it over HTTP.", folder.display()));
    }
    let port = args.port.unwrap_or(0);
    let server = Server::bind(port)
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    let site = site(&args)?;
    output::line(format_args!("http://{}/", server.address()))?;
    output::note("Open that address in a browser. Ctrl-C stops the lab.");
    server.serve(&site)
}

fn site(args: &Args) -> anyhow::Result<Site> {
    let city = args.city.load()?;
    match &args.record {
        Some(path) => recorded_site(path, city),
        None => Ok(Site::new(&city, &args.trace.load(&city)?)?),
    }
}

/// A record has no footprints, so its own copy of the buildings is the last resort.
fn recorded_site(path: &Path, city: City) -> anyhow::Result<Site> {
    let record = Record::load(path)?;
    let site = || -> anyhow::Result<Site> {
        let city = match record.city.restore()? {
            _ if !city.is_synthetic() || record.city.verify(&city).is_ok() => city,
            Some(stored) => stored,
            None => anyhow::bail!("it holds no buildings: name its city with --city"),
        };
        Ok(Site::with_record(&city.with_floor_height(record.city.floor_height_m)?, record)?)
    };
    site().with_context(|| path.display().to_string())
}
