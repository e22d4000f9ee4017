//! Plans as one self-contained page, and a sweep as one picture.

mod any_path;
mod curves;
mod map;
mod paths;
mod timeline;
mod workers;

use std::fmt::Display;

use maud::{Markup, html};

use self::paths::Paths;
use self::shell::{label, list, section};
use crate::city::City;
use crate::input::words::plural;
use crate::page::{plot, shell};
use crate::plan::{AnyPathPlan, INTRODUCTION, Plan, Verdict, chunk_size_warning};
use crate::record::SOURCE_LABEL;

const MAX_REMARKS: usize = 20;

/// One or both kinds of plan, with the city and the paths that they were made for.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    city: &'a City,
    paths: Option<Paths<'a>>,
    any_path: Option<&'a AnyPathPlan>,
    /// The page answers first what it was asked first.
    leads_with_any_path: bool,
}

impl<'a> Report<'a> {
    /// `plan` must be that of this city.
    pub fn for_paths(city: &'a City, plan: &'a Plan) -> Self {
        Self { city, paths: None, any_path: None, leads_with_any_path: false }.with_paths(plan)
    }

    /// `plan` must be that of this city.
    pub fn for_any_path(city: &'a City, plan: &'a AnyPathPlan) -> Self {
        Self { city, paths: None, any_path: Some(plan), leads_with_any_path: true }
    }

    /// Adds the plan for given paths, and its verdict.
    pub fn with_paths(self, plan: &'a Plan) -> Self {
        Self { paths: Some(Paths { traces: plan.traces(), plan }), ..self }
    }

    /// Adds the figures for any path, further down.
    pub fn with_any_path(self, plan: &'a AnyPathPlan) -> Self {
        Self { any_path: Some(plan), ..self }
    }

    /// The page. It has no script, and fetches nothing.
    pub fn html(self) -> impl Display {
        let lit_paths = self.paths.filter(|paths| paths.plan.why_nothing_was_lit().is_none());
        let any_path = |is_here: bool| match self.any_path.filter(|_| is_here) {
            None => html! {},
            Some(plan) => {
                let body = html! {
                    @if !self.leads_with_any_path { (answer(plan.verdict())) }
                    (any_path::figures(self.city, plan))
                };
                section("What each worker needs on any path", body)
            }
        };
        let body = html! {
            (self.header())
            (any_path(self.leads_with_any_path))
            @if let Some(paths) = lit_paths { (paths.budget()) (paths.needs()) }
            (any_path(!self.leads_with_any_path))
            @if let Some(paths) = lit_paths { (paths.sweep()) }
            @if let Some(paths) = self.paths { (paths.maps(self.city)) }
            (self.footer())
        };
        shell::page(&format!("{}: memory report", label(self.city.label())), body)
    }

    /// The sweep's totals as an SVG document, with a background of its own. Without paths there is
    /// no sweep, and the picture is empty.
    pub fn sweep_svg(self) -> impl Display {
        shell::document(match self.paths {
            Some(paths) => curves::totals_picture(self.city, paths.plan),
            None => html! { svg xmlns="http://www.w3.org/2000/svg" {} },
        })
    }

    fn header(self) -> Markup {
        let city = self.city;
        let traces = self.paths.map_or(&[][..], |paths| paths.traces);
        let notes = traces.iter().flat_map(|trace| {
            trace.notes().iter().map(move |text| match traces {
                [_] => label(text),
                _ => label(&format!("{}: {text}", trace.label())),
            })
        });
        let notes: Vec<String> = notes.take(MAX_REMARKS).collect();
        html! {
            header {
                p.eyebrow { "CELL CITY memory report" }
                h1 { (label(city.label())) }
                @if let Some(plan) = self.any_path.filter(|_| self.leads_with_any_path) { (answer(plan.verdict())) }
                @if let Some(paths) = self.paths { (answer(paths.plan.verdict())) }
                @if let Some(warning) = chunk_size_warning(city) { p.warning { b { "Warning: " } (warning) "." } }
                p.lead {
                    (plural(city.buildings().len(), "building")) " in " (plural(city.chunks().len(), "chunk")) ". "
                    @match traces {
                        [] => {}
                        [trace] => { "Path: " (label(trace.label())) ", " (plural(trace.poses().len(), "camera pose")) "." }
                        _ => { (plural(traces.len(), "path")) ", each replayed afresh." }
                    }
                }
                p { (INTRODUCTION) }
                @if city.is_synthetic() { p { "Synthetic: a generator made these buildings. They are no real place." } }
                @if let Some(credit) = city.credit() { p { "Data: " (label(credit)) } }
                @if !notes.is_empty() { details { summary { "What was assumed about the path" } (list(notes)) } }
            }
        }
    }

    fn footer(self) -> Markup {
        let compact = crate::input::sha256_hex(&self.city.compact_binary());
        let hashes = [
            ("Worker's source label", Some(SOURCE_LABEL)),
            ("Input's SHA-256", self.city.input_sha256()),
            ("Compact binary's SHA-256", Some(&compact)),
        ];
        html! {
            footer {
                p {
                    @if self.paths.is_some() {
                        "Every counter comes from a replay in a real arena, audited after each command, "
                        "and belongs to its ordered path. "
                    }
                    @if self.any_path.is_some() { "The figures for any path are worked out from the chunks' places and prices. " }
                    "None says anything of frame rate. RAM leaves out the program, its stack and its message buffers."
                }
                p {
                    "cellcity " (env!("CARGO_PKG_VERSION"))
                    @for (name, hash) in hashes {
                        @if let Some(hash) = hash { br; (name) ": " code { (label(hash)) } }
                    }
                }
            }
        }
    }
}

fn answer(Verdict { answer, cause, is_enough }: Verdict) -> Markup {
    shell::answer(is_enough, &answer, &label(&cause))
}
