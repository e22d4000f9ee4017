//! The cache beside its peers. `docs/policies.md` has the figures and says how to read them.

mod heap;
mod log;
mod misses;
mod ours;
mod peers;
mod time;
mod tune;

use std::path::Path;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [job, table] if job == "misses" => misses::compare(Path::new(table)),
        [job, logs @ ..] if job == "time" && !logs.is_empty() => {
            logs.iter().try_for_each(|log| time::compare(Path::new(log)))
        }
        _ => bail!("usage: cellcity-cache-bench misses policies.csv | time LOG.csv..."),
    }
}
