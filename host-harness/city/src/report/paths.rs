//! The page's parts on the given paths.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::curves;
use super::map::{Map, Square};
use super::shell::{COLOURS, colour, figure, key, label, legend, list, section, table};
use super::timeline::timeline;
use super::workers::{worker_key, workers_table};
use crate::city::City;
use crate::input::words::{count, plural, size};
use crate::plan::{Counter, Plan, TroubledChunk, WorkerBudget};
use crate::trace::Trace;

const MAX_TIMELINES: usize = 6;
const MAX_TROUBLED_CHUNKS: usize = 200;

/// A plan, and the paths that it was made for.
#[derive(Clone, Copy, Debug)]
pub struct Paths<'a> {
    pub traces: &'a [Trace],
    pub plan: &'a Plan,
}

impl Paths<'_> {
    /// Why the budget is too small, or how it is used.
    pub fn budget(self) -> Markup {
        let Self { traces, plan } = self;
        let (capacity, diagnosis) = (size(plan.budget.capacity), plan.diagnosis());
        let title = match plan.budget.meets_limits {
            true => format!("How {capacity} is used"),
            false => format!("Why {capacity} is not enough"),
        };
        let mut shown: Vec<&WorkerBudget> =
            plan.budget.workers.iter().filter(|worker| worker.replay.is_some()).collect();
        let are_many = shown.len() > MAX_TIMELINES;
        if are_many {
            shown.sort_by_key(|worker| Reverse(worker.trouble()));
            shown.truncate(MAX_TIMELINES);
        }
        let body = html! {
            @for sentence in &diagnosis[0] { p { (sentence) } }
            @for paragraph in &diagnosis[1..] {
                h3 { (paragraph[0].trim_end_matches(':')) }
                (list(&paragraph[1..]))
            }
            (troubled_chunks(&plan.budget.workers))
            @if !shown.is_empty() {
                h3 { "Memory in use along the path" }
                p {
                    "Each curve is the bytes that a worker holds (its " code { "ls" } "), at their highest "
                    "during each pose of the camera. Its peak is the highest of all. Red ticks mark evictions."
                    @if are_many { " These are the " (MAX_TIMELINES) " workers that fare worst." }
                }
                div.charts {
                    @for worker in shown {
                        (timeline(&traces[worker.path], &plan.on_path(worker.path), worker))
                    }
                }
            }
        };
        section(&title, body)
    }

    pub fn needs(self) -> Markup {
        let workers = self.plan.listed_workers();
        let most = workers.iter().map(|worker| worker.upper_bound).max().unwrap_or(0).max(1);
        let width = |bytes: u64| format!("width:{:.1}%", 100.0 * bytes as f64 / most as f64);
        let bars = workers.iter().map(|worker| {
            let bar = html! {
                span.bar.(colour(worker.id)) title="the exact bytes, as a part of the fully expanded" {
                    i style=(width(worker.upper_bound)) {}
                    i style=(width(worker.exact_bytes.unwrap_or(0).into())) {}
                }
            };
            (worker.id, Some(bar))
        });
        let body = html! {
            (workers_table(&self.plan.table(), bars))
            (list(self.plan.advice()))
            @if let Some(paths) = self.plan.path_table() {
                h3 { "Each path by itself, for its neediest worker" }
                @let rows = paths.rows.iter().map(|row| row.iter().map(|cell| label(cell)));
                (table(paths.header(), rows))
            }
        };
        let paths = if self.traces.len() > 1 { "these paths" } else { "this path" };
        section(&format!("What each worker needs on {paths}"), body)
    }

    pub fn sweep(self) -> Markup {
        let plan = self.plan;
        let rows = plan.sweep.iter().map(|row| {
            let [evictions, fallbacks, no_updates] =
                Counter::ALL.map(|counter| match row.too_small[..] {
                    [] => count(row.workers.iter().map(|run| counter.of(run)).sum::<u64>()),
                    _ => "cannot start".into(),
                });
            let peak = row.workers.iter().map(|run| run.telemetry.peak).max();
            [size(row.capacity), evictions, fallbacks, no_updates, peak.map_or("-".into(), count)]
        });
        let body = html! {
            p {
                "What goes wrong at each preset, over the whole path. "
                @if self.traces.len() > 1 { "Each count is the highest of any path. " }
                "256 KiB stands apart, as the reference."
            }
            (curves::workers_legend(plan))
            div.charts {
                @for (counter, name, meaning) in [
                    (Counter::Evict, "Evictions", "chunks dropped to make room"),
                    (Counter::Fallbacks, "Fallbacks", "chunks lit without their detail"),
                    (Counter::NoUpdate, "No-updates", "chunks in view that got no light"),
                ] { (figure(name, meaning, curves::workers_chart(plan, counter))) }
            }
            details {
                summary { "The figures, summed over the workers" }
                (table(["capacity", "evictions", "fallbacks", "no-updates", "largest peak"], rows))
            }
        };
        section("At every preset", body)
    }

    pub fn maps(self, city: &City) -> Markup {
        let map =
            Map::new(city, self.traces.iter().flat_map(Trace::poses).map(|pose| pose.position));
        let body = html! {
            p {
                "North is up, and the camera follows the line from the ring. "
                @if map.has_squares() { "Each square is a chunk." }
                @else { "The chunks are too many to draw one by one, so each spot shows its most troubled." }
            }
            div.charts {
                (self.trouble_map(city, &map))
                @if map.has_squares() { (self.owners_map(city, &map)) }
            }
        };
        section("On the map", body)
    }

    fn owners_map(self, city: &City, map: &Map<'_>) -> Markup {
        let workers = self.plan.worker_count;
        let square = |id: u32| {
            let (owner, buildings) =
                (id % workers, plural(city.buildings_of(id).len(), "building"));
            let sign = if owner < 100 { owner.to_string() } else { String::new() };
            Square {
                class: (owner % COLOURS) as usize,
                sign,
                remark: format!("worker {owner}, {buildings}"),
            }
        };
        let squares: Vec<Square> = (0..city.chunks().len() as u32).map(square).collect();
        let classes: Vec<String> = (0..COLOURS).map(colour).collect();
        let classes: Vec<&str> = classes.iter().map(String::as_str).collect();
        let chart =
            map.draw("Map of the chunks by owner", &classes, &squares, map.routes(self.traces));
        figure("Owners", &format!("a chunk's id modulo {workers} is its worker"), chart)
    }

    fn trouble_map(self, city: &City, map: &Map<'_>) -> Markup {
        let Self { traces, plan } = self;
        let classes = ["absent", "calm", "evicted", "no-detail", "no-table"];
        let square = |class, sign: &str, remark| Square { class, sign: sign.into(), remark };
        let mut squares = vec![square(0, "", "its worker did not run".into()); city.chunks().len()];
        let mut thrashes: Vec<_> = traces.iter().map(|t| vec![false; t.poses().len()]).collect();
        for worker in &plan.budget.workers {
            for (id, &evictions) in
                city.owned_by(worker.id, plan.worker_count).zip(&worker.evictions)
            {
                squares[id as usize] = match evictions {
                    0 => square(1, "", "never evicted".into()),
                    1..100 => square(2, &count(evictions), plural(evictions, "eviction")),
                    _ => square(2, "+", plural(evictions, "eviction")),
                };
            }
            for (part, chunk) in lacking(worker) {
                let (class, sign) = if part == "detail" { (3, "D") } else { (4, "T") };
                let remark = format!("its {part} needs a capacity of {}", count(chunk.needs_bytes));
                squares[chunk.id as usize] = square(class, sign, remark);
            }
            for stretch in &worker.thrashing {
                thrashes[worker.path][stretch.poses[0]..=stretch.poses[1]].fill(true);
            }
        }
        let thrashing = traces.iter().zip(&thrashes).flat_map(|(trace, thrashes)| {
            let positions = trace.poses().iter().map(|pose| pose.position).enumerate();
            positions.filter(|&(index, _)| thrashes[index])
        });
        let marks = html! { (map.routes(traces)) (map.poses("thrash", thrashing)) };
        let chart = html! {
            (map.draw("Map of the troubled chunks", &classes, &squares, marks))
            (legend([
                key("calm", "never evicted"),
                key("evicted", "evicted, and how often"),
                key("no-detail", "D: detail can never fit"),
                key("no-table", "T: table can never fit"),
                key("thrash", "a still camera here would evict for ever"),
            ]))
        };
        figure("Troubled chunks", &format!("at {}", size(plan.budget.capacity)), chart)
    }
}

