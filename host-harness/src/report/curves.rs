//! The sweep: counters against capacity.

use std::fmt::{self, Formatter};

use cellcity_core::{DEFAULT_CAPACITY, PRESETS};

use super::plot::{Plot, ceiling};
use super::{Report, colour, text};
use crate::input::words::{count, plural, size};
use crate::plan::{Counter, Plan, runs_of};

/// A count at each capacity that could run.
struct Curve {
    class: String,
    name: String,
    counts: Vec<(u32, u64)>,
}

/// One counter, with a curve for each worker.
pub fn write_workers(f: &mut Formatter<'_>, plan: &Plan, counter: Counter) -> fmt::Result {
    let curve = |id: u32| {
        let runs = runs_of(id, &plan.sweep).into_iter();
        let counts = runs.map(|run| (run.telemetry.capacity, counter.of(run))).collect();
        Curve { class: colour(id), name: format!("worker {id}"), counts }
    };
    let curves: Vec<Curve> = plan.workers.iter().map(|worker| curve(worker.id)).collect();
    let plot = frame(&curves, [48.0, 326.0, 20.0, 186.0]);
    let name = format!("{}s of each worker at each preset", counter.noun());
    writeln!(f, r#"<svg viewBox="0 0 340 228" role="img" aria-label="{name}">"#)?;
    write_axes(f, &plot, &[8, 16, 32, 64, 128, 256], "capacity, KiB")?;
    if (PRESETS[0]..=DEFAULT_CAPACITY).contains(&plan.budget.capacity) {
        write_marker(f, &plot, plan.budget.capacity, &size(plan.budget.capacity))?;
    }
    if let Some(most) =
        plan.limits.on(counter).filter(|&most| most > 0 && most as f64 <= plot.y_max)
    {
        let (Plot { left, right, .. }, y) = (plot, plot.y(most as f64));
        writeln!(f, r#"<path class="marker" d="M{left} {y:.1}H{right}"/>"#)?;
        writeln!(f, r#"<text x="{right}" y="{y:.1}" dy="-4" text-anchor="end">limit</text>"#)?;
    }
    curves.iter().try_for_each(|curve| write_curve(f, &plot, curve, 2.0))?;
    writeln!(f, "</svg>")
}

/// All three counters, each summed over the workers, as a document of its own.
pub fn write_totals(
    f: &mut Formatter<'_>,
    Report { city, trace, plan }: Report<'_>,
) -> fmt::Result {
    let curves = Counter::ALL.map(|counter| {
        let rows = plan.sweep.iter().filter(|row| row.too_small.is_empty());
        let counts =
            rows.map(|row| (row.capacity, row.workers.iter().map(|r| counter.of(r)).sum()));
        let noun = counter.noun();
        Curve { class: noun.into(), name: format!("{noun}s"), counts: counts.collect() }
    });
    let title = text(city.label());
    let subtitle = format!(
        "{} · {}, {} · sums over {}",
        plural(city.buildings().len(), "building"),
        text(trace.label()),
        plural(trace.poses().len(), "pose"),
        plural(plan.workers.len(), "worker")
    );
    writeln!(
        f,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 400" width="760" height="400" role="img">
<title>Evictions, fallbacks and no-updates against capacity. {title}</title>
<style>{}</style>
<rect class="card" x=".5" y=".5" width="759" height="399" rx="10"/>
<text class="title" x="24" y="36">{title}</text>
<text x="24" y="58">{subtitle}</text>"#,
        include_str!("picture.css")
    )?;
    if let Some(credit) = city.credit() {
        writeln!(f, r#"<text class="credit" x="24" y="390">{}</text>"#, text(credit))?;
    }
    let plot = frame(&curves, [76.0, 724.0, 100.0, 336.0]);
    let title = "each worker's capacity in KiB (256 is the reference)";
    write_axes(f, &plot, &[8, 16, 24, 32, 48, 64, 80, 96, 128, 160, 192, 256], title)?;
    if let Some(preset) = plan.smallest_preset {
        write_marker(f, &plot, preset, &format!("enough: {}", size(preset)))?;
    }
    for (curve, x) in curves.iter().zip([24, 144, 264]) {
        let Curve { class, name, .. } = curve;
        writeln!(f, r#"<g class="{class}"><path class="curve" d="M{x} 78h26"/></g>"#)?;
        writeln!(f, r#"<text x="{}" y="82">{name}</text>"#, x + 33)?;
    }
    curves.iter().rev().try_for_each(|curve| write_curve(f, &plot, curve, 3.0))?;
    writeln!(f, "</svg>")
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

fn write_axes(f: &mut Formatter<'_>, plot: &Plot, kib: &[u32], title: &str) -> fmt::Result {
    plot.y_axis(f, 1.0)?;
    plot.x_axis(f, kib.iter().map(|kib| (octave(kib * 1024), kib.to_string())), title)
}

fn write_marker(f: &mut Formatter<'_>, plot: &Plot, capacity: u32, label: &str) -> fmt::Result {
    let (Plot { top, bottom, .. }, x) = (plot, plot.x(octave(capacity)));
    let anchor = if capacity > 192 * 1024 { "end" } else { "middle" };
    writeln!(f, r#"<path class="marker" d="M{x:.1} {top}V{bottom}"/>"#)?;
    writeln!(f, r#"<text x="{x:.1}" y="{top}" dy="-8" text-anchor="{anchor}">{label}</text>"#)
}

/// The reference is a dot apart from the line.
fn write_curve(f: &mut Formatter<'_>, plot: &Plot, curve: &Curve, radius: f64) -> fmt::Result {
    let Curve { class, name, counts } = curve;
    let swept = counts.iter().filter(|&&(capacity, _)| capacity < DEFAULT_CAPACITY);
    let points = plot.points(swept.map(|&(capacity, value)| (octave(capacity), value as f64)));
    writeln!(f, r#"<g class="{class}"><polyline class="curve" points="{points}"/>"#)?;
    for &(capacity, value) in counts {
        let (x, y) = (plot.x(octave(capacity)), plot.y(value as f64));
        let title = format!("{name} at {}: {}", size(capacity), count(value));
        writeln!(
            f,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}"><title>{title}</title></circle>"#
        )?;
    }
    writeln!(f, "</g>")
}
