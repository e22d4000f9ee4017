//! What the doubts are about.

use crate::city::City;
use crate::trace::read::columns::layout::Layout;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::{Basis, Source};
use crate::trace::read::options::Options;
use crate::trace::read::route::{Extent, Route, Waypoint};

pub struct Reading<'a> {
    pub route: &'a Route,
    pub layout: &'a Layout,
    pub extent: Extent,
    pub options: &'a Options,
    pub city: &'a City,
}

impl Reading<'_> {
    /// The column of `role`, if nothing gave its unit.
    pub fn assumed(&self, role: Role) -> Option<&Source> {
        self.layout.get(role).filter(|source| source.basis == Basis::Assumed)
    }

    /// The column of heights, unless `--altitude` replaces them.
    pub fn vertical(&self) -> Option<&Source> {
        self.layout.vertical().filter(|_| self.options.altitude_m.is_none())
    }

    pub fn titles(&self) -> impl Iterator<Item = &str> {
        let sources = self.layout.used.iter().chain(&self.layout.unused);
        sources.map(|source| &source.title).chain(&self.layout.unrecognised).map(String::as_str)
    }

    /// Each move within a line, with the number of the point that it ends at.
    pub fn steps(&self) -> impl Iterator<Item = (usize, &Waypoint, &Waypoint)> {
        let pairs = self.route.points.windows(2).enumerate();
        pairs.map(|(at, pair)| (at + 2, &pair[0], &pair[1])).filter(|(.., to)| !to.starts_line)
    }
}
