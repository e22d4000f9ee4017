//! The city from above, north up, at a size that does not grow with the city or the path.

use std::collections::BTreeSet;

use cellcity_core::Chunk;
use maud::{Markup, html};

use super::plot::{px, round_step};
use crate::city::City;
use crate::input::words::metres;
use crate::trace::Trace;

const SIDE: f64 = 400.0;
/// A chunk is drawn no smaller, however sparse the city.
const LEAST_SQUARE: f64 = 2.5;
/// A smaller chunk has no room for a sign.
const SIGNED_SQUARE: f64 = 11.0;
/// More chunks than this are not drawn one by one, but into a raster.
const MAX_SQUARES: usize = 1200;
const RASTER_SIDE: usize = 133;
const MAX_PATH_POINTS: usize = 2000;
/// Dots that are nearer than this would hide each other.
const DOT_SPACING: f64 = 4.0;

/// How one chunk is drawn.
#[derive(Clone, Default)]
pub struct Square {
    /// An index into the map's classes. Where chunks share a cell of the raster, the highest shows.
    pub class: usize,
    pub sign: String,
    pub remark: String,
}

pub struct Map<'a> {
    city: &'a City,
    centre: [f64; 2],
    pixels_per_m: f64,
    /// The ids of the chunks that lie in the picture.
    shown: Vec<usize>,
}

impl<'a> Map<'a> {
    /// Shows the whole city, and those of `places` that lie close around it.
    pub fn new(city: &'a City, places: impl Iterator<Item = [f64; 3]>) -> Self {
        let edges = || city.chunks().iter().map(|chunk| extent(city, chunk));
        let [[west, east], [north, south]] = [0, 1].map(|axis| {
            let least = edges().map(|edge| edge[axis][0]).reduce(f64::min);
            let most = edges().map(|edge| edge[axis][1]).reduce(f64::max);
            [least.unwrap_or(0.0), most.unwrap_or(0.0)]
        });
        let centre = [west.midpoint(east), north.midpoint(south)];
        let city_m = (east - west).max(south - north).max(100.0) / 2.0;
        let offsets = places.map(|[x, _, z]| (x - centre[0]).abs().max((z - centre[1]).abs()));
        let shown_m = offsets.fold(city_m, f64::max).min((1.5 * city_m).max(400.0));
        Self::around(city, centre, shown_m)
    }

    /// Shows `reach_m` each way from a point.
    pub fn around(city: &'a City, centre: [f64; 2], reach_m: f64) -> Self {
        let map = Self { city, centre, pixels_per_m: 0.48 * SIDE / reach_m, shown: Vec::new() };
        let is_shown = |&id: &usize| {
            map.pixels(&city.chunks()[id]).iter().all(|&[from, to]| to >= 0.0 && from <= SIDE)
        };
        Self { shown: (0..city.chunks().len()).filter(is_shown).collect(), ..map }
    }

    /// Whether each chunk is drawn by itself.
    pub fn has_squares(&self) -> bool {
        self.shown.len() <= MAX_SQUARES
    }

    /// Whether a length is too short here for anything inside it to be made out.
    pub fn dwarfs(&self, length_m: f64) -> bool {
        length_m * self.pixels_per_m < SIDE / 8.0
    }

    /// `squares` has one for each chunk, and `marks` go on top.
    pub fn draw(&self, name: &str, classes: &[&str], squares: &[Square], marks: Markup) -> Markup {
        let bar_m = round_step(35.0 / self.pixels_per_m);
        html! {
            svg.map viewBox={ "0 0 " (SIDE) " " (SIDE) } role="img" aria-label=(name) {
                @if self.has_squares() { (self.squares(classes, squares)) }
                @else { (self.raster(classes, squares)) }
                (marks)
                path.route d={ "M10 392h" (px(bar_m * self.pixels_per_m)) } {}
                text.note x="10" y="385" { (metres(bar_m)) }
            }
        }
    }

    fn squares(&self, classes: &[&str], squares: &[Square]) -> Markup {
        html! {
            @for &id in &self.shown {
                @let square = &squares[id];
                @let [[x, east], [y, south]] = self.pixels(&self.city.chunks()[id]);
                @let [width, height] = [east - x, south - y].map(|side| (0.92 * side).max(LEAST_SQUARE));
                g class=(classes[square.class]) {
                    title { "chunk " (id) ": " (square.remark) }
                    rect x=(px(x)) y=(px(y)) width=(px(width)) height=(px(height)) rx="1.5" {}
                    @if !square.sign.is_empty() && width.min(height) >= SIGNED_SQUARE {
                        text.sign x=(px(x + width / 2.0)) y=(px(y + height / 2.0)) dy=".35em" { (square.sign) }
                    }
                }
            }
        }
    }

