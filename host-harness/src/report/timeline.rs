//! One worker's `ls` against its capacity, along the path.

use std::fmt::{self, Formatter};

use super::plot::{Plot, ticks};
use super::{Report, colour};
use crate::input::words::{count, plural, size};
use crate::plan::{Sample, WorkerBudget};

pub fn write(f: &mut Formatter<'_>, report: Report<'_>, worker: &WorkerBudget) -> fmt::Result {
    let (Some(run), poses @ [first, ..]) = (worker.replay, report.trace.poses()) else {
        return Ok(());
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

    let (peak, evictions) = (count(run.telemetry.peak), plural(run.telemetry.evict, "eviction"));
    writeln!(
        f,
        r#"<figure class="{}"><figcaption><b><i class="key"></i>Worker {id}</b><br>peak {peak} bytes, {evictions}</figcaption>
<svg viewBox="0 0 340 172" role="img" aria-label="ls of worker {id} along the path">"#,
        colour(id)
    )?;
    let (unit, unit_name) = if capacity < 4096 { (1.0, "bytes") } else { (1024.0, "KiB") };
    plot.y_axis(f, unit)?;
    let (step, title) = match end {
        _ if !by_time => (1.0, "pose"),
        ..=900.0 => (1.0, "seconds"),
        ..=36_000.0 => (60.0, "minutes"),
        _ => (3600.0, "hours"),
    };
    plot.x_axis(f, ticks(end / step).map(|tick| (tick * step, count(tick as u64))), title)?;

    let point = |sample: &Sample| (x_of(sample.first_pose), f64::from(sample.ls));
    let held = worker.timeline.last().map(|last| (end, f64::from(last.ls)));
    let points = plot.points(worker.timeline.iter().map(point).chain(held));
    let floor = plot.points([(end, 0.0), (0.0, 0.0)]);
    let Plot { left, right, top, .. } = plot;
    let evicting = worker.timeline.iter().filter(|sample| sample.evictions > 0);
    let marks: String = evicting.map(|s| format!("M{:.1} 123v7", plot.x(point(s).0))).collect();
    writeln!(
        f,
        r#"<polygon class="area" points="{points}{floor}"/><polyline class="curve" points="{points}"/>
<path class="marker" d="M{left} {top}H{right}"/><path class="evictions" d="{marks}"/>
<text x="{left}" y="{top}" dx="-6" dy="-11" text-anchor="end">{unit_name}</text>
<text x="{right}" y="{top}" dy="-7" text-anchor="end">capacity {}</text></svg></figure>"#,
        size(capacity)
    )
}
