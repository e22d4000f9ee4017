//! `cellcity lab`

/// Not implemented yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("lab is not implemented yet")
}
