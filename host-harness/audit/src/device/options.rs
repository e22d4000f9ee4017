//! The settings that every way to a board shares.

use std::path::PathBuf;
use std::time::Duration;

/// How to talk to a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How long the board may take over the next frame of an answer: 5 seconds by default.
    pub timeout: Duration,
    /// The speed of a serial port: 115,200 by default.
    pub baud: u32,
    /// With the firmware's ELF file, `defmt-print` decodes the board's log to standard error.
    pub log: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(5), baud: 115_200, log: None }
    }
}
