//! A [`Plan`] as one self-contained page, and its sweep as one picture.

mod curves;
mod map;
mod page;
mod plot;
mod timeline;

use std::fmt::{self, Display};

use crate::city::City;
use crate::plan::Plan;
use crate::trace::Trace;

/// More workers than this share colours.
const COLOURS: u32 = 6;

/// A plan, with the city and the path that it was made for.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    city: &'a City,
    trace: &'a Trace,
    plan: &'a Plan,
}

impl<'a> Report<'a> {
    /// `plan` must be that of this city and this trace.
    pub fn new(city: &'a City, trace: &'a Trace, plan: &'a Plan) -> Self {
        Self { city, trace, plan }
    }

    /// The page. It has no script, and fetches nothing.
    pub fn html(self) -> impl Display {
        fmt::from_fn(move |f| page::write(f, self))
    }

    /// The sweep's totals as an SVG document, with a background of its own.
    pub fn sweep_svg(self) -> impl Display {
        fmt::from_fn(move |f| curves::write_totals(f, self))
    }
}

/// A user's text, as it must be written in an element or an attribute to stay text.
fn text(raw: &str) -> String {
    let not_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(raw.replace(not_xml, " ")).into_owned()
}

/// The CSS class that gives a worker its colour.
fn colour(worker_id: u32) -> String {
    format!("w{}", worker_id % COLOURS)
}
