//! The sweep: counters against capacity.

use cellcity_core::{DEFAULT_CAPACITY, PRESETS};
use maud::{Markup, PreEscaped, html};

use super::plot::{Plot, ceiling};
use super::shell::{COLOURS, colour, key, label, legend};
use crate::city::City;
use crate::input::words::{count, plural, size};
use crate::plan::{Counter, Plan, runs_of};

/// A count at each capacity that could run.
struct Curve {
    class: String,
    name: String,
    counts: Vec<(u32, u64)>,
}

/// A curve for each worker. More workers than colours would be a tangle, so three stand for them all.
fn workers(plan: &Plan, counter: Counter) -> Vec<Curve> {
    if plan.workers.len() <= COLOURS as usize {
        let curve = |id: u32| {
            let runs = runs_of(id, &plan.sweep).into_iter();
            let counts = runs.map(|run| (run.telemetry.capacity, counter.of(run))).collect();
            Curve { class: colour(id), name: format!("worker {id}"), counts }
        };
        return plan.workers.iter().map(|worker| curve(worker.id)).collect();
    }
    let curve = |(index, name, halves): (u32, &str, usize)| {
        let rows = plan.sweep.iter().filter(|row| row.too_small.is_empty());
        let counts = rows.map(|row| {
            let mut counts: Vec<u64> = row.workers.iter().map(|run| counter.of(run)).collect();
            counts.sort_unstable();
            (row.capacity, counts[(counts.len() - 1) * halves / 2])
        });
        Curve { class: colour(index), name: name.into(), counts: counts.collect() }
    };
    [(2, "the best worker", 0), (1, "the median worker", 1), (5, "the worst worker", 2)]
        .map(curve)
        .into()
}

pub fn workers_legend(plan: &Plan) -> Markup {
    legend(workers(plan, Counter::Evict).iter().map(|curve| key(&curve.class, &curve.name)))
}

/// One counter, worker by worker.
pub fn workers_chart(plan: &Plan, counter: Counter) -> Markup {
    let (curves, capacity) = (workers(plan, counter), plan.budget.capacity);
    let plot = frame(&curves, [58.0, 326.0, 20.0, 186.0]);
    let limit = plan.limits.on(counter).filter(|&most| most > 0 && most as f64 <= plot.y_max);
    html! {
        svg viewBox="0 0 340 228" role="img" aria-label={ (counter.noun()) "s at each preset" } {
            (axes(&plot, &[8, 16, 32, 64, 128, 256], "capacity, KiB"))
            @if (PRESETS[0]..=DEFAULT_CAPACITY).contains(&capacity) {
                (plot.x_marker(octave(capacity), &size(capacity)))
            }
            @if let Some(most) = limit { (plot.y_marker(most as f64, "limit")) }
            @for each in &curves { (curve(&plot, each, 2.0)) }
        }
    }
}

/// All three counters, each summed over the workers, as a document of its own.
pub fn totals_picture(city: &City, plan: &Plan) -> Markup {
    let curves = Counter::ALL.map(|counter| {
        let rows = plan.sweep.iter().filter(|row| row.too_small.is_empty());
        let counts =
            rows.map(|row| (row.capacity, row.workers.iter().map(|r| counter.of(r)).sum()));
        let noun = counter.noun();
        Curve { class: noun.into(), name: format!("{noun}s"), counts: counts.collect() }
    });
    let paths = match &plan.paths[..] {
        [path] => format!("{}, {}", label(&path.trace), plural(path.poses, "pose")),
        paths => format!("the worst of {}", plural(paths.len(), "path")),
    };
    let workers = match &plan.workers[..] {
        [only] => format!("worker {} of {}", only.id, count(plan.worker_count)),
        all => format!("sums over {}", plural(all.len(), "worker")),
    };
    let plot = frame(&curves, [76.0, 724.0, 100.0, 336.0]);
    let axis_title = "each worker's capacity in KiB (256 is the reference)";
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 400" width="760" height="400" role="img" {
            title { "Evictions, fallbacks and no-updates against capacity. " (label(city.label())) }
            style { (PreEscaped(include_str!("picture.css"))) }
            rect.card x=".5" y=".5" width="759" height="399" rx="10" {}
            text.title x="24" y="36" { (label(city.label())) }
            text x="24" y="58" {
                (plural(city.buildings().len(), "building")) " · " (paths) " · " (workers)
            }
            @if let Some(credit) = city.credit() { text.credit x="24" y="390" { (label(credit)) } }
            (axes(&plot, &[8, 16, 24, 32, 48, 64, 80, 96, 128, 160, 192, 256], axis_title))
            @if let Some(preset) = plan.smallest_preset {
                (plot.x_marker(octave(preset), &format!("enough: {}", size(preset))))
            }
            @for (each, x) in curves.iter().zip([24, 144, 264]) {
                g class=(each.class) { path.curve d={ "M" (x) " 78h26" } {} }
                text x=(x + 33) y="82" { (each.name) }
            }
            @for each in curves.iter().rev() { (curve(&plot, each, 3.0)) }
        }
    }
}

/// Each doubling of capacity takes the same width.
fn octave(capacity: u32) -> f64 {
    libm::log2(capacity.into())
}

fn frame(curves: &[Curve], [left, right, top, bottom]: [f64; 4]) -> Plot {
    let most = curves.iter().flat_map(|curve| &curve.counts).map(|&(_, count)| count).max();
    let x_span = [PRESETS[0], DEFAULT_CAPACITY].map(octave);
    Plot { left, right, top, bottom, x_span, y_max: ceiling(most.unwrap_or(0) as f64) }
}

fn axes(plot: &Plot, kib: &[u32], title: &str) -> Markup {
    let ticks = kib.iter().map(|kib| (octave(kib * 1024), kib.to_string()));
    html! { (plot.y_axis(1.0)) (plot.x_axis(ticks, title)) }
}

/// The reference is a dot apart from the line.
fn curve(plot: &Plot, Curve { class, name, counts }: &Curve, radius: f64) -> Markup {
    let point = |&(capacity, value): &(u32, u64)| (octave(capacity), value as f64);
    let swept = counts.iter().filter(|&&(capacity, _)| capacity < DEFAULT_CAPACITY);
    html! {
        g class=(class) {
            (plot.curve(swept.map(point)))
            @for at @ (capacity, value) in counts {
                (plot.dot(point(at), radius, &format!("{name} at {}: {}", size(*capacity), count(*value))))
            }
        }
    }
}
