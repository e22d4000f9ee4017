//! `cellcity record`

/// Not implemented yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("record is not implemented yet")
}
