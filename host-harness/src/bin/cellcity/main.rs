//! The `cellcity` command. It only parses arguments and prints.

mod check;
mod city_args;
mod destination;
mod device_args;
mod failed;
mod fixture;
mod flags;
mod import;
mod invoice;
mod lab;
mod output;
mod plan;
mod progress;
mod record;
mod replay;
mod report;
mod session;
mod size;
mod sweep;
mod trace_args;
mod transcript_args;
mod verify;
mod worker_args;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::failed::Failed;

const EXAMPLES: &str = "\
Examples:
  cellcity sweep                                    every preset, on the synthetic city
  cellcity replay --capacity 64KiB --paint          one capacity, checked against the memory itself
  cellcity plan --city town.geojson --trace ride.gpx
  cellcity size glyphs.csv --ram 64KiB              the cache to declare for your requests
  cellcity verify --commands 1000000                compare the worker with the model
  cellcity lab                                      the instruments and the night city

Exit status: 0 on success, 1 when an audit or check fails, 2 on bad input.";

/// Size a firmware's cache from its requests, and audit workers that light a city within a fixed memory
#[derive(Parser)]
#[command(name = "cellcity", version, after_help = EXAMPLES)]
enum Cli {
    Replay(replay::Args),
    Sweep(sweep::Args),
    Plan(plan::Args),
    Size(size::Args),
    Report(report::Args),
    Invoice(invoice::Args),
    Import(import::Args),
    Record(record::Args),
    Check(check::Args),
    Verify(verify::Args),
    Fixture(fixture::Args),
    Session(session::Args),
    Lab(lab::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(cellcity completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli {
        Cli::Replay(args) => replay::run(args),
        Cli::Sweep(args) => sweep::run(args),
        Cli::Plan(args) => plan::run(args),
        Cli::Size(args) => size::run(args),
        Cli::Report(args) => report::run(args),
        Cli::Invoice(args) => invoice::run(args),
        Cli::Import(args) => import::run(args),
        Cli::Record(args) => record::run(args),
        Cli::Check(args) => check::run(args),
        Cli::Verify(args) => verify::run(args),
        Cli::Fixture(args) => fixture::run(args),
        Cli::Session(args) => session::run(args),
        Cli::Lab(args) => lab::run(args),
        Cli::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cellcity", &mut script);
            output::line(String::from_utf8(script)?.trim_end())
        }
    }
}

fn main() -> ExitCode {
    cellcity_files::Setting::spell_with(flags::spell);
    let matches = Cli::command().get_matches();
    destination::protect_inputs(&matches);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Err(error) = run(cli) else { return ExitCode::SUCCESS };
    output::note(format_args!("error: {error:#}"));
    let check_failed =
        error.is::<Failed>() || matches!(error.downcast_ref(), Some(cellcity::Error::Audit(_)));
    ExitCode::from(if check_failed { 1 } else { 2 })
}
