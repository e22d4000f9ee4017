//! `cellcity verify`

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail, ensure};
use cellcity::kit::{Comparison, Counterexample, Program, Tally, Verdict, Verification};
use cellcity::protocol::Request;
use cellcity::session::MAX_LINE_BYTES;
use cellcity::worker::DEFAULT_CAPACITY;
use cellcity::{Driver, FileError, Native};
use serde_json::json;

use crate::city_args::CityArgs;
use crate::destination::Destination;
use crate::device_args::{DeviceArgs, parse_seconds};
use crate::failed::Failed;
use crate::output::{self, count, printable};
use crate::progress::Progress;

/// Test a worker with generated commands, and compare every reply with the reference model's
#[derive(clap::Args)]
#[command(after_help = "\
The cities are generated too, unless you give a city flag. They aim at the contract's limits and
roundings, so they test more than a real city does. If the worker fails, the commands are cut down to
those that the failure needs and saved in a file, and the exit status is 1.

Examples:
  cellcity verify                              test the built-in worker, with a new seed
  cellcity verify --seed 7 --commands 1000000  make a longer run that can be repeated
  cellcity verify --city town.geojson          use your own city
  cellcity verify --serial /dev/ttyACM0        test a board
  cellcity verify --exec 'python3 worker.py'   test a program that speaks JSON Lines
  cellcity verify --exec 'python3 worker.py' --replay cellcity-failure-7.jsonl")]
