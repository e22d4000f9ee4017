//! From a file to a trace, in steps that are the same for every format.
//!
//! [`formats`] makes a table of text, [`columns`] tells what its columns mean, and [`points`] reads
//! them into a [`Route`], which holds only what the file says. [`place`] and [`motion`] derive the
//! rest. [`summary`] says what was read, and [`doubt`] what may be wrong with it.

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
mod summary;
mod wording;

use std::path::Path;

pub use self::columns::flags::{ColumnChoice, Frame};
use self::columns::layout::Layout;
use self::columns::overrides::Overrides;
use self::doubt::reach;
pub use self::options::Options;
use self::route::Route;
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
    /// Reads GPX, GeoJSON, CSV or JSON poses, perhaps gzipped, and fits the path to `city`.
    ///
    /// # Errors
    /// If the file cannot be read, holds no path, is over 512 MiB or gives over 2,000,000 poses, or
    /// an option is out of range.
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
        self.fit(&label, route, city).map_err(|cause| Error::new(path, cause))
    }

    /// Applies these options to a generated path.
    ///
    /// # Errors
    /// If an option is out of range, or gives over 2,000,000 poses.
    pub fn apply(&self, trace: &Trace, city: &City) -> Result<Trace, Error> {
        let fitted = self.check().and_then(|()| self.fit(&trace.label, Route::of(trace), city));
        fitted.map_err(|cause| Error::new(&trace.label, cause))
    }

    fn fit(&self, label: &str, mut route: Route, city: &City) -> Result<Trace, String> {
        if route.points.is_empty() {
            return Err("holds no points".into());
        }
        route.choose_line(self.line)?;
        let has_planes = route.points.iter().any(|point| point.planes.is_some());
        if has_planes && (self.altitude_m.is_some() || self.pitch_deg.is_some()) {
            return Err("has its own planes, which --altitude and --pitch cannot change".into());
        }
        let hint = reach::swapped_axes(&route, city);
        place::on_the_map(&mut route, city, self.recentre)?;
        place::above_the_ground(&mut route, city, self)?;
        motion::time(&mut route, self.speed)?;
        let (summary, warnings) = (summary::of(&route), doubt::about(&route, self, city));
        // A doubt may be the very cause, as when microseconds give too many frames.
        let with_doubts = |cause| [&[cause], &warnings[..]].concat().join(". Also, ");
        let trace = motion::into_trace(label, route, self).map_err(with_doubts)?;
        let mut trace = Trace { summary, warnings, ..trace };
        trace.warnings.extend(reach::warning(&trace, city, hint));
        Ok(trace)
    }
}
