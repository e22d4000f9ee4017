//! The city from above, north up: who owns each chunk, and which are in trouble.

use std::fmt::{self, Formatter};

use cellcity_core::Chunk;

use super::plot::round_step;
use super::{Report, colour};
use crate::input::words::{count, metres, plural};
use crate::plan::WorkerBudget;

const SIDE: f64 = 400.0;
/// A cell is drawn no smaller, however sparse the city.
const LEAST_CELL: f64 = 2.5;
/// A smaller cell has no room for a sign.
const SIGNED_CELL: f64 = 11.0;
const MAX_PATH_POINTS: usize = 2000;

/// How one chunk is drawn.
#[derive(Clone, Default)]
struct Cell {
    class: String,
    sign: String,
    remark: String,
}

pub fn write_owners(f: &mut Formatter<'_>, report: Report<'_>) -> fmt::Result {
    let cell = |id: u32| {
        let owner = id % report.plan.worker_count;
        let buildings = plural(report.city.buildings_of(id).len(), "building");
        let sign = if owner < 100 { owner.to_string() } else { String::new() };
        Cell { class: colour(owner), sign, remark: format!("worker {owner}, {buildings}") }
    };
    let cells = (0..report.city.chunks().len() as u32).map(cell);
    Map::of(report).write(f, "Map of the chunks by owner", cells)?;
    writeln!(f, "</svg>")
}

pub fn write_trouble(f: &mut Formatter<'_>, report: Report<'_>) -> fmt::Result {
    let Report { city, trace, plan } = report;
    let cell = |class: &str, sign: &str, remark: String| Cell {
        class: class.into(),
        sign: sign.into(),
        remark,
    };
    let mut cells = vec![cell("absent", "", "its worker did not run".into()); city.chunks().len()];
    for worker in &plan.budget.workers {
        for (id, &evictions) in city.owned_by(worker.id, plan.worker_count).zip(&worker.evictions) {
            cells[id as usize] = match evictions {
                0 => cell("calm", "", "never evicted".into()),
                1..100 => cell("evicted", &count(evictions), plural(evictions, "eviction")),
                _ => cell("evicted", "+", plural(evictions, "eviction")),
            };
        }
        for (chunks, class, sign, part) in [
            (&worker.never_detail, "no-detail", "D", "detail"),
            (&worker.never_table, "no-table", "T", "table"),
        ] {
            for chunk in chunks {
                let remark = format!("its {part} needs {} bytes", count(chunk.needs_bytes));
                cells[chunk.id as usize] = cell(class, sign, remark);
            }
        }
    }

    let map = Map::of(report);
    map.write(f, "Map of the troubled chunks", cells.into_iter())?;
    let mut thrashes = vec![false; trace.poses().len()];
    for stretch in plan.budget.workers.iter().flat_map(|worker: &WorkerBudget| &worker.thrashing) {
        thrashes[stretch.poses[0]..=stretch.poses[1]].fill(true);
    }
    let poses = trace.poses().iter().enumerate().filter(|&(index, _)| thrashes[index]);
    for (index, pose) in poses.step_by(map.pose_step()) {
        let [x, y] = map.point(pose.position[0], pose.position[2]);
        writeln!(
            f,
            r#"<circle class="thrash" cx="{x:.1}" cy="{y:.1}" r="3"><title>pose {index}</title></circle>"#
        )?;
    }
    writeln!(f, "</svg>")
}

struct Map<'a> {
    report: Report<'a>,
    centre: [f64; 2],
    pixels_per_m: f64,
}

