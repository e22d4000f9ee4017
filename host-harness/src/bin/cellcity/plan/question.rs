//! The flags that `plan` and `report` share, and the plans that they ask for.

use anyhow::{bail, ensure};
use cellcity::city::City;
use cellcity::plan::{AnyPathPlan, Guarantee, Limits, Plan, Verdict, chunk_size_warning};

use crate::city_args::CityArgs;
use crate::output;
use crate::progress::Progress;
use crate::trace_args::{TraceArgs, note_if_unlit};
use crate::worker_args::{CapacityArgs, WorkerArgs};

const ANY_PATH: &str = "Any path";

#[derive(clap::Args)]
#[command(next_help_heading = "Limits, for each worker over each whole path")]
pub struct Question {
    /// Plan for every camera path at once, with no need of --trace
    #[arg(long, help_heading = ANY_PATH)]
    pub any_path: bool,
    /// What the capacity must promise on any path [default: no-eviction]
    #[arg(long, value_name = "NAME", requires = "any_path", ignore_case = true, help_heading = ANY_PATH)]
    #[arg(value_parser = crate::flags::guarantee())]
    guarantee: Option<Guarantee>,
    /// Evictions to allow: a number, or any [default: 0]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    max_evictions: Option<Limit>,
    /// Fallbacks to allow: a number, or any [default: 0]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    max_fallbacks: Option<Limit>,
    /// No-updates to allow: a number, or any [default: 0]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    max_no_updates: Option<Limit>,
    #[command(flatten)]
    capacity: CapacityArgs,
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    city: CityArgs,
    #[command(flatten)]
    trace: TraceArgs,
}

/// Under its own name, or clap would take the flag's value to be optional.
type Limit = Option<u64>;

fn parse_limit(text: &str) -> Result<Limit, &'static str> {
    match text {
        "any" => Ok(None),
        number => number.parse().map(Some).map_err(|_| "expected a whole number, or any"),
    }
}

/// At least one of the plans is there.
pub struct Answer {
    pub city: City,
    pub for_paths: Option<Plan>,
    pub for_any_path: Option<AnyPathPlan>,
}

impl Answer {
    /// One that fails comes first.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let any_path = self.for_any_path.iter().map(AnyPathPlan::verdict);
        let mut verdicts: Vec<_> =
            any_path.chain(self.for_paths.iter().map(Plan::verdict)).collect();
        verdicts.sort_by_key(|verdict| verdict.is_enough);
        verdicts
    }
}

impl Question {
    pub fn has_paths(&self) -> bool {
        self.trace.is_given() || !self.any_path
    }

    /// Fails if nothing was lit, since such a run proves nothing.
    pub fn answer(&self) -> anyhow::Result<Answer> {
        let (ids, budget) = (self.workers.ids()?, self.capacity.get()?);
        let (limits, worker_count) = (self.limits()?, self.workers.workers);
        ensure!(
            self.has_paths() || !self.trace.has_options(),
            "flags such as --fps and --altitude shape a path, and --any-path has none: add --trace"
        );
        let city = self.city.load_for_budget()?;
        ensure!(
            ids.iter().any(|&id| city.owned_by(id, worker_count).next().is_some()),
            "nothing can be lit: worker {} owns no chunk, since the city has only {}",
            ids[0],
            city.chunks().len()
        );

        let mut for_paths = None;
        if self.has_paths() {
            let traces = self.trace.load_all(&city)?;
            let progress = Progress::start("replaying");
            let progress = |done, total| progress.set(done, total);
            let plan =
                Plan::for_paths(&city, &traces, worker_count, &ids, limits, budget, progress)?;
            if let Some(why) = plan.why_nothing_was_lit() {
                plan.traces().iter().for_each(|trace| note_if_unlit(trace, &city));
                bail!("nothing was lit, so this run proves nothing: {why}");
            }
            for_paths = Some(plan);
        }
        if let Some(warning) = chunk_size_warning(&city) {
            output::note(format_args!("warning: {warning}"));
        }
        let for_any_path = self.any_path.then(|| self.plan_any_path(&city)).transpose()?;
        Ok(Answer { city, for_paths, for_any_path })
    }

    /// Only with `--any-path` is the capacity put to the test.
    pub fn plan_any_path(&self, city: &City) -> anyhow::Result<AnyPathPlan> {
        let (ids, guarantee) = (self.workers.ids()?, self.guarantee.unwrap_or_default());
        let capacity =
            self.capacity.get()?.filter(|_| self.any_path).map(|capacity| capacity.bytes);
        let progress = Progress::start("searching");
        let progress = |done, total| progress.set(done, total);
        Ok(AnyPathPlan::new(city, self.workers.workers, &ids, guarantee, capacity, progress))
    }

    fn limits(&self) -> anyhow::Result<Limits> {
        let mut limits = Limits::default();
        for (limit, given, flag) in [
            (&mut limits.evict, self.max_evictions, "--max-evictions"),
            (&mut limits.fallbacks, self.max_fallbacks, "--max-fallbacks"),
            (&mut limits.no_update, self.max_no_updates, "--max-no-updates"),
        ] {
            ensure!(
                given.is_none() || self.has_paths(),
                "{flag} counts along a path: add --trace, or choose what --any-path promises with --guarantee"
            );
            *limit = given.unwrap_or(*limit);
        }
        Ok(limits)
    }
}
