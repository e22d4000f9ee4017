//! `cellcity replay`

use std::time::Duration;

use anyhow::Context;
use cellcity::kit::Program;
use cellcity::replay::{Share, Summary, replay};
use cellcity::worker::{Capacity, DEFAULT_CAPACITY, PRESETS};
use cellcity::{Audited, Driver, Native, Painted, Transcribed};

use crate::city_args::CityArgs;
use crate::device_args::{DeviceArgs, parse_command_line, parse_seconds};
use crate::output::{self, count};
use crate::progress::Progress;
use crate::trace_args::TraceArgs;
use crate::transcript_args::TranscriptArgs;
use crate::worker_args::{CapacityArgs, WorkerArgs};

/// Run a camera path through the workers at one capacity, and audit every command
#[derive(clap::Args)]
#[command(after_help = "\
The capacity is 256 KiB unless set, or on a smaller board the largest preset that it holds.

Examples:
  cellcity replay --capacity 64KiB
  cellcity replay --city town.geojson --trace tour.csv --worker 4 --transcript commands.jsonl
  cellcity replay --exec 'python3 worker.py'
  cellcity replay --tcp localhost:4321 --measure")]
pub struct Args {
    /// Fill the memory with a pattern first, and check that the highest byte written is the reported peak
    #[arg(long)]
    paint: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    capacity: CapacityArgs,
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    city: CityArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    transcript: TranscriptArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Another program")]
struct ProgramArgs {
    /// Use the worker of this shell command, which speaks the protocol of `cellcity session`
    #[arg(long, value_name = "CMD", conflicts_with_all = ["board", "paint"], value_parser = parse_command_line)]
    exec: Option<String>,
    /// How long it may take over one reply [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "exec", value_parser = parse_seconds)]
    reply_timeout: Option<Duration>,
}

impl ProgramArgs {
    /// One process stands for every worker in turn, as a board does.
    fn spawn(&self) -> anyhow::Result<Option<Box<dyn Driver>>> {
        let Some(mut program) = self.exec.as_ref().map(Program::new) else { return Ok(None) };
        program.timeout = self.reply_timeout.unwrap_or(program.timeout);
        Ok(Some(Box::new(program.spawn().context("cannot start the shell for --exec")?)))
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.transcript.check()?;
    let (ids, chosen) = (args.workers.ids()?, args.capacity.get()?);
    let city = args.city.load()?;
    let trace = args.trace.load(&city)?;
    let mut remote = match args.program.spawn()? {
        Some(program) => Some(program),
        None => args.device.open()?,
    };
    anyhow::ensure!(
        !(args.paint && remote.is_some()),
        "--paint needs the native worker: a board's memory is out of reach"
    );
    let capacity = chosen.unwrap_or_else(|| {
        largest_preset(
            remote.as_ref().map_or(DEFAULT_CAPACITY, |remote| remote.limits().max_capacity),
        )
    });

    let summaries: Vec<Summary> = args.transcript.with(|mut transcript| {
        let progress = Progress::start("replaying");
        let (mut poses_begun, poses) = (0, ids.len() as u64 * trace.poses().len() as u64);
        let run_worker = |id: u32| {
            let driver: Box<dyn Driver> = match &mut remote {
                Some(remote) => Box::new(remote),
                None if args.paint => Box::new(Painted::new(capacity.bytes)),
                None => Box::new(Native::new(capacity.bytes)),
            };
            let driver: Box<dyn Driver> = match &mut transcript {
                Some(file) => Box::new(Transcribed::new(Audited::new(driver), file)),
                None => Box::new(Audited::new(driver)),
            };
            let share = Share { id, worker_count: args.workers.workers, capacity };
            let views = trace.views().inspect(|_| {
                progress.set(poses_begun, poses);
                poses_begun += 1;
            });
            replay(driver, &city, share, views).with_context(|| format!("worker {id}"))
        };
        ids.into_iter().map(run_worker).collect()
    })?;

    let audited: u64 = summaries.iter().map(|summary| summary.commands).sum();
    if args.json {
        return output::json(&serde_json::json!({
            "city": city.label(),
            "synthetic": city.is_synthetic(),
            "trace": trace.label(),
            "audited": audited,
            "painted": args.paint,
            "workers": summaries,
        }));
    }
    output::heading(&city, &trace)?;
    if !trace.comes_near(&city) {
        return output::line(output::NEVER_NEAR);
    }
    print_workers(&summaries)?;
    output::line(format_args!(
        "\nAudited {} at {}: after each, ls equalled the arena's high-water mark.",
        output::plural(audited, "command"),
        output::size(capacity.bytes)
    ))?;
    if args.paint {
        output::line("Painted: after each, the highest byte written was exactly the peak.")?;
    }
    Ok(())
}

fn largest_preset(memory_bytes: u32) -> Capacity {
    PRESETS
        .into_iter()
        .rfind(|&preset| preset <= memory_bytes)
        .map_or(Capacity::any(memory_bytes), Capacity::preset)
}

fn print_workers(summaries: &[Summary]) -> anyhow::Result<()> {
    let header = [
        "\nworker",
        "\nls",
        "\npeak",
        "initial\nevictions",
        "total\nevictions",
        "\nfallbacks",
        "no\nupdate",
        "\nmisses",
        "full\ndetail",
        "\nanalytic",
        "\nDMA in",
        "refused:\nfull",
        "refused:\nnever",
    ];
    let row = |summary: &Summary| {
        let telemetry = summary.telemetry;
        let refusals = summary.refusals.map_or(["-".into(), "-".into()], |refusals| {
            [count(refusals.full), count(refusals.never_fits)]
        });
        let counters = [
            telemetry.ls.into(),
            telemetry.peak.into(),
            summary.init_evict,
            telemetry.evict,
            telemetry.fallbacks,
            summary.no_update,
            summary.misses,
            summary.full_detail,
            summary.analytic,
            telemetry.dma_in,
        ];
        [telemetry.id.to_string()].into_iter().chain(counters.map(count)).chain(refusals).collect()
    };
    output::table(&header, summaries.iter().map(row))
}
