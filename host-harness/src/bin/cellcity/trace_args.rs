//! The flags that choose a camera path.

use cellcity::city::City;
use cellcity::trace::Trace;

#[derive(clap::Args)]
#[command(next_help_heading = "Path")]
pub struct TraceArgs {}

impl TraceArgs {
    pub fn load(&self, _city: &City) -> anyhow::Result<Trace> {
        anyhow::bail!("traces are not implemented yet")
    }
}
