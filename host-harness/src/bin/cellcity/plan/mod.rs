//! `cellcity plan`

mod question;
mod witnesses;

use cellcity::plan::{AnyPathPlan, INTRODUCTION, Plan, Table, chunk_size_warning};
use cellcity::trace::Trace;
use serde_json::{Value, json};

pub use self::question::{Answer, Question};
use crate::destination::Destination;
use crate::failed::Failed;
use crate::output::{self, printable};

/// Find how much memory each worker needs, for given paths or for any, and what breaks below that
#[derive(clap::Args)]
#[command(after_help = "\
With --capacity it explains that budget, and the exit status is 1 if it is not enough. Without, it
explains the preset just below the smallest that will do. The status is 2 if nothing was lit.
Long lists are cut short; --json has them whole.

Examples:
  cellcity plan
  cellcity plan --city town.geojson --trace ride.gpx --trace flight.csv
  cellcity plan --capacity 64KiB --max-evictions any --max-no-updates 100
  cellcity plan --any-path --capacity 128KiB --guarantee any-view")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// For each worker and guarantee, save a camera path that needs the stated bytes
    #[arg(long, value_name = "FOLDER", requires = "any_path", help_heading = "Any path")]
    save_witnesses: Option<Destination>,
    /// Replace the folder if it holds earlier witnesses
    #[arg(long, requires = "save_witnesses", help_heading = "Any path")]
    force: bool,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = args.save_witnesses.as_ref().map(|to| to.folder(&witnesses::FOLDER, args.force));
    let folder = folder.transpose()?;
    let answer = args.question.answer()?;
    if let (Some(folder), Some(name), Some(plan)) =
        (folder, &args.save_witnesses, &answer.for_any_path)
    {
        folder.write(|path| witnesses::save(path, args.force, plan))?;
        output::note(format_args!("Wrote {name}"));
    }
    if args.json { output::json(&to_json(&answer)?) } else { print(&answer) }?;

    let failure = |capacity: u32, what: &str| {
        Err(Failed(format!("{} does not meet {what}", output::size(capacity))).into())
    };
    match (&answer.for_any_path, &answer.for_paths) {
        (
            Some(
                plan @ AnyPathPlan {
                    capacity: Some(capacity), meets_guarantee: Some(false), ..
                },
            ),
            _,
        ) => failure(*capacity, &format!("the {} guarantee", plan.guarantee.name())),
        (_, Some(plan)) if plan.verdict().is_enough == Some(false) => {
            failure(plan.budget.capacity, "the limits")
        }
        _ => Ok(()),
    }
}

/// Both plans have a list of the same workers, which become one.
fn to_json(answer: &Answer) -> anyhow::Result<Value> {
    let mut json = json!({});
    if let Some(plan) = &answer.for_paths {
        json = serde_json::to_value(plan)?;
        json["trace"] =
            plan.traces().iter().map(Trace::label).collect::<Vec<_>>().join(", ").into();
    }
    if let Some(plan) = &answer.for_any_path {
        let mut any_path = serde_json::to_value(plan)?;
        for name in ["workerCount", "workers"] {
            let member = any_path.as_object_mut().and_then(|members| members.remove(name));
            if json[name].is_null() {
                json[name] = member.into();
            }
        }
        for (index, worker) in plan.workers.iter().enumerate() {
            json["workers"][index]["anyPath"] = serde_json::to_value(&worker.any_path)?;
        }
        json["anyPath"] = any_path;
    }
    json["city"] = answer.city.label().into();
    json["synthetic"] = answer.city.is_synthetic().into();
    json["warnings"] = chunk_size_warning(&answer.city).into_iter().collect();
    Ok(json)
}

pub fn print_verdicts(answer: &Answer) -> anyhow::Result<()> {
    let verdicts = answer.verdicts();
    verdicts.iter().try_for_each(|v| output::line(format_args!("{}\n{}\n", v.answer, v.cause)))?;
    match answer.for_paths.as_ref().map(Plan::traces) {
        Some([trace]) => output::heading(&answer.city, trace),
        _ => output::line(format_args!("{}\n", output::city_heading(&answer.city))),
    }
}

fn print(answer: &Answer) -> anyhow::Result<()> {
    print_verdicts(answer)?;
    output::line(INTRODUCTION)?;
    if let Some(plan) = &answer.for_any_path {
        print_table("On any path:", &plan.table())?;
    }
    answer.for_paths.as_ref().map_or(Ok(()), print_plan)
}

fn print_plan(plan: &Plan) -> anyhow::Result<()> {
    for paragraph in plan.diagnosis() {
        output::line(format_args!("\n{}", paragraph.join("\n  ")))?;
    }
    match plan.path_table() {
        None => print_table("On this path:", &plan.table())?,
        Some(paths) => {
            print_table("On all the paths:", &plan.table())?;
            print_table("Each path by itself, for its neediest worker:", &paths)?;
        }
    }
    output::line(format_args!("\n{}", plan.advice().join("\n")))
}

fn print_table(title: &str, table: &Table) -> anyhow::Result<()> {
    output::line(format_args!("\n{title}"))?;
    let header: Vec<&str> = table.header().collect();
    output::table(
        &header,
        table.rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()),
    )?;
    table.omission.iter().try_for_each(output::line)?;
    table.terms().try_for_each(|(term, meaning)| output::line(format_args!("  {term}: {meaning}")))
}
