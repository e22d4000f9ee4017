//! `cellcity session`

use std::io::{self, BufWriter};

use cellcity::{Audited, Native, session};

use crate::device_args::DeviceArgs;

/// Room for `anyCapacity` far above the presets. Pages that no arena reaches are never touched.
const MEMORY_BYTES: u32 = 256 << 20;

/// Put one audited worker behind JSON Lines on standard input and output
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"type":"init","id":0,"chunks":[]}' | cellcity session"#)]
pub struct Args {
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let driver = args.device.open()?.unwrap_or_else(|| Box::new(Native::new(MEMORY_BYTES)));
    match session::serve(
        Audited::new(driver),
        io::stdin().lock(),
        BufWriter::new(io::stdout().lock()),
    ) {
        Err(session::Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(session::Error::Driver(error)) => Err(error.into()),
        result => Ok(result?),
    }
}
