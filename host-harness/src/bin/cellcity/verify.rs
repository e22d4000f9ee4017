//! `cellcity verify`

/// Not implemented yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!("verify is not implemented yet")
}
