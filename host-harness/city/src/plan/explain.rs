//! A plan in sentences, for the terminal and the page alike.

use std::cmp::Reverse;

use super::budget::{TroubledChunk, WorkerBudget};
use super::limits::{Counter, Limits};
use super::one_path::PathPlan;
use super::paths::{Plan, WorkerPlan};
use super::wording::{self, Scope, Table};
use crate::input::words::{count, plural, size};

/// A list in a sentence names this many, and counts the rest. The JSON has them all.
const MOST_NAMED: usize = 3;
/// Likewise a list with a line for each worker.
const MOST_LINES: usize = 8;

const COUNTERS: &str = "An eviction drops a chunk's table and detail to make room. A fallback lights \
    a chunk without detail that can never fit. A no-update leaves a near, visible chunk without new light.";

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
    /// What each worker needs, or the neediest if there are many.
    pub fn table(&self) -> Table {
        let columns = &[
            ("worker", ""),
            ("chunks", ""),
            ("exact bytes", "the least capacity at which it never evicts and never falls back"),
            ("smallest preset", "the first standard size at which it meets the limits"),
            ("off-arena bytes", "its bookkeeping, which lies outside the arena"),
            ("fully expanded", "its bytes with everything cached at once"),
        ];
        let row = |worker: &WorkerPlan| {
            vec![
                worker.id.to_string(),
                count(worker.chunks),
                worker.exact_bytes.map_or("-".into(), count),
                worker.smallest_preset.map_or("-".into(), size),
                count(worker.off_arena_bytes),
                count(worker.upper_bound),
            ]
        };
        let rows = self.listed_workers().into_iter().map(row).collect();
        wording::workers_table(columns, rows, self.workers.len())
    }

    /// What each path needs by itself, if there are several.
    pub fn path_table(&self) -> Option<Table> {
        let columns = &[
            ("path", ""),
            ("poses", ""),
            ("exact bytes", ""),
            ("smallest preset", ""),
            ("name", ""),
        ];
        let row = |(index, path): (usize, &PathPlan)| {
            vec![
                (index + 1).to_string(),
                count(path.poses),
                path.exact_bytes.map_or("-".into(), count),
                path.smallest_preset.map_or("-".into(), size),
                path.trace.clone(),
            ]
        };
        let rows = self.paths.iter().enumerate().map(row);
        (self.paths.len() > 1).then(|| Table::explained(columns.iter().copied(), rows))
    }

    /// What to reserve, and where more memory does worse. The wording may change.
    pub fn advice(&self) -> Vec<String> {
        let totals = [
            (self.exact_ram_bytes, "the exact bytes".into()),
            (self.preset_ram_bytes, "the smallest preset of each".into()),
            (self.uniform_ram_bytes, format!("{} each", size(self.smallest_preset.unwrap_or(0)))),
        ];
        let totals = totals[..if self.workers.len() > 1 { 3 } else { 1 }].iter();
        let totals = totals
            .filter_map(|(bytes, how)| Some(format!("{} bytes with {how}", count((*bytes)?))));
        let mut lines = match listed(totals) {
            totals if totals.is_empty() => Vec::new(),
            totals => vec![format!(
                "RAM for {}, off-arena bytes included: {totals}.",
                self.scope().together()
            )],
        };
        let setbacks = first_lines(self.workers.iter().filter_map(setbacks));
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
        let outcome = match (&budget.workers[..], failing) {
            ([only], 0) => format!("worker {} meets", only.id),
            ([only], _) => format!("worker {} breaks", only.id),
            (_, 0) => format!("each of {} meets", self.scope().name()),
            (_, 1) => format!("1 of {} breaks", self.scope().name()),
            _ => format!("{} of {} break", count(failing), self.scope().name()),
        };
        let mut paragraphs = vec![vec![
            format!(
                "At {}, {outcome} the limits, which allow {}.",
                size(budget.capacity),
                self.limits
            ),
            COUNTERS.into(),
        ]];

        let mut workers: Vec<&WorkerBudget> = budget.workers.iter().collect();
        if workers.len() > MOST_LINES {
            workers.sort_by_key(|worker| Reverse(worker.trouble()));
        }
        let mut explain = |title: &str, detail: &dyn Fn(&WorkerBudget) -> Option<String>| {
            let line = |worker: &WorkerBudget| {
                Some(format!(
                    "worker {}{}: {}",
                    worker.id,
                    self.on_path(worker.path),
                    detail(worker)?
                ))
            };
            let lines = first_lines(workers.iter().copied().filter_map(line));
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
            let short = plural(
                self.worker(worker.id)?.exact_bytes?.saturating_sub(budget.capacity),
                "byte",
            );
            (evicts && worker.thrashing.is_empty())
                .then(|| format!("{short} short of its exact size"))
        });
        paragraphs
    }

    pub(crate) fn listed_workers(&self) -> Vec<&WorkerPlan> {
        wording::neediest(&self.workers, |worker| worker.exact_bytes.unwrap_or(u32::MAX).into())
    }

    pub(super) fn worker(&self, id: u32) -> Option<&WorkerPlan> {
        self.workers.iter().find(|worker| worker.id == id)
    }

    pub(super) fn scope(&self) -> Scope {
        Scope::new(self.workers.iter().map(|worker| worker.id), self.worker_count)
    }

    /// " on path 2", or nothing if there is only one.
    pub(crate) fn on_path(&self, index: usize) -> String {
        if self.paths.len() > 1 { format!(" on path {}", index + 1) } else { String::new() }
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
    let needs_bytes = worker.worst_view_bytes?;
    let poses: usize = worker.thrashing.iter().map(|stretch| stretch.pose_count()).sum();
    let stretches = worker.thrashing.iter().map(|stretch| match stretch.poses {
        [first, last] if first == last => first.to_string(),
        [first, last] => format!("{first}-{last}"),
    });
    let (poses, stretches, needs) = (plural(poses, "pose"), listed(stretches), count(needs_bytes));
    Some(format!("{poses} ({stretches}); the worst view needs {needs} bytes"))
}

fn first_lines(mut lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut first: Vec<String> = lines.by_ref().take(MOST_LINES).collect();
    match lines.count() {
        0 => {}
        more => first.push(format!("and the like for {}", plural(more, "more worker"))),
    }
    first
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let named = items.by_ref().take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => named,
        more => format!("{named} and {} more", count(more)),
    }
}
