//! A sizing as one self-contained page.

use maud::{Markup, html};

use super::units::memory;
use super::{Point, Policy, Run, Sizing};
use crate::input::Table;
use crate::page::plot::{Plot, ceiling};
use crate::page::shell::{self, colour, figure, key, label, legend, list, section};

const BOUND_CLASS: &str = "eye";
const FIRST_CLASS: &str = "calm";

/// A percentage at each memory.
struct Curve {
    class: String,
    name: String,
    percents: Vec<(u32, f64)>,
}

impl Sizing<'_> {
    /// A page with the answer, the curves and the declarations. It has no script, and fetches nothing.
    pub fn html(&self) -> String {
        let (answer, cause) = self.verdict();
        let best = self.best();
        let body = html! {
            header {
                p.eyebrow { "cellcity size" }
                h1 { (label(&self.heading())) }
                (shell::answer(self.meets_max_miss(), &answer, &cause))
            }
            @if !self.curves().is_empty() { (section("Misses against memory", self.curves_section())) }
            (section("What to declare", html! {
                @let runs = self.runs_table();
                (table(&runs))
                (shell::terms(runs.terms()))
                h3 { "In Rust" }
                pre tabindex="0" { (best.rust_declaration()) }
                h3 { (self.c_heading()) }
                @if let Some(run) = self.c_run() { pre tabindex="0" { (run.c_declaration()) } }
            }))
            (section("Before you rely on it", list(self.remarks())))
        };
        shell::page(&format!("Cache size for {}", label(self.log.label())), body)
    }

    /// The chart of misses against memory, as an SVG file. It is empty unless curves were drawn.
    pub fn svg(&self) -> String {
        let curves = self.miss_curves();
        let body = html! {
            g.wide {
                (self.plot(&curves))
                @for (index, curve) in curves.iter().enumerate() {
                    @let (x, y) = (16 + index % 3 * 156, 324 + index / 3 * 22);
                    g class=(curve.class) { rect x=(x) y=(y - 11) width="12" height="12" {} }
                    text x=(x + 18) y=(y) { (curve.name) }
                }
            }
        };
        let title = format!("Per cent of misses against memory. {}", label(&self.heading()));
        shell::picture([480, 316 + 22 * curves.len().div_ceil(3) as u32], &title, body)
    }

    fn miss_curves(&self) -> Vec<Curve> {
        let requests = self.log.request_count();
        let level = |class: &str, name: &str, misses: &dyn Fn(u32) -> u64| {
            let memories = self.curves().iter().map(|point| point.ram_bytes);
            let percents = memories.map(|ram| (ram, percent(misses(ram), requests))).collect();
            Curve { class: class.into(), name: name.into(), percents }
        };
        let mut curves = self.policy_curves(|run| percent(run.misses, requests));
        curves.push(level(BOUND_CLASS, "lower bound", &|ram| self.lower_bound(ram)));
        curves.push(level(FIRST_CLASS, "always missed", &|_| self.bound.unavoidable));
        curves
    }

    fn curves_section(&self) -> Markup {
        let misses = self.miss_curves();
        let all_bytes =
            self.log.steps.iter().filter(|step| step.op.is_request() || step.is_after_miss);
        let all_bytes = all_bytes.map(|step| u64::from(step.len)).sum();
        let missed_bytes = self.policy_curves(|run| percent(run.missed_bytes, all_bytes));
        html! {
            p {
                "Memory is the cache's whole size_of. No cache misses less than the lower bound (PFOO-L), "
                "even one that knows the future and spends nothing on bookkeeping, so a better policy "
                "can win only a part of the gap to it."
                @if self.log.size_changes() > 0 { " The bound holds for caches that take a changed size for a miss." }
            }
            (legend(misses.iter().map(|curve| key(&curve.class, &curve.name))))
            div.charts {
                (figure("Misses", "Per cent of the requests.", self.chart("Misses", &misses)))
                (figure("Missed bytes", "Per cent of the bytes requested.", self.chart("Missed bytes", &missed_bytes)))
            }
            (table(&self.curves_table()))
        }
    }

    fn policy_curves(&self, measure: impl Fn(&Run) -> f64) -> Vec<Curve> {
        let curve = |&policy: &Policy| {
            let at = |point: &Point| {
                Some((
                    point.ram_bytes,
                    measure(point.runs.iter().find(|run| run.policy == policy)?),
                ))
            };
            let percents = self.curves().iter().filter_map(at).collect();
            Curve { class: colour(policy as u32), name: policy.to_string(), percents }
        };
        self.question.policies.iter().map(curve).collect()
    }

    fn chart(&self, name: &str, curves: &[Curve]) -> Markup {
        html! {
            svg.wide viewBox="0 0 480 304" role="img" aria-label={ (name) " against memory" } { (self.plot(curves)) }
        }
    }

    fn plot(&self, curves: &[Curve]) -> Markup {
        let memories: Vec<u32> = self.curves().iter().map(|point| point.ram_bytes).collect();
        let answer = self.best().ram_bytes;
        let octaves = || memories.iter().chain([&answer]).map(|&ram| octave(ram));
        let [low, high] = [f64::min, f64::max].map(|pick| octaves().reduce(pick).unwrap_or(0.0));
        let most =
            curves.iter().flat_map(|curve| &curve.percents).map(|at| at.1).fold(0.0, f64::max);
        let plot = Plot {
            left: 38.0,
            right: 446.0,
            top: 24.0,
            bottom: 262.0,
            x_span: [low, high.max(low + 1.0)],
            y_max: ceiling(most),
        };
        let round: Vec<u32> =
            memories.iter().copied().filter(|ram| ram.is_power_of_two()).collect();
        let labelled = round.iter().step_by(round.len().div_ceil(5).max(1));
        html! {
            (plot.y_axis(1.0))
            (plot.x_axis(labelled.map(|&ram| (octave(ram), memory(ram))), "memory"))
            (plot.x_marker(octave(answer), &memory(answer)))
            @for curve in curves.iter().rev() {
                g class=(curve.class) {
                    (plot.curve(curve.percents.iter().map(|&(ram, share)| (octave(ram), share))))
                    @for &(ram, share) in &curve.percents {
                        @let title = format!("{} at {}: {share:.2}%", curve.name, memory(ram));
                        (plot.dot((octave(ram), share), 2.5, &title))
                    }
                }
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    shell::table(table.header(), &table.rows)
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// Each doubling of memory takes the same width.
fn octave(bytes: u32) -> f64 {
    libm::log2(bytes.into())
}
