//! The flags that put the worker on a board.

use cellcity::Driver;

#[derive(clap::Args)]
#[command(next_help_heading = "Board")]
pub struct DeviceArgs {}

impl DeviceArgs {
    /// The board that the flags name, if they name one.
    pub fn open(&self) -> anyhow::Result<Option<Box<dyn Driver>>> {
        Ok(None)
    }
}
