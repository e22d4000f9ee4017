//! `cellcity report`

use std::path::PathBuf;

use cellcity::input::{check_vacant, write_file};
use cellcity::report::Report;

use crate::output;
use crate::plan::PlanArgs;

/// Write the plan, the sweep and maps as one self-contained page
#[derive(clap::Args)]
#[command(after_help = "\
The page looks closely at --capacity, or else at the preset just below the smallest that will do.

Examples:
  cellcity report -o synthetic.html
  cellcity report --city town.geojson --trace ride.gpx --capacity 64KiB -o town.html
  cellcity report -o sweep.svg")]
pub struct Args {
    /// Where to write the page. A name that ends in .svg gets the sweep's chart alone
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    question: PlanArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    check_vacant(&args.output, args.force)?;
    let (city, trace, plan) = args.question.plan()?;
    let report = Report::new(&city, &trace, &plan);
    let is_svg = args.output.extension().is_some_and(|name| name.eq_ignore_ascii_case("svg"));
    write_file(&args.output, args.force, |file| {
        if is_svg {
            write!(file, "{}", report.sweep_svg())
        } else {
            write!(file, "{}", report.html())
        }
    })?;
    output::heading(&city, &trace)?;
    output::line(format_args!("Wrote {}", args.output.display()))
}
