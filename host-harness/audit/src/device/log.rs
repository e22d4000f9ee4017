//! The board's defmt stream, decoded by `defmt-print`.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::failure::Failure;
use super::firmware::Firmware;

const DECODER: &str = "defmt-print";

/// The decoder ends with its input, so it cannot outlive this process.
pub(super) struct Log(Child);

impl Log {
    pub fn start(firmware: &Path) -> Result<Self, Failure> {
        if !Firmware::read(firmware)?.has_log {
            return Err(Failure::Firmware(firmware.into(), "it has no defmt log".into()));
        }
        let mut decoder = Command::new(DECODER);
        decoder.args(["--log-format", "{L} {s}", "-e"]).arg(firmware);
        decoder.stdin(Stdio::piped()).stdout(io::stderr()).spawn().map(Self).map_err(|error| {
            Failure::to_start(DECODER, error, format!("run `cargo install {DECODER}`"))
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let written = self.0.stdin.as_mut().map_or(Ok(()), |input| input.write_all(bytes));
        written.map_err(|error| Failure::Program(DECODER, error))
    }
}

impl Drop for Log {
    /// Closes the decoder's input, and lets it print what it still has.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
