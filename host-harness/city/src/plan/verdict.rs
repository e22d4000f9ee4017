//! A plan for given paths in a few sentences, which a newcomer can read without a glossary.

use super::budget::WorkerBudget;
use super::chunk_size::Widest;
use super::limits::Counter;
use super::paths::{Plan, WorkerPlan};
use super::wording::Verdict;
use crate::input::words::{count, plural, size};

impl Plan {
    /// The answer, and its cause.
    pub fn verdict(&self) -> Verdict {
        if let Some(why) = self.why_nothing_was_lit() {
            let cause = format!("That is because {why}.");
            let answer = "Nothing was lit, so there is no plan.".into();
            return Verdict { answer, cause, is_enough: self.is_gate.then_some(false) };
        }
        let (each, capacity) = (self.scope().each(), size(self.budget.capacity));
        let paths = match self.paths.len() {
            1 => "this path".into(),
            many => format!("these {} paths", count(many)),
        };
        let is_enough = self.is_gate.then_some(self.budget.meets_limits);
        let answer = match (is_enough, self.smallest_preset.map(size)) {
            (Some(true), _) => format!("{capacity} for {each} is enough for {paths}."),
            (Some(false), Some(preset)) => format!(
                "{capacity} for {each} is not enough for {paths}; the smallest standard size (preset) that will do is {preset}."
            ),
            (Some(false), None) => format!(
                "{capacity} for {each} is not enough for {paths}, and nor is any standard size (preset)."
            ),
            (None, Some(preset)) => format!(
                "{preset} for {each} is the smallest standard size (preset) that is enough for {paths}."
            ),
            (None, None) => format!(
                "No standard size (preset) for {each} is enough for {paths}: {}, loosen the limits, or go beyond the presets.",
                if self.wants_a_chunk_that_never_fits() {
                    "cut smaller chunks"
                } else {
                    "add workers"
                }
            ),
        };
        let cause = self.cause().unwrap_or_default();
        Verdict { answer, cause: format!("{cause} {}", self.coverage()), is_enough }
    }

    /// What the answer holds for.
    fn coverage(&self) -> String {
        let sparse = self.paths.iter().filter(|path| !path.followed);
        match sparse.map(|path| path.poses).sum::<usize>() {
            0 => "The camera was followed all the way between its points.".into(),
            poses => format!(
                "This holds for the {} alone: a camera that moves between poses can need more.",
                plural(poses, "given pose")
            ),
        }
    }

    /// Says why, if the plan rests on a run that lit no job and so proves nothing.
    pub fn why_nothing_was_lit(&self) -> Option<String> {
        let (workers, capacity) = (self.scope().name(), size(self.budget.capacity));
        if self.workers.iter().all(|worker| worker.chunks == 0) {
            return Some(format!("there is no chunk for {workers} to light"));
        }
        self.paths.iter().enumerate().find_map(|(index, path)| {
            let name = match self.paths.len() {
                1 => "the path".into(),
                _ => format!("path {} ({})", index + 1, path.trace),
            };
            if path.lit_jobs == Some(0) {
                Some(match self.widest_chunk.filter(Widest::can_go_unlit) {
                    Some(widest) => widest.complaint(),
                    None => format!(
                        "no chunk of {workers} is ever in view with its centre within 1,050 m of {name}"
                    ),
                })
            } else if self.is_gate && self.budget.meets_limits && path.lit_jobs_at_budget == 0 {
                Some(format!(
                    "at {capacity} no chunk along {name} has its table when it is in view"
                ))
            } else {
                None
            }
        })
    }

    /// More workers would only spare such a chunk some metadata.
    fn wants_a_chunk_that_never_fits(&self) -> bool {
        let failing = self.budget.workers.iter().filter(|worker| !worker.meets_limits());
        let mut chunks = failing.flat_map(|w| w.never_table.iter().chain(&w.never_detail));
        chunks.any(|chunk| chunk.jobs > 0)
    }

    /// What goes wrong for the neediest worker that breaks the limits, or else what the neediest holds.
    fn cause(&self) -> Option<String> {
        let workers = self.workers.iter().zip(&self.budget.workers).rev();
        let (plan, budget) = workers.max_by_key(|(plan, budget)| {
            (!budget.meets_limits(), budget.replay.is_none(), plan.exact_bytes.unwrap_or(u32::MAX))
        })?;
        let capacity = size(self.budget.capacity);
        let what = if budget.meets_limits() { holds(plan, budget)? } else { fails(plan, budget)? };
        Some(format!("At {capacity}{}, worker {} {what}.", self.on_path(budget.path), plan.id))
    }
}

fn holds(plan: &WorkerPlan, budget: &WorkerBudget) -> Option<String> {
    let telemetry = budget.replay?.telemetry;
    Some(match plan.exact_bytes {
        Some(exact) if exact > telemetry.capacity => {
            format!(
                "keeps within the limits, though it would take {} to hold all that it wants",
                plural(exact, "byte")
            )
        }
        _ => {
            format!("is the fullest, and never holds more than {}", plural(telemetry.peak, "byte"))
        }
    })
}

/// The gravest of the reasons.
fn fails(plan: &WorkerPlan, budget: &WorkerBudget) -> Option<String> {
    let Some(run) = budget.replay else {
        let (chunks, bytes) = (plural(plan.chunks, "square"), count(budget.metadata_bytes));
        return Some(format!(
            "cannot start, because the list of its {chunks} of the city (its metadata) takes {bytes} bytes"
        ));
    };
    for (counter, chunks, harm, part) in [
        (Counter::NoUpdate, &budget.never_table, "leaves a square of the city dark", "buildings"),
        (Counter::Fallbacks, &budget.never_detail, "falls back to cheaper lighting", "windows"),
    ] {
        let worst = chunks.iter().filter(|chunk| chunk.jobs > 0).max_by_key(|c| c.needs_bytes);
        if let Some(chunk) = worst.filter(|_| budget.broken.contains(&counter)) {
            let (id, many, needs) = (chunk.id, count(chunk.count), count(chunk.needs_bytes));
            return Some(format!(
                "{harm}, because the {many} {part} of one square (chunk {id}) fit only in a capacity of {needs} bytes"
            ));
        }
    }
    let evicts =
        format!("evicts (drops cached data to make room) {}", plural(run.telemetry.evict, "time"));
    Some(match (budget.worst_view_bytes, plan.exact_bytes) {
        (Some(view), _) => {
            format!("{evicts}, because one view needs {} bytes at once", count(view))
        }
        (None, Some(exact)) => {
            format!(
                "{evicts}, because what it caches along the way comes to {} bytes",
                count(exact)
            )
        }
        (None, None) => evicts,
    })
}
