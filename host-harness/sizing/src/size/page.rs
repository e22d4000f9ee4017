//! A sizing as one self-contained page.

use maud::{Markup, html};

use super::units::memory;
use crate::input::Table;
use super::{Policy, Run, Sizing};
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
                @if self.is_curves() {
                    p { "This is the cache with the fewest misses. Ask for another with --ram or --max-miss." }
                } @else {
                    (table(&self.runs_table()))
                }
                h3 { "In Rust" }
                pre tabindex="0" { (best.rust_declaration()) }
                h3 { (self.c_heading()) }
                pre tabindex="0" { (best.c_declaration()) }
            }))
            (section("Before you rely on it", list(self.remarks())))
        };
        shell::page(&format!("Cache size for {}", label(self.log.label())), body)
    }

    fn curves_section(&self) -> Markup {
        let requests = self.log.request_count();
        let mut misses = self.policy_curves(|run| percent(run.misses, requests));
        let memories = || self.curves().iter().map(|point| point.ram_bytes);
        misses.push(Curve {
            class: BOUND_CLASS.into(),
            name: "lower bound".into(),
            percents: memories()
                .map(|ram| (ram, percent(self.lower_bound(ram), requests)))
                .collect(),
        });
        misses.push(Curve {
            class: FIRST_CLASS.into(),
            name: "first requests".into(),
            percents: memories()
                .map(|ram| (ram, percent(self.log.key_count(), requests)))
                .collect(),
        });
        let all_bytes = self.log.requests.iter().map(|request| u64::from(request.len)).sum();
        let missed_bytes = self.policy_curves(|run| percent(run.missed_bytes, all_bytes));
        html! {
            p {
                "Memory is the cache's whole size_of. No cache misses less than the lower bound (PFOO-L), "
                "even one that knows the future and spends nothing on bookkeeping, so a better policy "
                "can win only a part of the gap to it."
            }
            (legend(misses.iter().map(|curve| key(&curve.class, &curve.name))))
            div.charts {
                (figure("Misses", "Per cent of the requests.", self.chart("Misses", &misses)))
                (figure("Missed bytes", "Per cent of the bytes requested.", self.chart("Missed bytes", &missed_bytes)))
            }
            (table(&self.curves_table()))
            @if self.is_curves() { details { summary { "Every run" } (table(&self.runs_table())) } }
        }
    }

    fn policy_curves(&self, measure: impl Fn(&Run) -> f64) -> Vec<Curve> {
        let curve = |(index, policy): (usize, &Policy)| Curve {
            class: colour(*policy as u32),
            name: policy.to_string(),
            percents: self
                .curves()
                .iter()
                .map(|at| (at.ram_bytes, measure(&at.runs[index])))
                .collect(),
        };
        self.question.policies.iter().enumerate().map(curve).collect()
    }

    fn chart(&self, name: &str, curves: &[Curve]) -> Markup {
        let memories: Vec<u32> = self.curves().iter().map(|point| point.ram_bytes).collect();
        let answer = Some(self.best().ram_bytes).filter(|_| !self.is_curves());
        let octaves = || memories.iter().chain(&answer).map(|&ram| octave(ram));
        let [low, high] = [f64::min, f64::max].map(|pick| octaves().reduce(pick).unwrap_or(0.0));
        let most =
            curves.iter().flat_map(|curve| &curve.percents).map(|at| at.1).fold(0.0, f64::max);
        let plot = Plot {
            left: 34.0,
            right: 456.0,
            top: 22.0,
            bottom: 262.0,
            x_span: [low, high.max(low + 1.0)],
            y_max: ceiling(most),
        };
        let labelled = memories.iter().step_by(memories.len().div_ceil(7));
        html! {
            svg viewBox="0 0 480 304" role="img" aria-label={ (name) " against memory" } {
                (plot.y_axis(1.0))
                (plot.x_axis(labelled.map(|&ram| (octave(ram), memory(ram))), "memory"))
                @if let Some(ram) = answer { (plot.x_marker(octave(ram), &memory(ram))) }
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
