//! The page, from top to bottom.

use std::fmt::{self, Display, Formatter};

use super::{COLOURS, Report, colour, curves, map, text, timeline};
use crate::input::words::{count, plural, size};
use crate::plan::{Counter, Plan, WorkerBudget};
use crate::record::SOURCE_LABEL;

/// With more workers than this, only those that evict most get a timeline.
const MAX_TIMELINES: usize = 12;
/// A longer explanation starts folded.
const MAX_UNFOLDED_BYTES: usize = 600;

pub fn write(f: &mut Formatter<'_>, report: Report<'_>) -> fmt::Result {
    writeln!(
        f,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}: memory report</title>
<style>{}</style>
<main>"#,
        text(report.city.label()),
        include_str!("page.css")
    )?;
    header(f, report)?;
    if report.trace.comes_near(report.city) {
        headline(f, report.plan)?;
        plan(f, report.plan)?;
        sweep(f, report.plan)?;
        budget(f, report)?;
    }
    maps(f, report)?;
    footer(f, report)?;
    writeln!(f, "</main>\n</html>")
}

fn header(f: &mut Formatter<'_>, Report { city, trace, plan }: Report<'_>) -> fmt::Result {
    writeln!(
        f,
        r#"<header><p class="eyebrow">CELL CITY memory report</p><h1>{}</h1>
<p class="lead">{} in {}, shared by {}. Path: {}, {}.</p>
<p>Each worker lights its chunks from an arena of fixed size, which caches their tables and window detail.</p>"#,
        text(city.label()),
        plural(city.buildings().len(), "building"),
        plural(city.chunks().len(), "chunk"),
        plural(plan.worker_count, "worker"),
        text(trace.label()),
        plural(trace.poses().len(), "pose"),
    )?;
    if city.is_synthetic() {
        writeln!(f, "<p>Synthetic: a generator made these buildings. They are no real place.</p>")?;
    }
    if let Some(credit) = city.credit() {
        writeln!(f, "<p>Data: {}</p>", text(credit))?;
    }
    if !trace.notes().is_empty() {
        writeln!(f, "<details><summary>What was assumed about the path</summary>")?;
        list(f, trace.notes())?;
        writeln!(f, "</details>")?;
    }
    for warning in trace.warnings() {
        writeln!(f, r#"<p class="warning"><b>Warning:</b> {}.</p>"#, text(warning))?;
    }
    writeln!(f, "</header>")
}

fn headline(f: &mut Formatter<'_>, plan: &Plan) -> fmt::Result {
    let exact: Option<Vec<u32>> = plan.workers.iter().map(|worker| worker.exact_bytes).collect();
    let neediest = exact.and_then(|bytes| bytes.into_iter().max());
    let verdict = if plan.budget.meets_limits { "enough" } else { "too small" };
    let figures = [
        (
            plan.smallest_preset.map(size),
            "the smallest preset at which every worker meets the limits".into(),
        ),
        (neediest.map(count), "bytes for the neediest worker never to evict or fall back".into()),
        (
            plan.exact_ram_bytes.map(count),
            "bytes of RAM in all at the exact sizes, off-arena state included".into(),
        ),
        (
            Some(size(plan.budget.capacity)),
            format!("is {verdict}; the page looks closely at this capacity"),
        ),
    ];
    writeln!(f, r#"<div class="figures">"#)?;
    for (figure, meaning) in figures {
        writeln!(f, "<p><b>{}</b> {meaning}</p>", figure.as_deref().unwrap_or("None"))?;
    }
    writeln!(f, "</div>")
}

fn plan(f: &mut Formatter<'_>, plan: &Plan) -> fmt::Result {
    let lead = "At its exact bytes a worker runs this path with no eviction and no fallback; with one \
                byte less it does not. The bar shows that as a part of what it would take to cache everything.";
    section(f, "The plan", lead)?;
    let most = plan.workers.iter().map(|worker| worker.upper_bound).max().unwrap_or(0).max(1);
    let rows = plan.workers.iter().map(|worker| {
        let percent = |bytes: u64| 100.0 * bytes as f64 / most as f64;
        let (whole, exact) = (percent(worker.upper_bound), percent(worker.exact_bytes.unwrap_or(0).into()));
        [
            key(worker.id, worker.id),
            format!("<b>{}</b>", worker.exact_bytes.map_or("–".into(), count)),
            worker.smallest_preset.map_or("none".into(), size),
            count(worker.off_arena_bytes),
            count(worker.upper_bound),
            format!(
                r#"<span class="bar {}"><i style="width:{whole:.1}%"></i><i style="width:{exact:.1}%"></i></span>"#,
                colour(worker.id)
            ),
        ]
    });
    let header =
        ["Worker", "Exact bytes", "Smallest preset", "Off-arena bytes", "Fully expanded", ""];
    table(f, "plan", header, rows)?;
    list(f, &plan.advice())?;
    writeln!(f, "</section>")
}

fn sweep(f: &mut Formatter<'_>, plan: &Plan) -> fmt::Result {
    let lead = "The whole path, replayed afresh at every preset. Each line is a worker. 256 KiB \
                stands apart, as the reference.";
    section(f, "The sweep", lead)?;
    if plan.workers.len() <= COLOURS as usize {
        let keys =
            plan.workers.iter().map(|worker| key(worker.id, format_args!("Worker {}", worker.id)));
        writeln!(f, r#"<p class="legend">{}</p>"#, keys.collect::<String>())?;
    }
    writeln!(f, r#"<div class="charts">"#)?;
    for (counter, name, meaning) in [
        (Counter::Evict, "Evictions", "entries dropped to make room"),
        (Counter::Fallbacks, "Fallbacks", "jobs whose detail can never fit"),
        (Counter::NoUpdate, "No-updates", "jobs in view that got no light"),
    ] {
        writeln!(f, "<figure><figcaption><b>{name}</b> {meaning}</figcaption>")?;
        curves::write_workers(f, plan, counter)?;
        writeln!(f, "</figure>")?;
    }
    writeln!(f, "</div><details><summary>The figures, summed over the workers</summary>")?;
    let rows = plan.sweep.iter().map(|row| {
        let [evictions, fallbacks, no_updates] =
            Counter::ALL.map(|counter| match row.too_small[..] {
                [] => count(row.workers.iter().map(|run| counter.of(run)).sum::<u64>()),
                _ => "cannot start".into(),
            });
        let peak = row.workers.iter().map(|run| run.telemetry.peak).max();
        [size(row.capacity), evictions, fallbacks, no_updates, peak.map_or("–".into(), count)]
    });
    table(f, "", ["Capacity", "Evictions", "Fallbacks", "No-updates", "Largest peak"], rows)?;
    writeln!(f, "</details></section>")
}

fn budget(f: &mut Formatter<'_>, report: Report<'_>) -> fmt::Result {
    let budget = &report.plan.budget;
    let diagnosis = report.plan.diagnosis();
    section(f, &format!("A close look at {}", size(budget.capacity)), &diagnosis[0].concat())?;

    let mut shown: Vec<&WorkerBudget> =
        budget.workers.iter().filter(|w| w.replay.is_some()).collect();
    if !shown.is_empty() {
        writeln!(
            f,
            "<h3>Memory in use along the path</h3><p>Each curve is a worker's <code>ls</code>, the bytes in its arena, at its highest during each pose. Red ticks mark evictions."
        )?;
        if shown.len() > MAX_TIMELINES {
            shown.sort_by_key(|worker| std::cmp::Reverse(worker.evictions.iter().sum::<u64>()));
            shown.truncate(MAX_TIMELINES);
            writeln!(f, "These are the {MAX_TIMELINES} workers that evict most.")?;
        }
        writeln!(f, r#"</p><div class="charts">"#)?;
        shown.iter().try_for_each(|worker| timeline::write(f, report, worker))?;
        writeln!(f, "</div>")?;
    }

    for (title, details) in diagnosis[1..].iter().filter_map(|lines| lines.split_first()) {
        let open = if details.concat().len() < MAX_UNFOLDED_BYTES { " open" } else { "" };
        let title = title.trim_end_matches(':');
        writeln!(f, r#"<details class="reason"{open}><summary>{title}</summary>"#)?;
        list(f, details)?;
        writeln!(f, "</details>")?;
    }
    troubled_chunks(f, &budget.workers)?;
    writeln!(f, "</section>")
}

fn troubled_chunks(f: &mut Formatter<'_>, workers: &[WorkerBudget]) -> fmt::Result {
    let mut rows = Vec::new();
    for worker in workers {
        for (part, chunks) in [("table", &worker.never_table), ("detail", &worker.never_detail)] {
            rows.extend(chunks.iter().map(|chunk| {
                let owner = key(worker.id, worker.id);
                [
                    owner,
                    chunk.id.to_string(),
                    part.into(),
                    count(chunk.needs_bytes),
                    count(chunk.jobs),
                ]
            }));
        }
    }
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(
        f,
        "<details><summary>Every chunk that can never fit ({})</summary>",
        count(rows.len())
    )?;
    table(f, "", ["Worker", "Chunk", "Lacks", "Needs bytes", "Jobs without"], rows.into_iter())?;
    writeln!(f, "</details>")
}

fn maps(f: &mut Formatter<'_>, report: Report<'_>) -> fmt::Result {
    let lead = "Each square is a chunk, and north is up. The line is the camera's path, which starts at the ring.";
    section(f, "The map", lead)?;
    let (workers, capacity) = (report.plan.worker_count, size(report.plan.budget.capacity));
    writeln!(
        f,
        r#"<div class="charts"><figure><figcaption><b>Owners</b> a chunk's id modulo {workers} is its worker</figcaption>"#
    )?;
    map::write_owners(f, report)?;
    writeln!(f, "</figure><figure><figcaption><b>Troubled chunks</b> at {capacity}</figcaption>")?;
    map::write_trouble(f, report)?;
    writeln!(f, r#"<p class="legend">"#)?;
    for (class, meaning) in [
        ("calm", "never evicted"),
        ("evicted", "evicted, and how often"),
        ("no-detail", "D: detail can never fit"),
        ("no-table", "T: table can never fit"),
        ("thrash", "a still camera here would evict for ever"),
    ] {
        writeln!(f, r#"<span class="{class}"><i class="key"></i>{meaning}</span>"#)?;
    }
    writeln!(f, "</p></figure></div></section>")
}

fn footer(f: &mut Formatter<'_>, Report { city, .. }: Report<'_>) -> fmt::Result {
    writeln!(
        f,
        "<footer><p>Every counter comes from a replay in a real arena, audited after each command. \
         The figures belong to this city and this ordered path, and say nothing of frame rate. RAM \
         leaves out the program, its stack and its message buffers.</p>\n<p>cellcity {}",
        env!("CARGO_PKG_VERSION")
    )?;
    let compact = city.compact_sha256();
    for (name, hash) in [
        ("Worker's source label", Some(SOURCE_LABEL)),
        ("Input's SHA-256", city.input_sha256()),
        ("Compact binary's SHA-256", Some(&compact)),
    ] {
        hash.map_or(Ok(()), |hash| writeln!(f, "<br>{name}: <code>{}</code>", text(hash)))?;
    }
    writeln!(f, "</p></footer>")
}

/// Leaves the `section` element open.
fn section(f: &mut Formatter<'_>, title: &str, lead: &str) -> fmt::Result {
    writeln!(f, "<section><h2>{title}</h2><p>{lead}</p>")
}

fn key(worker_id: u32, label: impl Display) -> String {
    format!(r#"<span class="{}"><i class="key"></i>{label}</span>"#, colour(worker_id))
}

fn list(f: &mut Formatter<'_>, lines: &[String]) -> fmt::Result {
    let items: String = lines.iter().map(|line| format!("<li>{}</li>", text(line))).collect();
    writeln!(f, "<ul>{items}</ul>")
}

/// Cells are markup.
fn table<const N: usize>(
    f: &mut Formatter<'_>,
    class: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    writeln!(
        f,
        r#"<div class="scroll"><table class="{class}"><tr><th>{}</th></tr>"#,
        header.join("</th><th>")
    )?;
    for row in rows {
        writeln!(f, "<tr><td>{}</td></tr>", row.join("</td><td>"))?;
    }
    writeln!(f, "</table></div>")
}
