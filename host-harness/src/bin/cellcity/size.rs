//! `cellcity size`

use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use cellcity::FileError;
use cellcity::size::{self, Format, Log, Policy, Question, ReadOptions, Sizing};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::destination::Destination;
use crate::output::{self, printable};
use crate::progress::Progress;
use crate::worker_args::parse_size;

const BAR_WIDTH: u64 = 32;

/// Find what cache to declare, by playing a log of your requests through the real one
#[derive(clap::Args)]
#[command(after_help = "\
What no flag fixes is searched for. The exit status is 1 if --max-miss is not met.
Limits: 20,000,000 requests, 512 MiB of distinct keys, and a cache of 1,024 MiB and 65,535 entries.

Examples:
  cellcity size glyphs.csv                   misses against memory, for each policy
  cellcity size glyphs.csv --ram 64KiB       the best split into bytes, entries and slack
  cellcity size glyphs.csv --max-miss 10%    the least memory that does it
  cellcity size glyphs.csv --policy sieve --bytes 65536 --entries 4096 --exact")]
pub struct Args {
    /// CSV with key and size columns, or oracleGeneral; - is standard input [default: a synthetic log]
    log: Option<PathBuf>,
    /// The most memory in all, such as 64KiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    ram: Option<u32>,
    /// The most misses, such as 10%. With --ram or --bytes it is checked
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    max_miss: Option<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a page with the curves; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<Destination>,
    /// Replace the page if it exists
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    reading: LogArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Cache")]
struct CacheArgs {
    /// Only these policies [default: all]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = policy_parser())]
    policy: Vec<Policy>,
    /// The room for values
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    bytes: Option<u32>,
    /// The most entries
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    entries: Option<u16>,
    /// The bytes that eviction keeps free
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    slack: Option<u32>,
    /// The most bytes that one call may copy
    #[arg(long, value_name = "SIZE", default_value = "4096", value_parser = parse_size)]
    max_move: u32,
    /// Evict nothing while it fits, however much that copies
    #[arg(long, conflicts_with_all = ["slack", "max_move"])]
    exact: bool,
    /// The size of your key type
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    key_bytes: u8,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Log")]
struct LogArgs {
    /// The column of keys [default: key]
    #[arg(long, value_name = "NAME", requires = "log")]
    key_column: Option<String>,
    /// The column of sizes in bytes [default: size]
    #[arg(long, value_name = "NAME", requires = "log")]
    size_column: Option<String>,
    /// [default: told by the first bytes]
    #[arg(long, requires = "log", ignore_case = true, value_parser = format_parser())]
    format: Option<Format>,
    /// Read only this many requests
    #[arg(long, value_name = "N", requires = "log", value_parser = clap::value_parser!(u32).range(1..=size::MAX_REQUESTS as i64))]
    first: Option<u32>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let question = args.question();
    question.check()?;
    let file = args.output.as_ref().map(|to| to.file(args.force)).transpose()?;
    let log = args.read_log()?;

    let progress = Progress::start("sizing");
    let sizing = question.answer(&log, |done, total| progress.set(done, total));
    drop(progress);
    let sizing = sizing.map_err(|error| match error {
        size::Error::Audit(_) => anyhow::Error::new(crate::Failed(error.to_string())),
        _ => error.into(),
    })?;

    if let (Some(file), Some(name)) = (file, &args.output) {
        file.write(|file| file.write_all(sizing.html().as_bytes()))?;
        output::note(format_args!("Wrote {name}"));
    }
    if args.json { output::json(&sizing) } else { print(&log, &sizing) }?;
    match args.max_miss.filter(|_| sizing.meets_max_miss() == Some(false)) {
        Some(limit) => Err(crate::Failed(format!("the misses are over {limit}%")).into()),
        None => Ok(()),
    }
}

impl Args {
    fn question(&self) -> Question {
        let mut question = Question::default();
        if !self.cache.policy.is_empty() {
            question.policies.clone_from(&self.cache.policy);
        }
        question.ram_bytes = self.ram;
        question.max_miss_percent = self.max_miss;
        question.bytes = self.cache.bytes;
        question.entries = self.cache.entries;
        question.slack = self.cache.slack;
        question.max_move = Some(self.cache.max_move).filter(|_| !self.cache.exact);
        question.key_bytes = self.cache.key_bytes;
        question.wants_curves = self.output.is_some();
        question
    }