impl<'a> Map<'a> {
    /// Shows the whole city, and as much of the path as lies close around it.
    fn of(report: Report<'a>) -> Self {
        let edges = || report.city.chunks().iter().map(|chunk| extent(report, chunk));
        let [[west, east], [north, south]] = [0, 1].map(|axis| {
            let least = edges().map(|edge| edge[axis][0]).reduce(f64::min);
            let most = edges().map(|edge| edge[axis][1]).reduce(f64::max);
            [least.unwrap_or(0.0), most.unwrap_or(0.0)]
        });
        let centre = [west.midpoint(east), north.midpoint(south)];
        let city_m = (east - west).max(south - north).max(100.0) / 2.0;
        let offsets = report.trace.poses().iter().map(|pose| {
            (pose.position[0] - centre[0]).abs().max((pose.position[2] - centre[1]).abs())
        });
        let shown_m = offsets.fold(city_m, f64::max).min((1.5 * city_m).max(400.0));
        Self { report, centre, pixels_per_m: 0.48 * SIDE / shown_m }
    }

    fn point(&self, x: f64, z: f64) -> [f64; 2] {
        [x - self.centre[0], z - self.centre[1]].map(|m| SIDE / 2.0 + m * self.pixels_per_m)
    }

    fn pose_step(&self) -> usize {
        self.report.trace.poses().len().div_ceil(MAX_PATH_POINTS).max(1)
    }

    /// Leaves the `svg` element open.
    fn write(
        &self,
        f: &mut Formatter<'_>,
        name: &str,
        cells: impl Iterator<Item = Cell>,
    ) -> fmt::Result {
        writeln!(
            f,
            r#"<svg class="map" viewBox="0 0 {SIDE} {SIDE}" role="img" aria-label="{name}">"#
        )?;
        for (id, (chunk, cell)) in self.report.city.chunks().iter().zip(cells).enumerate() {
            let Cell { class, sign, remark } = cell;
            let [[west, east], [north, south]] = extent(self.report, chunk);
            let [x, y] = self.point(west, north);
            let [width, height] = [east - west, south - north]
                .map(|m| (0.92 * m * self.pixels_per_m).max(LEAST_CELL));
            write!(
                f,
                r#"<g class="{class}"><title>chunk {id}: {remark}</title><rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="1.5"/>"#
            )?;
            if !sign.is_empty() && width.min(height) >= SIGNED_CELL {
                let (x, y) = (x + width / 2.0, y + height / 2.0);
                write!(f, r#"<text class="sign" x="{x:.1}" y="{y:.1}" dy=".35em">{sign}</text>"#)?;
            }
            writeln!(f, "</g>")?;
        }

        let mut path = String::new();
        for line in self.report.trace.lines() {
            let poses = line.iter().step_by(self.pose_step()).chain(line.last());
            for (index, pose) in poses.enumerate() {
                let [x, y] = self.point(pose.position[0], pose.position[2]);
                path += &format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' });
            }
        }
        writeln!(f, r#"<path class="halo" d="{path}"/><path class="route" d="{path}"/>"#)?;
        if let Some(start) = self.report.trace.poses().first() {
            let [x, y] = self.point(start.position[0], start.position[2]);
            writeln!(
                f,
                r#"<circle class="start" cx="{x:.1}" cy="{y:.1}" r="5"><title>start</title></circle>"#
            )?;
        }
        let bar_m = round_step(35.0 / self.pixels_per_m);
        let (bar, label) = (bar_m * self.pixels_per_m, metres(bar_m));
        writeln!(
            f,
            r#"<path class="route" d="M10 392h{bar:.1}"/><text x="10" y="385">{label}</text>"#
        )
    }
}

/// A chunk's span along x and along z: its cell, or without a grid its bounds.
fn extent(report: Report<'_>, chunk: &Chunk) -> [[f64; 2]; 2] {
    match report.city.grid() {
        Some(grid) => [chunk.centre_x, chunk.centre_z]
            .map(|centre| [-0.5, 0.5].map(|side| f64::from(centre) + side * grid.chunk_size_m)),
        None => {
            [[chunk.x_min, chunk.x_max], [chunk.z_min, chunk.z_max]].map(|span| span.map(f64::from))
        }
    }
}
