//! The flags that choose a camera path.

use std::path::PathBuf;

use cellcity::city::City;
use cellcity::trace::Trace;

#[derive(clap::Args)]
#[command(next_help_heading = "Path")]
pub struct TraceArgs {
    /// The camera's path [default: the standard 54-pose tour]
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

impl TraceArgs {
    pub fn load(&self, city: &City) -> anyhow::Result<Trace> {
        Ok(match &self.trace {
            Some(path) => Trace::read(path, city)?,
            None => Trace::standard(city),
        })
    }
}
