//! `cellcity check`

/// Not implemented yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("check is not implemented yet")
}