    fn read_log(&self) -> anyhow::Result<Log> {
        let Some(path) = &self.log else { return Ok(Log::synthetic()) };
        let mut options = ReadOptions::default();
        options.format = self.reading.format;
        options.key_column.clone_from(&self.reading.key_column);
        options.size_column.clone_from(&self.reading.size_column);
        options.first = self.reading.first.map(|first| first as usize);

        let _progress = Progress::start("reading");
        if path.as_os_str() == "-" {
            return Ok(Log::read("standard input".as_ref(), io::stdin().lock(), &options)?);
        }
        let file = File::open(path).map_err(|cause| FileError::new(path, cause))?;
        Ok(Log::read(path, file, &options)?)
    }
}

fn print(log: &Log, sizing: &Sizing<'_>) -> anyhow::Result<()> {
    let (answer, cause) = sizing.verdict();
    output::line(format_args!("{}\n\n{answer}\n{cause}\n", printable(&sizing.heading())))?;

    let bars = sizing.bars();
    let longest = bars.iter().map(|&(_, misses)| misses).max().unwrap_or(1);
    let bars =
        bars.into_iter().map(|(bound, misses)| bar([log.key_count(), bound, misses], longest));
    if sizing.is_curves() {
        let mut table = sizing.curves_table();
        table.columns.push(("Fewest misses".into(), ""));
        table.rows.iter_mut().zip(bars).for_each(|(row, bar)| row.push(bar));
        print_table(table)?;
    } else {
        print_table(sizing.runs_table())?;
        output::line("")?;
        for (run, bar) in sizing.runs().iter().zip(bars) {
            output::line(format_args!("{:6}  {bar}", run.policy))?;
        }
    }
    output::line(
        "░ first requests  ▒ up to the lower bound  █ the most that a better policy could win",
    )?;

    let indented = |code: String| format!("    {}", code.replace('\n', "\n    "));
    let best = sizing.best();
    let lead = match sizing.is_curves() {
        true => "Ask for a cache with --ram or --max-miss. The one with the fewest misses, in Rust",
        false => "In Rust",
    };
    output::line(format_args!("\n{lead}:\n{}", indented(best.rust_declaration())))?;
    output::line(format_args!("{}:\n{}\n", sizing.c_heading(), indented(best.c_declaration())))?;
    output::line(sizing.remarks().join("\n"))
}

fn print_table(table: cellcity_files::Table) -> anyhow::Result<()> {
    output::table(&table.header().collect::<Vec<_>>(), table.rows.iter().cloned())
}

/// Three shades, each of which ends at one of `ends`.
fn bar(ends: [u64; 3], longest: u64) -> String {
    let ends = ends.map(|end| (BAR_WIDTH * end + longest / 2) / longest);
    let shade =
        |at| ends.iter().zip(['░', '▒', '█']).find(|&(&end, _)| at < end).map(|found| found.1);
    (0..ends[2].max(1)).map(|at| shade(at).unwrap_or('░')).collect()
}

/// A bare 0.5 could be a half or half a per cent.
fn parse_percent(text: &str) -> anyhow::Result<f64> {
    const EXPECTED: &str = "expected a percentage with its sign, such as 10% or 0.5%";
    let number = text.trim().strip_suffix('%').context(EXPECTED)?;
    let percent: f64 = number.trim().parse().ok().context(EXPECTED)?;
    ensure!((0.0..=100.0).contains(&percent), "expected 0% to 100%");
    Ok(percent)
}

fn policy_parser() -> impl TypedValueParser<Value = Policy> {
    PossibleValuesParser::new(["lru", "fifo", "sieve"]).map(|name| match &*name.to_lowercase() {
        "lru" => Policy::Lru,
        "fifo" => Policy::Fifo,
        _ => Policy::Sieve,
    })
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["csv", "oracleGeneral"]).map(|name| match &*name.to_lowercase() {
        "csv" => Format::Csv,
        _ => Format::OracleGeneral,
    })
}
