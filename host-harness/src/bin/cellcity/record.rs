//! `cellcity record`

use std::path::PathBuf;

use cellcity::record::Record;

use crate::city_args::CityArgs;
use crate::output;
use crate::trace_args::TraceArgs;
use crate::worker_args::WorkerArgs;

/// Save a sweep with all its inputs, for `cellcity check` to run again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cellcity record -o synthetic.json
  cellcity record --city town.geojson --trace ride.gpx -o town.json --force")]
pub struct Args {
    /// Where to write the record
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Keep the buildings' hash but not the buildings, so that `check` needs --city
    #[arg(long)]
    no_tables: bool,
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    city: CityArgs,
    #[command(flatten)]
    trace: TraceArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let ids = args.workers.ids()?;
    cellcity::input::check_vacant(&args.output, args.force)?;
    let city = args.city.load()?;
    let trace = args.trace.load(&city)?;
    let record = Record::new(&city, &trace, args.workers.workers, &ids)?;
    let record = if args.no_tables { record.without_tables() } else { record };
    record.save(&args.output, args.force)?;

    output::heading(&city, &trace)?;
    output::line(format_args!("Compact binary  {}", record.city.compact_sha256))?;
    output::line(format_args!("Source label    {}", record.source_label))?;
    output::line(format_args!("Wrote {}", args.output.display()))
}
