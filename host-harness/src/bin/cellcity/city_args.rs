//! The flags that choose a city.

use cellcity::city::City;

#[derive(clap::Args)]
#[command(next_help_heading = "City")]
pub struct CityArgs {}

impl CityArgs {
    pub fn load(&self) -> anyhow::Result<City> {
        anyhow::bail!("cities are not implemented yet")
    }
}
