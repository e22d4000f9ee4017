//! The flags that choose a city.

use std::path::PathBuf;

use cellcity::city::{City, Origin};

#[derive(clap::Args)]
#[command(next_help_heading = "City")]
pub struct CityArgs {
    /// Buildings to read [default: the built-in synthetic city]
    #[arg(long, value_name = "FILE")]
    city: Option<PathBuf>,
    /// Where x = 0, z = 0 lies [default: the middle of the data]
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    origin: Option<Origin>,
    /// Keep buildings this far east, west, north and south of the origin [default: all]
    #[arg(long, value_name = "M")]
    half_extent: Option<f64>,
    /// The side of a chunk [default: 128]
    #[arg(long, value_name = "M")]
    chunk_size: Option<f64>,
    /// The height of a floor [default: 3.1]
    #[arg(long, value_name = "M")]
    floor_height: Option<f64>,
}

impl CityArgs {
    pub fn load(&self) -> anyhow::Result<City> {
        let city = match &self.city {
            None => City::synthetic(),
            Some(path) => {
                let mut options = cellcity::import::Options::default();
                options.origin = self.origin;
                options.half_extent_m = self.half_extent;
                options.chunk_size_m = self.chunk_size;
                cellcity::import::read(&[path], &options)?.city
            }
        };
        Ok(match self.floor_height {
            Some(metres) => city.with_floor_height(metres)?,
            None => city,
        })
    }
}
