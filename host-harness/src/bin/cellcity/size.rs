//! `cellcity size`

use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use cellcity::FileError;
use cellcity::size::{self, Format, Log, Policy, Question, ReadOptions, Sizing};

use crate::destination::Destination;
use crate::flags;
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
  cellcity size capture.log                  where the misses flatten, from a Recorder's lines
  cellcity size glyphs.csv --ram 64KiB       the best split into bytes, entries and slack
  cellcity size glyphs.csv --max-miss 10%    the least memory that does it
  cellcity size glyphs.csv --policy sieve --bytes 65536 --entries 4096 --exact
  cellcity size disk.trace --key-column 3 --size-column 4 --size-unit sectors
  cellcity size access.log --pattern 'GET (?<key>\\S+) \\S+ \\d+ (?<size>\\S+)'")]
pub struct Args {
    /// A capture of a Recorder's lines, CSV with key and size columns, or oracleGeneral; - is standard
    /// input [default: a synthetic log]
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
    /// Write a page with the curves, or for a name that ends in .svg a chart; - is standard output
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
    /// Only these policies [default: lru, fifo, sieve and adaptive]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = flags::policy())]
    policy: Vec<Policy>,
    /// The room for values
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    bytes: Option<u32>,
    /// The most entries
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    entries: Option<u16>,
    /// The bytes that eviction keeps free [default: a twentieth of the room]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    slack: Option<u32>,
    /// The most bytes that one call may copy [default: eight times the largest value]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_move: Option<u32>,
    /// Evict nothing while it fits, however much that copies
    #[arg(long, conflicts_with_all = ["slack", "max_move"])]
    exact: bool,
    /// Align each value to this many bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    align: u32,
    /// Declare keys of this size [default: as wide as the log's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    key_bytes: Option<u8>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Log")]
struct LogArgs {
    /// The column of keys, by its name or its number from 1 [default: key]
    #[arg(long, value_name = "COLUMN", requires = "log")]
    key_column: Option<String>,
    /// The column of sizes, by its name or its number from 1 [default: size]
    #[arg(long, value_name = "COLUMN", requires = "log")]
    size_column: Option<String>,
    /// The size of every value, for a log of keys alone
    #[arg(long, value_name = "SIZE", requires = "log", conflicts_with_all = ["size_column", "size_unit"], value_parser = parse_size)]
    value_bytes: Option<u32>,
    /// What sizes are counted in: bytes, sectors, KiB, MiB or a number of bytes [default: as the header says]
    #[arg(long, value_name = "UNIT", requires = "log", value_parser = parse_unit)]
    size_unit: Option<u32>,
    /// Read the lines that match this regular expression, by its groups `key` and `size`
    #[arg(long, value_name = "REGEX", requires = "log", conflicts_with_all = ["key_column", "size_column", "format"])]
    pattern: Option<String>,
    /// The kind of file [default: told by its first bytes]
    #[arg(long, requires = "log", ignore_case = true, value_parser = flags::log_format())]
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
        let is_picture = name.to_string().to_lowercase().ends_with(".svg");
        let text = if is_picture { sizing.svg() } else { sizing.html() };
        file.write(|file| file.write_all(text.as_bytes()))?;
        output::note(format_args!("Wrote {name}"));
    }
    if args.json { output::json(&sizing) } else { print(&sizing) }?;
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
        question.max_move = self.cache.max_move;
        question.exact = self.cache.exact;
        question.align = self.cache.align;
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
        options.value_bytes = self.reading.value_bytes;
        options.size_unit = self.reading.size_unit;
        options.pattern.clone_from(&self.reading.pattern);
        options.first = self.reading.first.map(|first| first as usize);

        let _progress = Progress::start("reading");
        if path.as_os_str() == "-" {
            return Ok(Log::read("standard input".as_ref(), io::stdin().lock(), &options)?);
        }
        let file = File::open(path).map_err(|cause| FileError::new(path, cause))?;
        Ok(Log::read(path, file, &options)?)
    }
}

fn print(sizing: &Sizing<'_>) -> anyhow::Result<()> {
    let (answer, cause) = sizing.verdict();
    output::line(format_args!("{}\n\n{answer}\n{cause}\n", printable(&sizing.heading())))?;

    let bars = sizing.bars();
    let longest = bars.iter().map(|&[.., misses]| misses).max().unwrap_or(1).max(1);
    let bars = bars.into_iter().map(|ends| bar(ends, longest));
    if sizing.is_curves() {
        let mut table = sizing.curves_table();
        table.columns.push(("Fewest misses".into(), ""));
        table.rows.iter_mut().zip(bars).for_each(|(row, bar)| row.push(bar));
        print_table(table)?;
    } else {
        print_table(sizing.runs_table())?;
        output::line("")?;
        for (run, bar) in sizing.runs().iter().zip(bars) {
            output::line(format_args!("{:13}  {bar}", run.policy))?;
        }
    }
    output::line(
        "░ missed by any cache  ▒ up to the lower bound  █ the most that a better policy could win",
    )?;

    let indented = |code: String| format!("    {}", code.replace('\n', "\n    "));
    output::line(format_args!("\nIn Rust:\n{}", indented(sizing.best().rust_declaration())))?;
    match sizing.c_run() {
        Some(run) => output::line(format_args!(
            "{}:\n{}\n",
            sizing.c_heading(),
            indented(run.c_declaration())
        )),
        None => output::line(format_args!("{}.\n", sizing.c_heading())),
    }?;
    if sizing.is_curves() {
        output::line("Ask for another cache with --ram or --max-miss.")?;
    }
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

fn parse_unit(text: &str) -> anyhow::Result<u32> {
    let bytes = size::unit_bytes(text).or_else(|| parse_size(text).ok().filter(|&bytes| bytes > 0));
    bytes.context("expected bytes, sectors, KiB, MiB, or a number of bytes such as 4096")
}