pub struct Args {
    /// Generate the commands from this seed [default: a new seed, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Send this many commands [default: 100000, or 10000 to a program, or 3000 to a board]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    commands: Option<u64>,
    /// Send the commands in this file, such as a saved failure, instead of generated ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "commands", "save"])]
    replay: Option<PathBuf>,
    /// Save a failure in this file [default: cellcity-failure-SEED.jsonl]
    #[arg(long, value_name = "FILE")]
    save: Option<Destination>,
    /// Replace the file that --save names
    #[arg(long, requires = "save")]
    force: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    city: Option<CityArgs>,
    #[command(flatten)]
    device: DeviceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Another program")]
struct ProgramArgs {
    /// Test the program that this shell command starts. It must speak the protocol of `cellcity session`
    #[arg(long, value_name = "CMD", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    exec: Option<String>,
    /// Also require the built-in worker's lighting and rejection codes, which the contract leaves open
    #[arg(long, requires = "exec")]
    exact: bool,
    /// How long the program may take over one reply [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "exec", value_parser = parse_seconds)]
    reply_timeout: Option<Duration>,
    /// The largest capacity that the program accepts [default: 262144]
    #[arg(long, value_name = "BYTES", requires = "exec")]
    max_capacity: Option<u32>,
    /// The most chunks that the program can own [default: 5825]
    #[arg(long, value_name = "N", requires = "exec")]
    max_chunks: Option<u32>,
    /// The most buildings that the program accepts in one table [default: any number]
    #[arg(long, value_name = "N", requires = "exec")]
    max_buildings: Option<u32>,
    /// The most jobs that the program accepts in one batch [default: any number]
    #[arg(long, value_name = "N", requires = "exec", value_parser = clap::value_parser!(u32).range(1..))]
    max_jobs: Option<u32>,
}

impl ProgramArgs {
    fn get(&self) -> Option<Program> {
        let mut program = Program::new(self.exec.as_ref()?);
        let Program { timeout, limits, .. } = &mut program;
        *timeout = self.reply_timeout.unwrap_or(*timeout);
        limits.max_capacity = self.max_capacity.unwrap_or(limits.max_capacity);
        limits.chunk_slots = self.max_chunks.unwrap_or(limits.chunk_slots);
        limits.table_buildings = self.max_buildings.unwrap_or(limits.table_buildings);
        limits.batch_jobs = self.max_jobs.unwrap_or(limits.batch_jobs);
        Some(program)
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    ensure!(
        args.replay.is_none() || args.city.is_none(),
        "--replay takes no city: the transcript holds its own"
    );
    if let Some(destination) = &args.save {
        destination.file(args.force)?;
    }
    let city = args.city.as_ref().map(CityArgs::load).transpose()?;
    let (program, mut board) = (args.program.get(), args.device.open()?);
    let default_commands = match (&program, &board) {
        (Some(_), Some(_)) => bail!("--exec and a board are two workers: choose one"),
        (Some(_), None) => 10_000,
        (None, Some(_)) => 3_000,
        (None, None) => 100_000,
    };
    // 32 bits are short to type, and exact in any reader of JSON.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
    let mut verification = Verification::new(seed, args.commands.unwrap_or(default_commands));
    verification.city = city.map(Into::into);
    verification.opens_fresh = board.is_none();
    if program.is_none() || args.program.exact {
        verification.comparison = Comparison::Exact;
    }
    let open = || -> anyhow::Result<Box<dyn Driver>> {
        let board = board.take().map_or_else(|| args.device.open(), |board| Ok(Some(board)))?;
        Ok(board.unwrap_or_else(|| Box::new(Native::new(DEFAULT_CAPACITY))))
    };

    let (started, progress) = (Instant::now(), Progress::start("verifying"));
    let verdict = match &args.replay {
        Some(path) => replay(path, &verification, program, open)?,
        None => {
            if !args.json {
                let city = verification.city.as_deref();
                let cities = city.map_or("Generated cities".into(), output::city_heading);
                output::line(format_args!("{cities}; seed {seed}"))?;
            }
            let advance = |tally: &Tally| progress.set(tally.commands, verification.commands);
            match program {
                Some(program) => program.verify(&verification, advance).map_err(not_started)?,
                None => verification.run(open, advance)?,
            }
        }
    };
    drop(progress);
    report(&args, &verification, &verdict, started.elapsed())
}

fn not_started(cause: std::io::Error) -> anyhow::Error {
    anyhow!("cannot start the program of --exec: {}", printable(&cause.to_string()))
}

fn replay(
    path: &Path,
    verification: &Verification,
    program: Option<Program>,
    open: impl FnOnce() -> anyhow::Result<Box<dyn Driver>>,
) -> anyhow::Result<Verdict> {
    let (mut lines, mut commands) = (Vec::new(), Vec::new());
    for (number, line) in read_lines(path)? {
        match Request::parse(line.as_bytes()).command {
            Ok(command) => commands.push(command),
            Err(_) if program.as_ref().is_some_and(|program| program.is_probed_with(&line)) => {}
            Err(rejected) => bail!(FileError::new(path, rejected.message).at_line(number)),
        }
        lines.push(line);
    }
    match program {
        Some(program) => program.replay(&lines, verification.comparison).map_err(not_started),
        None => Ok(verification.replay(open()?, &commands)),
    }
}

/// The lines that are not blank, with their numbers.
fn read_lines(path: &Path) -> Result<Vec<(u64, String)>, FileError> {
    let (mut file, mut lines) = (cellcity_files::Source::open(path, u64::MAX)?.text(), Vec::new());
    for number in 1.. {
        let at_line = |cause: String| FileError::new(path, cause).at_line(number);
        let mut line = String::new();
        match (&mut file).take(MAX_LINE_BYTES as u64 + 1).read_line(&mut line) {
            Ok(0) => break,
            Ok(..=MAX_LINE_BYTES) if line.trim().is_empty() => {}
            Ok(..=MAX_LINE_BYTES) => lines.push((number, line.trim().into())),
            Ok(_) => return Err(at_line(format!("is longer than {MAX_LINE_BYTES} bytes"))),
            Err(error) => return Err(at_line(error.to_string())),
        }
    }
    if lines.is_empty() { Err(FileError::new(path, "holds no command")) } else { Ok(lines) }
}

fn report(
    args: &Args,
    verification: &Verification,
    Verdict { tally, counterexample, .. }: &Verdict,
    elapsed: Duration,
) -> anyhow::Result<()> {
    let saved = counterexample.as_ref().map(|found| match &args.replay {
        Some(path) => Ok(path.clone()),
        None => save(found, args, verification.seed),
    });
    if args.json {
        let failure =
            counterexample.as_ref().map(|Counterexample { failure, reproduced, .. }| {
                json!({
                    "check": failure.cause.to_string(),
                    "number": failure.number,
                    "command": failure.command,
                    "detail": failure.detail,
                    "rule": failure.rule,
                    "reproduced": reproduced,
                    "transcript": saved.iter().flatten().next().map(|path| path.to_string_lossy()),
                })
            });
        output::json(&json!({
            "passed": failure.is_none(),
            "seed": args.replay.is_none().then_some(verification.seed),
            "city": verification.city.as_ref().map(|city| city.label()),
            "comparison": verification.comparison,
            "seconds": elapsed.as_secs_f64(),
            "tally": tally,
            "failure": failure,
        }))?;
    }
    let Some((found, saved)) = counterexample.as_ref().zip(saved) else {
        return if args.json { Ok(()) } else { print_tally(tally, elapsed) };
    };
    let failure = printable(&found.failure.to_string());
    let advice = match saved {
        _ if args.replay.is_some() => String::new(),
        Ok(path) if found.reproduced => format!(
            "\nShrunk and saved. To see it again, replace --seed, --commands and any city with --replay {}",
            path.display()
        ),
        Ok(path) => format!(
            "\nIt could not be repeated, so the commands are saved as they were in {}",
            path.display()
        ),
        Err(error) => format!("\n{error:#}\nThe commands were:\n{}", found.transcript.join("\n")),
    };
    Err(Failed(failure + &advice).into())
}

fn save(found: &Counterexample, args: &Args, seed: u64) -> anyhow::Result<PathBuf> {
    let destination = args.save.clone().unwrap_or_else(|| unused_name(seed));
    let lines = &found.transcript;
    let file = destination.file(args.force)?;
    file.write(|file| lines.iter().try_for_each(|line| writeln!(file, "{line}")))?;
    Ok(destination.path().into())
}

fn unused_name(seed: u64) -> Destination {
    let mut path = PathBuf::from(format!("cellcity-failure-{seed}.jsonl"));
    for copy in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = format!("cellcity-failure-{seed}-{copy}.jsonl").into();
    }
    path.into_os_string().into()
}

fn print_tally(tally: &Tally, elapsed: Duration) -> anyhow::Result<()> {
    let rows = [
        ("commands rightly rejected", tally.rejected),
        ("commands that left ls = capacity", tally.exact_fits),
        ("evictions", tally.evictions),
        ("tables declined", tally.declined_tables),
        ("fallbacks", tally.fallbacks),
        ("misses", tally.misses),
        ("jobs in full detail", tally.full_detail),
        ("analytic jobs", tally.analytic),
    ];
    output::table(
        &["exercised", "times"],
        rows.map(|(name, times)| vec![name.into(), count(times)]),
    )?;
    let largest = tally.largest;
    let rows = [
        ("ls", largest.ls),
        ("one entry's bytes", largest.entry_bytes),
        ("serial", largest.serial),
        ("dmaIn", largest.dma_in),
        ("evict", largest.evict),
        ("fallbacks", largest.fallbacks),
        ("unavailable", largest.unavailable),
        ("entries at once", largest.entry_count),
        ("a resident chunk's id", largest.entry_id),
        ("presets with an exact fit", tally.presets_fitted_exactly.into()),
        ("presets with a one-byte miss", tally.presets_missed_by_one.into()),
    ];
    output::line("")?;
    output::table(
        &["reached", "largest"],
        rows.map(|(name, value)| vec![name.into(), count(value)]),
    )?;
    output::line(format_args!(
        "\nPassed {} commands in {:.1} s: each was audited, and each reply matched the model's.",
        count(tally.commands),
        elapsed.as_secs_f64()
    ))
}