    fn raster(&self, classes: &[&str], squares: &[Square]) -> Markup {
        let cell = SIDE / RASTER_SIDE as f64;
        let mut rows = vec![[None; RASTER_SIDE]; RASTER_SIDE];
        for &id in &self.shown {
            let [columns, lines] = self.pixels(&self.city.chunks()[id]).map(|[from, to]| {
                let first = ((from / cell).round() as usize).min(RASTER_SIDE - 1);
                first..((to / cell).round() as usize).clamp(first + 1, RASTER_SIDE)
            });
            for class in rows[lines].iter_mut().flat_map(|row| &mut row[columns.clone()]) {
                *class = Some(squares[id].class).max(*class);
            }
        }
        let mut paths = vec![String::new(); classes.len()];
        for (y, row) in rows.iter().enumerate() {
            let mut x = 0;
            for run in row.chunk_by(PartialEq::eq) {
                if let Some(class) = run[0] {
                    paths[class] += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
                }
                x += run.len();
            }
        }
        html! {
            g transform={ "scale(" (format!("{cell:.4}")) ")" } shape-rendering="crispEdges" {
                @for (class, path) in classes.iter().zip(paths) { path.cells.(class) d=(path) {} }
            }
        }
    }

    /// Each path as a line that starts at a ring, with its number if there are several.
    pub fn routes(&self, traces: &[Trace]) -> Markup {
        let lines = || traces.iter().flat_map(Trace::lines);
        let poses: usize = traces.iter().map(|trace| trace.poses().len()).sum();
        let [line_step, pose_step] =
            [lines().count(), poses].map(|n| n.div_ceil(MAX_PATH_POINTS).max(1));
        let mut path = String::new();
        for line in lines().step_by(line_step) {
            for (index, pose) in line.iter().step_by(pose_step).chain(line.last()).enumerate() {
                let [x, y] = self.point(pose.position);
                path += &format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' });
            }
        }
        let starts = traces.iter().filter_map(|trace| trace.poses().first());
        html! {
            path.halo d=(path) {}
            path.route d=(path) {}
            @for (start, number) in starts.zip(1..) {
                (self.dot("start", start.position, 5.0, "start"))
                @if traces.len() > 1 { (self.note(start.position, &number.to_string())) }
            }
        }
    }

    /// A dot for each pose, by its index, but for those that others would hide.
    pub fn poses(&self, class: &str, poses: impl Iterator<Item = (usize, [f64; 3])>) -> Markup {
        let mut taken = BTreeSet::new();
        let mut is_free = |position| {
            let point = self.point(position);
            point.iter().all(|pixel| (0.0..=SIDE).contains(pixel))
                && taken.insert(point.map(|pixel| (pixel / DOT_SPACING) as u32))
        };
        let poses: Vec<_> = poses.filter(|&(_, position)| is_free(position)).collect();
        html! {
            @for &(index, position) in poses.iter().step_by(poses.len().div_ceil(MAX_PATH_POINTS).max(1)) {
                (self.dot(class, position, 3.0, &format!("pose {index}")))
            }
        }
    }

    pub fn dot(&self, class: &str, position: [f64; 3], radius: f64, title: &str) -> Markup {
        let [x, y] = self.point(position).map(px);
        html! { circle class=(class) cx=(x) cy=(y) r=(radius) { title { (title) } } }
    }

    /// A word beside a place.
    pub fn note(&self, position: [f64; 3], text: &str) -> Markup {
        let [x, y] = self.point(position).map(px);
        html! { text.note x=(x) y=(y) dx="7" dy="-5" { (text) } }
    }

    /// A dashed circle on the ground.
    pub fn range(&self, position: [f64; 3], radius_m: f64) -> Markup {
        let [x, y] = self.point(position).map(px);
        html! { circle.range cx=(x) cy=(y) r=(px(radius_m * self.pixels_per_m)) {} }
    }

    /// Far places are drawn nearer, since they are out of sight and would take many digits.
    fn point(&self, [x, _, z]: [f64; 3]) -> [f64; 2] {
        let pixel = |m: f64| (SIDE / 2.0 + m * self.pixels_per_m).clamp(-1e6, 1e6);
        [x - self.centre[0], z - self.centre[1]].map(pixel)
    }

    /// A chunk's span across the picture, and down it.
    fn pixels(&self, chunk: &Chunk) -> [[f64; 2]; 2] {
        let [[west, east], [north, south]] = extent(self.city, chunk);
        let [[left, top], [right, bottom]] =
            [[west, 0.0, north], [east, 0.0, south]].map(|p| self.point(p));
        [[left, right], [top, bottom]]
    }
}

/// A chunk's span along x and along z: its cell, or without a grid its bounds.
fn extent(city: &City, chunk: &Chunk) -> [[f64; 2]; 2] {
    match city.grid() {
        Some(grid) => [chunk.centre_x, chunk.centre_z]
            .map(|centre| [-0.5, 0.5].map(|side| f64::from(centre) + side * grid.chunk_size_m)),
        None => {
            [[chunk.x_min, chunk.x_max], [chunk.z_min, chunk.z_max]].map(|span| span.map(f64::from))
        }
    }
}