/// Each chunk with a part that can never fit, and the name of that part.
fn lacking(worker: &WorkerBudget) -> impl Iterator<Item = (&'static str, &TroubledChunk)> {
    let tables = worker.never_table.iter().map(|chunk| ("table", chunk));
    tables.chain(worker.never_detail.iter().map(|chunk| ("detail", chunk)))
}

fn troubled_chunks(workers: &[WorkerBudget]) -> Markup {
    let chunks = workers.iter().flat_map(|worker| lacking(worker).map(|lack| (worker.id, lack)));
    let mut chunks: Vec<_> = chunks.collect();
    chunks.sort_by_key(|(_, (_, chunk))| Reverse((chunk.jobs, chunk.needs_bytes)));
    let rows = chunks.iter().take(MAX_TROUBLED_CHUNKS).map(|&(owner, (part, chunk))| {
        let cells =
            [chunk.id.to_string(), part.into(), count(chunk.needs_bytes), count(chunk.jobs)];
        [worker_key(owner)].into_iter().chain(cells.map(|cell| html! { (cell) }))
    });
    html! {
        @if !chunks.is_empty() {
            details {
                summary {
                    (plural(chunks.len(), "chunk")) " that can never fit"
                    @if chunks.len() > MAX_TROUBLED_CHUNKS { ": the worst " (MAX_TROUBLED_CHUNKS) }
                }
                (table(["worker", "chunk", "lacks", "capacity needed", "times without"], rows))
            }
        }
    }
}
