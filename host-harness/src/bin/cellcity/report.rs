//! `cellcity report`

use anyhow::ensure;
use cellcity::report::Report;

use crate::destination::Destination;
use crate::output;
use crate::plan::{Answer, Question, print_verdicts};

/// Write the plan, the sweep and maps as one self-contained page
#[derive(clap::Args)]
#[command(after_help = "\
The page looks closely at --capacity, or else at the preset just below the smallest that will do.
It always has the figures for any path, and with --any-path it leads with them.

Examples:
  cellcity report -o synthetic.html
  cellcity report --city town.geojson --trace ride.gpx --capacity 64KiB -o town.html
  cellcity report --city town.geojson --any-path -o town.html
  cellcity report -o sweep.svg")]
pub struct Args {
    /// Where to write the page; - is standard output. A name that ends in .svg gets the sweep's chart alone
    #[arg(short, long, value_name = "FILE")]
    output: Destination,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file = args.output.file(args.force)?;
    let is_svg =
        args.output.path().extension().is_some_and(|name| name.eq_ignore_ascii_case("svg"));
    ensure!(
        !is_svg || args.question.has_paths(),
        "a name that ends in .svg gets the sweep's chart, which needs a path: add --trace, or write .html"
    );
    let answer = args.question.answer()?;
    let Answer { city, for_paths, for_any_path } = &answer;
    let unasked;
    let report = match (for_any_path, for_paths) {
        (Some(any_path), None) => Report::for_any_path(city, any_path),
        (Some(any_path), Some(plan)) => Report::for_any_path(city, any_path).with_paths(plan),
        (None, Some(plan)) => {
            unasked = args.question.plan_any_path(city)?;
            Report::for_paths(city, plan).with_any_path(&unasked)
        }
        (None, None) => unreachable!("a question without --any-path has paths"),
    };
    let text = if is_svg { report.sweep_svg().to_string() } else { report.html().to_string() };
    file.write(|file| file.write_all(text.as_bytes()))?;
    print_verdicts(&answer)?;
    output::line(format_args!("Wrote {}", args.output))
}
