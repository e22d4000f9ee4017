//! `cellcity report`

/// Not implemented yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("report is not implemented yet")
}
