//! One worker's `ls` against its capacity, along the path.

use maud::{Markup, html};

use super::plot::{Plot, ticks};
use super::shell::{colour, figure, key};
use crate::input::words::{count, plural, size};
use crate::plan::{Sample, WorkerBudget};
use crate::trace::Trace;

/// `on_path` names the trace, where there are several.
pub fn timeline(trace: &Trace, on_path: &str, worker: &WorkerBudget) -> Markup {
    let (Some(run), poses @ [first, ..]) = (worker.replay, trace.poses()) else {
        return html! {};
    };
    let (id, capacity) = (worker.id, run.telemetry.capacity);
    // Times that stand still or run backwards make no axis.
    let by_time = poses.is_sorted_by_key(|pose| pose.time_s)
        && poses[poses.len() - 1].time_s - first.time_s >= 1.0;
    let x_of = |pose: usize| if by_time { poses[pose].time_s - first.time_s } else { pose as f64 };
    let end = x_of(poses.len() - 1).max(1.0);
    let y_max = f64::from(capacity.max(1));
    let plot =
        Plot { left: 40.0, right: 326.0, top: 22.0, bottom: 130.0, x_span: [0.0, end], y_max };

    let (unit, unit_name) = if capacity < 4096 { (1.0, "bytes") } else { (1024.0, "KiB") };
    let (step, title) = match end {
        _ if !by_time => (1.0, "pose"),
        ..=900.0 => (1.0, "seconds"),
        ..=36_000.0 => (60.0, "minutes"),
        _ => (3600.0, "hours"),
    };
    let point = |sample: &Sample| (x_of(sample.first_pose), f64::from(sample.ls));
    let held = worker.timeline.last().map(|last| (end, f64::from(last.ls)));
    let points = worker.timeline.iter().map(point).chain(held);
    let evicting = worker.timeline.iter().filter(|sample| sample.evictions > 0);
    let marks: String = evicting.map(|s| format!("M{:.1} 123v7", plot.x(point(s).0))).collect();

    let chart = html! {
        svg class=(colour(id)) viewBox="0 0 340 172" role="img" aria-label={ "ls of worker " (id) " along the path" } {
            (plot.y_axis(unit))
            (plot.x_axis(ticks(end / step).map(|tick| (tick * step, count(tick as u64))), title))
            polygon.area points=(plot.points(points.clone().chain([(end, 0.0), (0.0, 0.0)]))) {}
            (plot.curve(points))
            (plot.y_marker(y_max, &format!("capacity {}", size(capacity))))
            path.evictions d=(marks) {}
            text x=(plot.left) y=(plot.top) dx="-6" dy="-11" text-anchor="end" { (unit_name) }
        }
    };
    let (peak, evictions) = (count(run.telemetry.peak), plural(run.telemetry.evict, "eviction"));
    let name = key(&colour(id), format!("Worker {id}{on_path}"));
    figure(name, &format!("peak {peak} bytes, {evictions}"), chart)
}
