//! `cellcity lab`

use std::path::{Path, PathBuf};

use anyhow::Context;
use cellcity::city::City;
use cellcity::lab::{FOLDER, Guide, Server, Site};
use cellcity::record::Record;
use cellcity::trace::Trace;

use crate::city_args::CityArgs;
use crate::destination::Destination;
use crate::output;
use crate::progress::Progress;
use crate::trace_args::TraceArgs;
use crate::worker_args::WorkerArgs;

/// The page reads the record as one string, and no browser's can be relied on to be longer.
const MAX_RECORD_BYTES: u64 = 512 << 20;
/// A pose takes about 400 bytes of the record.
const MAX_POSES: usize = 1_000_000;

/// Watch the workers light a city in your browser, and look inside their caches
#[derive(clap::Args)]
#[command(after_help = "\
The lab first replays the path at every preset capacity. It then prints an address on 127.0.0.1, and
serves the page there until you press Ctrl-C.

Examples:
  cellcity lab                                        show the built-in synthetic city
  cellcity lab --city town.geojson --trace ride.gpx   show your own city, and open on your path
  cellcity lab --record town.json --city town/        show a saved record, with its city's footprints
  cellcity lab --export site/                         write files for any static web server")]
pub struct Args {
    /// Show the path and the results that `cellcity record` saved in this file [default: replay now]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["TraceArgs", "WorkerArgs"])]
    record: Option<PathBuf>,
    /// Listen on this port of 127.0.0.1 [default: any free port]
    #[arg(long, value_name = "N", conflicts_with = "export")]
    port: Option<u16>,
    /// Write the lab to this folder as a static site, instead of serving it
    #[arg(long, value_name = "DIR")]
    export: Option<Destination>,
    /// Replace an earlier export in that folder
    #[arg(long, requires = "export")]
    force: bool,
    #[command(flatten)]
    city: CityArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    workers: WorkerArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(destination) = &args.export {
        let folder = destination.folder(&FOLDER, args.force)?;
        let site = site(&args)?;
        folder.write(|path| site.export(path, args.force))?;
        return output::line(format_args!("Wrote {destination}: serve it over HTTP."));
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
    let ids = args.workers.ids()?;
    let city = args.city.load()?;
    if let Some(path) = &args.record {
        return recorded_site(path, city);
    }
    let trace = args.trace.load(&city)?;
    check_length(trace.poses().len())?;
    let progress = Progress::start("sweeping");
    let advance = |done, total| progress.set(done, total);
    let site = Site::with_workers(&city, &trace, args.workers.workers, &ids, advance)?;

    let mut guide = Guide::default();
    guide.opens_on_path = args.trace.is_given() || args.trace.has_options();
    guide.large_city_remedy = "Use more --workers, up to 32, or a larger --chunk-size.";
    if args.trace.could_be_recentred() {
        guide.far_path_remedy = "If the path belongs elsewhere, --recentre moves it onto the city.";
    }
    Ok(site.with_guide(&guide))
}

fn check_length(poses: usize) -> anyhow::Result<()> {
    anyhow::ensure!(
        poses <= MAX_POSES,
        "the path has {} poses, over the lab's limit of {}; thin it with --fps, or pick a --line",
        output::count(poses as u64),
        output::count(MAX_POSES as u64)
    );
    Ok(())
}

/// A file's size refuses most records that are too long, and spares the reading.
fn check_size(record: &Path) -> anyhow::Result<()> {
    anyhow::ensure!(
        !record.metadata().is_ok_and(|file| file.len() > MAX_RECORD_BYTES),
        "{}: is over the lab's limit of {} MiB and {} poses; record it again with a lower --fps, \
         one --line, or --no-tables",
        record.display(),
        MAX_RECORD_BYTES >> 20,
        output::count(MAX_POSES as u64)
    );
    Ok(())
}

/// A record has no footprints, so its own copy of the buildings is the last resort.
fn recorded_site(path: &Path, city: City) -> anyhow::Result<Site> {
    check_size(path)?;
    let record = Record::load(path)?;
    let site = || -> anyhow::Result<Site> {
        check_length(record.poses.len())?;
        let mut guide = Guide::default();
        guide.large_city_remedy =
            "Record it again with more --workers, up to 32, or a larger --chunk-size.";
        let city = match record.city.restore()? {
            _ if !city.is_synthetic() || record.city.verify(&city).is_ok() => city,
            Some(stored) => {
                guide.outlines_note = "The buildings are squares, because a record holds no \
                    footprints. If your city has them, add --city.";
                stored
            }
            None => anyhow::bail!("it holds no buildings: name its city with --city"),
        };
        guide.opens_on_path = record.poses != Trace::standard(&city).poses();
        let city = city.with_floor_height(record.city.floor_height_m)?;
        Ok(Site::with_record(&city, record)?.with_guide(&guide))
    };
    site().with_context(|| path.display().to_string())
}
