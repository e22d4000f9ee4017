//! `cellcity plan`

use cellcity::city::City;
use cellcity::plan::{Limits, Plan, WorkerPlan};
use cellcity::trace::Trace;

use crate::city_args::CityArgs;
use crate::output::{self, count};
use crate::trace_args::TraceArgs;
use crate::worker_args::{CapacityArgs, WorkerArgs};

/// Find how much memory each worker needs for a path, and what breaks below that
#[derive(clap::Args)]
#[command(after_help = "\
With --capacity it explains that budget, and the exit status is 1 if a worker breaks the limits.
Without, it explains the preset just below the smallest that will do. Long lists are cut short;
--json has them whole.

Examples:
  cellcity plan
  cellcity plan --city town.geojson --trace ride.gpx
  cellcity plan --capacity 64KiB --max-evictions any --max-no-updates 100")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    question: PlanArgs,
}

/// The flags that `plan` and `report` share.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits, for each worker over the whole path")]
pub struct PlanArgs {
    /// Evictions to allow: a number, or any
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_limit)]
    max_evictions: Limit,
    /// Fallbacks to allow: a number, or any
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_limit)]
    max_fallbacks: Limit,
    /// No-updates to allow: a number, or any
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_limit)]
    max_no_updates: Limit,
    #[command(flatten)]
    capacity: CapacityArgs,
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    city: CityArgs,
    #[command(flatten)]
    trace: TraceArgs,
}

/// Under its own name, or clap would take the flag itself to be optional.
type Limit = Option<u64>;

fn parse_limit(text: &str) -> Result<Limit, &'static str> {
    match text {
        "any" => Ok(None),
        number => number.parse().map(Some).map_err(|_| "expected a whole number, or any"),
    }
}

impl PlanArgs {
    pub fn plan(&self) -> anyhow::Result<(City, Trace, Plan)> {
        let (ids, budget) = (self.workers.ids()?, self.capacity.get()?);
        let mut limits = Limits::default();
        limits.evict = self.max_evictions;
        limits.fallbacks = self.max_fallbacks;
        limits.no_update = self.max_no_updates;
        let city = self.city.load()?;
        let trace = self.trace.load(&city)?;
        let plan = Plan::new(&city, &trace, self.workers.workers, &ids, limits, budget)?;
        Ok((city, trace, plan))
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let is_gate = args.question.capacity.get()?.is_some();
    let (city, trace, plan) = args.question.plan()?;
    let comes_near = trace.comes_near(&city);
    anyhow::ensure!(
        comes_near || !is_gate,
        "a path that lights nothing cannot vouch for a capacity"
    );

    if args.json {
        let mut json = serde_json::to_value(&plan)?;
        json["city"] = city.label().into();
        json["synthetic"] = city.is_synthetic().into();
        json["trace"] = trace.label().into();
        json["warnings"] = trace.warnings().into();
        output::json(&json)?;
    } else {
        output::heading(&city, &trace)?;
        if !comes_near {
            return output::line("No plan: the path never comes near the city.");
        }
        print(&plan)?;
    }
    if is_gate && !plan.budget.meets_limits {
        let capacity = output::size(plan.budget.capacity);
        return Err(crate::Failed(format!("{capacity} does not meet the limits")).into());
    }
    Ok(())
}

fn print(plan: &Plan) -> anyhow::Result<()> {
    let header = [
        "\nworker",
        "\nchunks",
        "exact\nbytes",
        "smallest\npreset",
        "off-arena\nbytes",
        "fully\nexpanded",
    ];
    let row = |worker: &WorkerPlan| {
        vec![
            worker.id.to_string(),
            count(worker.chunks),
            worker.exact_bytes.map_or("-".into(), count),
            worker.smallest_preset.map_or("-".into(), output::size),
            count(worker.off_arena_bytes),
            count(worker.upper_bound),
        ]
    };
    output::table(&header, plan.workers.iter().map(row))?;
    output::line("\nAt its exact bytes a worker never evicts and never falls back.")?;
    plan.advice().iter().try_for_each(output::line)?;
    for paragraph in plan.diagnosis() {
        output::line(format_args!("\n{}", paragraph.join("\n  ")))?;
    }
    Ok(())
}
