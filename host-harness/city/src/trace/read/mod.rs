//! From a file to a trace, in steps that are the same for every format.
//!
//! [`formats`] makes a table of text, [`columns`] tells what its columns mean, and [`points`] reads
//! them into a [`Route`], which holds only what the file says. [`place`] and [`motion`] derive the
//! rest. [`summary`] says what was read, and [`doubt`] what it leaves open.

mod columns;
mod doubt;
mod formats;
mod guess;
mod motion;
mod options;
mod order;
mod place;
mod points;
mod route;
mod settings;
mod summary;
mod wording;

use std::path::Path;

pub use self::columns::flags::{ColumnChoice, Frame};
use self::columns::layout::Layout;
use self::columns::overrides::Overrides;
use self::columns::role::Role;
pub use self::options::Options;
use self::route::Route;
use self::settings::{ALTITUDE, PITCH};
use super::Trace;
use crate::city::City;
use crate::input::Error;

impl Trace {
    /// Reads a path with the default [`Options`].
    ///
    /// # Errors
    /// As [`Options::read`].
    pub fn read(path: &Path, city: &City) -> Result<Self, Error> {
        Options::default().read(path, city)
    }
}

impl Options {
    /// Reads GPX, GeoJSON, CSV or JSON poses, perhaps compressed, and fits the path to `city`.
    ///
    /// # Errors
    /// If the file cannot be read, holds no path, is over 512 MiB or gives over 2,000,000 poses, or
    /// an option is out of range. Also if it can be read in several ways that give different poses:
    /// the error then lists each question, with the options that answer it.
    pub fn read(&self, path: &Path, city: &City) -> Result<Trace, Error> {
        self.check().map_err(|cause| Error::new(path, cause))?;
        let overrides = Overrides {
            columns: &self.columns,
            frame: self.frame,
            ignores_times: self.speed.is_some(),
            knows_ground: self.ground_m.is_some(),
        };
        let mut table = formats::read(path, overrides)?;
        if table.rows.is_empty() {
            return Err(table.error("holds no points"));
        }
        columns::compound::split(&mut table, overrides);
        let mut layout = Layout::of(&table, overrides)?;
        guess::units(&mut layout, &table);
        let route = points::read(table, layout)?;
        let label = path.file_name().unwrap_or_default().to_string_lossy();
        self.fit(path, &label, route, city)
    }

    /// Applies these options to a generated path.
    ///
    /// # Errors
    /// If an option is out of range, or gives over 2,000,000 poses.
    pub fn apply(&self, trace: &Trace, city: &City) -> Result<Trace, Error> {
        let path = Path::new(&trace.label);
        self.check().map_err(|cause| Error::new(path, cause))?;
        self.fit(path, &trace.label, Route::of(trace), city)
    }

    fn fit(&self, path: &Path, label: &str, mut route: Route, city: &City) -> Result<Trace, Error> {
        let failed = |cause: String| Error::new(path, cause);
        if route.points.is_empty() {
            return Err(failed("holds no points".into()));
        }
        route.choose_line(self.line).map_err(failed)?;
        let has_planes = route.points.iter().any(|point| point.planes.is_some());
        if has_planes && (self.altitude_m.is_some() || self.pitch_deg.is_some()) {
            let cause = format!("has its own planes, which {ALTITUDE} and {PITCH} cannot change");
            return Err(failed(cause));
        }
        let seems_swapped = place::seems_swapped(&route, city);
        place::on_the_map(&mut route, city, self.recentre).map_err(failed)?;
        place::above_the_ground(&mut route, city, self).map_err(failed)?;
        motion::time(&mut route, self.speed).map_err(failed)?;
        Error::ask(path, doubt::about(&mut route, self, city))?;

        let (layout, summary) = (&route.layout, summary::of(&route));
        let is_sampled = layout.is_geographic || layout.get(Role::Time).is_none();
        let is_route = is_sampled && !layout.is_ours && self.fps.is_none();
        let trace = motion::into_trace(label, route, self).map_err(failed)?;
        Ok(Trace { is_route, seems_swapped, summary, ..trace })
    }
}
