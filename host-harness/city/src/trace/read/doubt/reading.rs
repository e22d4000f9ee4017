//! What the questions are about.

use crate::city::City;
use crate::input::Question;
use crate::trace::is_near;
use crate::trace::read::columns::layout::Layout;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::source::{Basis, Source};
use crate::trace::read::columns::unit::{DEGREES_E7, Unit};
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

    /// The column of heights, unless an option replaces them.
    pub fn vertical(&self) -> Option<&Source> {
        self.layout.vertical().filter(|_| self.options.altitude_m.is_none())
    }

    /// Whether the options name a column for `role`, or none.
    pub fn is_chosen(&self, role: Role) -> bool {
        self.options.columns.iter().any(|choice| choice.names_a_column_for(role))
    }

    pub fn has_scaled_degrees(&self) -> bool {
        self.layout.get(Role::Latitude).is_some_and(|latitude| latitude.unit == DEGREES_E7)
    }

    /// Whether the path lies at the city as it was read, which no other reading of its degrees would.
    pub fn lands_on_the_city(&self) -> bool {
        let mut positions = self.route.points.iter().map(Waypoint::position);
        self.city.origin().is_some()
            && !self.options.recentre
            && positions.any(|position| is_near(self.city, position))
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

/// Asks which of `units` these columns are in.
pub fn which_unit(finding: String, sources: &[&Source], units: &[Unit]) -> Question {
    units.iter().fold(Question::new(finding), |question, &unit| {
        let settings = sources.iter().map(|source| source.read_in(unit));
        question.answer(format_args!("it is in {}", unit.label), settings)
    })
}
