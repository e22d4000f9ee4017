//! The flags that choose a city.

use std::path::PathBuf;

use cellcity::city::{City, Origin};
use cellcity::import::{self, AxisOrder, Imported, Options, Unit};

use crate::output;
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(next_help_heading = "City")]
pub struct CityArgs {
    /// GeoJSON, CSV, CityJSON, CityGML or a city folder; repeat it to join files [default: the
    /// built-in synthetic city]
    #[arg(long, value_name = "FILE")]
    pub city: Vec<PathBuf>,
    /// Where x = 0, z = 0 lies [default: the middle of the data]
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    origin: Option<Origin>,
    /// Keep buildings this far east, west, north and south of the origin [default: all]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    half_extent: Option<f64>,
    /// The side of a chunk [default: 128]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    chunk_size: Option<f64>,
    /// The height of a floor [default: 3.1]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    floor_height: Option<f64>,
    /// The field that holds heights [default: height, measuredHeight and the like]
    #[arg(long, value_name = "NAME")]
    height_field: Option<String>,
    /// The unit of z, and of heights that state none [default: the system's, or m unless that is in doubt]
    #[arg(long, value_name = "UNIT", ignore_case = true, value_parser = crate::flags::unit())]
    height_unit: Option<Unit>,
    /// The height of a building whose data gives none. You must give it if more than one
    /// building in twenty has no height [default: 10]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    default_height: Option<f64>,
    /// The radius of a point whose data gives none. `plan` and `report` need it if more than one
    /// building in twenty has no radius [default: 8]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    default_radius: Option<f64>,
    /// The field that holds the number of floors [default: building:levels and the like]
    #[arg(long, value_name = "NAME")]
    levels_field: Option<String>,
    /// The field that holds the usage [default: usage, building, class and the like]
    #[arg(long, value_name = "NAME")]
    usage_field: Option<String>,
    /// The coordinates' system: EPSG:CODE, a PROJ string, local or local-ft [default: the file's]
    #[arg(long, value_name = "SYSTEM")]
    crs: Option<String>,
    /// Which coordinate comes first. Easting counts as longitude [default: the format's rule, or the system's]
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = crate::flags::axis_order())]
    axis_order: Option<AxisOrder>,
}

impl CityArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.origin = self.origin;
        options.half_extent_m = self.half_extent;
        options.chunk_size_m = self.chunk_size;
        options.floor_height_m = self.floor_height;
        options.height_field.clone_from(&self.height_field);
        options.height_unit = self.height_unit;
        options.default_height_m = self.default_height;
        options.default_radius_m = self.default_radius;
        options.levels_field.clone_from(&self.levels_field);
        options.usage_field.clone_from(&self.usage_field);
        options.crs.clone_from(&self.crs);
        options.axis_order = self.axis_order;
        options
    }

    /// Whether any of the flags was given.
    pub fn is_given(&self) -> bool {
        !self.city.is_empty() || self.options() != Options::default()
    }

    /// Reads the city, and says on standard error what was made of its files.
    pub fn load(&self) -> anyhow::Result<City> {
        Ok(self.import()?.city)
    }

    /// Likewise, but invented heights and radii must have been accepted.
    pub fn load_for_budget(&self) -> anyhow::Result<City> {
        let imported = self.import()?;
        imported.check_for_budget()?;
        Ok(imported.city)
    }

    fn import(&self) -> anyhow::Result<Imported> {
        let imported = read(&self.city, &self.options())?;
        let Imported { city, report, .. } = &imported;
        // A finished city has nothing to tell, unless it was cropped or has something to remember.
        if report.skipped > 0 || !report.usages.is_empty() || !report.warnings.is_empty() {
            output::note(format_args!("{}: {report}", output::printable(city.label())));
        }
        Ok(imported)
    }
}

/// Reads a city, and shows progress if that takes long.
pub fn read(paths: &[PathBuf], options: &Options) -> anyhow::Result<Imported> {
    let progress = Progress::start("reading");
    Ok(import::read_with_progress(paths, options, |done, total| {
        progress.set(done, total.max(done))
    })?)
}
