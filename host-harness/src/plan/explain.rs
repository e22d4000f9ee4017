//! A plan in sentences, for the terminal and the page alike.

use super::{Counter, Limits, Plan, TroubledChunk, WorkerBudget, WorkerPlan};
use crate::input::words::{count, plural, size};

/// A list in a sentence names this many, and counts the rest. The JSON has them all.
const MOST_NAMED: usize = 5;

impl std::fmt::Display for Limits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let limits = Counter::ALL.map(|counter| match self.on(counter) {
            None => format!("any {}s", counter.noun()),
            Some(most) => plural(most, counter.noun()),
        });
        f.write_str(&limits.join(", "))
    }
}

impl Plan {
    /// What to reserve, and where more memory does worse. The wording may change.
    pub fn advice(&self) -> Vec<String> {
        let mut lines = vec![format!("Limits for each worker: {}.", self.limits)];
        lines.push(match self.smallest_preset {
            Some(preset) => {
                format!("The smallest preset that meets them for all is {}.", size(preset))
            }
            None => {
                "No preset meets them for all: add workers, allow more, or go beyond the presets."
                    .into()
            }
        });
        let uniform = format!("with all at {}", size(self.smallest_preset.unwrap_or(0)));
        for (bytes, how) in [
            (self.exact_ram_bytes, "at the exact sizes"),
            (self.preset_ram_bytes, "with each at its smallest preset"),
            (self.uniform_ram_bytes, &uniform),
        ] {
            let ram = |bytes| {
                format!("Total RAM, off-arena state included, {how}: {} bytes.", count(bytes))
            };
            lines.extend(bytes.map(ram));
        }
        let setbacks: Vec<String> = self.workers.iter().filter_map(setbacks).collect();
        if setbacks.is_empty() {
            lines.push("No step up from one preset to the next makes a counter worse.".into());
        }
        lines.extend(setbacks);
        lines
    }

    /// Whether the [`budget`](Self::budget) will do, then a paragraph for each reason why not. A
    /// paragraph's first line names it, and the others are its details. The wording may change.
    pub fn diagnosis(&self) -> Vec<Vec<String>> {
        let budget = &self.budget;
        let failing = budget.workers.iter().filter(|worker| !worker.meets_limits()).count();
        let verdict = match failing {
            0 => "every worker meets the limits".into(),
            1 => "1 worker breaks the limits".into(),
            _ => format!("{} workers break the limits", count(failing)),
        };
        let (capacity, ram) = (size(budget.capacity), count(budget.ram_bytes));
        let mut paragraphs =
            vec![vec![format!("At {capacity} ({ram} bytes of RAM in all), {verdict}.")]];

        let mut explain = |title: &str, detail: &dyn Fn(&WorkerBudget) -> Option<String>| {
            let line =
                |worker: &WorkerBudget| Some(format!("worker {}: {}", worker.id, detail(worker)?));
            let lines: Vec<String> = budget.workers.iter().filter_map(line).collect();
            if !lines.is_empty() {
                paragraphs.push([vec![title.into()], lines].concat());
            }
        };
        explain(&self.metadata_advice(), &|worker| {
            worker
                .replay
                .is_none()
                .then(|| format!("{} bytes of metadata", count(worker.metadata_bytes)))
        });
        explain("Over the limits:", &|worker| {
            let run = worker.replay.filter(|_| !worker.broken.is_empty())?;
            Some(listed(
                worker.broken.iter().map(|counter| plural(counter.of(&run), counter.noun())),
            ))
        });
        explain(
            "Chunks that can never get a table, and the bytes of capacity that each needs:",
            &|worker| troubled(&worker.never_table, Counter::NoUpdate),
        );
        explain(
            "Chunks that can never get detail, and the bytes of capacity that each needs:",
            &|worker| troubled(&worker.never_detail, Counter::Fallbacks),
        );
        explain("Poses (from 0) where a still camera would evict and reload for ever:", &thrashing);
        explain("Each view fits, but not all that the path leaves in the cache:", &|worker| {
            let from_evictions = worker.broken.iter().any(|&counter| counter != Counter::Fallbacks);
            let evicts = from_evictions && worker.replay?.telemetry.evict > 0;
            let plan = self.workers.iter().find(|plan| plan.id == worker.id)?;
            let short = plural(plan.exact_bytes?.saturating_sub(budget.capacity), "byte");
            (evicts && worker.thrashing.is_empty())
                .then(|| format!("{short} short of its exact size"))
        });
        paragraphs
    }

    fn metadata_advice(&self) -> String {
        let remedy = match (self.budget.workers_for_metadata, self.budget.workers_for_tables) {
            (None, _) => "No number of workers would do, since one chunk's takes 45 bytes".into(),
            (Some(least), Some(roomy)) if roomy > least => format!(
                "{} would hold it, and {} would leave room for any one table",
                plural(least, "worker"),
                count(roomy)
            ),
            (Some(least), _) => format!("{} would hold it", plural(least, "worker")),
        };
        format!("The metadata alone is too large. {remedy}:")
    }
}

fn setbacks(worker: &WorkerPlan) -> Option<String> {
    let steps = worker.worse_with_more.iter().map(|step| {
        let ([less, more], [before, after]) = (step.capacities.map(size), step.counts);
        format!(
            "{} at {more} against {} at {less}",
            plural(after, step.counter.noun()),
            count(before)
        )
    });
    let steps = Some(listed(steps)).filter(|steps| !steps.is_empty())?;
    let failing = match listed(worker.larger_presets_that_fail.iter().map(|&preset| size(preset))) {
        presets if presets.is_empty() => presets,
        presets => format!(" It breaks the limits again at {presets}."),
    };
    Some(format!("More memory does worse for worker {}: {steps}.{failing}", worker.id))
}

fn troubled(chunks: &[TroubledChunk], counter: Counter) -> Option<String> {
    let named = chunks.iter().map(|chunk| {
        let harm = match chunk.jobs {
            0 => "not on this path".into(),
            jobs => plural(jobs, counter.noun()),
        };
        format!("#{} needs {} ({harm})", chunk.id, count(chunk.needs_bytes))
    });
    (!chunks.is_empty()).then(|| listed(named))
}

fn thrashing(worker: &WorkerBudget) -> Option<String> {
    let needs_bytes = worker.thrashing.iter().map(|stretch| stretch.needs_bytes).max()?;
    let poses: usize = worker.thrashing.iter().map(|stretch| stretch.pose_count()).sum();
    let stretches = worker.thrashing.iter().map(|stretch| match stretch.poses {
        [first, last] if first == last => first.to_string(),
        [first, last] => format!("{first}-{last}"),
    });
    let (poses, stretches, needs) = (plural(poses, "pose"), listed(stretches), count(needs_bytes));
    Some(format!("{poses} ({stretches}); the worst view needs {needs} bytes"))
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let named = items.by_ref().take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => named,
        more => format!("{named} and {} more", count(more)),
    }
}
