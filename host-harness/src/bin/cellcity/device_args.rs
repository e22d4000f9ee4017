//! The flags that put the worker on a board.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use cellcity::device::{Device, Machine, Options};
use cellcity::protocol::{Command, Reply};
use cellcity::{Driver, Error, Limits};

use crate::output::{self, count};

#[derive(clap::Args)]
#[command(next_help_heading = "Board")]
#[command(group = clap::ArgGroup::new("board").args(["device", "serial"]))]
pub struct DeviceArgs {
    /// Run the worker on this board, emulated by QEMU
    #[arg(long, value_name = "BOARD", requires = "firmware")]
    device: Option<Board>,
    /// The board's firmware, as core/ports/build.sh makes it
    #[arg(long, value_name = "ELF", requires = "board")]
    firmware: Option<PathBuf>,
    /// Use the worker of a board on this serial port
    #[arg(long, value_name = "PATH")]
    serial: Option<PathBuf>,
    /// The serial port's speed [default: 115200]
    #[arg(long, value_name = "N", requires = "board", conflicts_with = "device", value_parser = clap::value_parser!(u32).range(1..))]
    baud: Option<u32>,
    /// Decode the firmware's defmt log to standard error, with defmt-print
    #[arg(long, requires = "firmware")]
    log: bool,
    /// At the end, print the cost of the batches and the depth of the stack to standard error
    #[arg(long, requires = "board")]
    measure: bool,
    /// How long the board may stay silent [default: 5]
    #[arg(long, value_name = "SECONDS", requires = "board", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Board {
    /// Cortex-M0 (micro:bit)
    M0,
    /// Cortex-M4F (MPS2 AN386)
    M4,
    /// RV32IMC (virt)
    Rv32,
    /// A big-endian Linux process
    Ppc64,
}

impl DeviceArgs {
    /// The board that the flags name, if they name one.
    pub fn open(&self) -> anyhow::Result<Option<Box<dyn Driver>>> {
        let mut options = Options::default();
        options.timeout = self.timeout.unwrap_or(options.timeout);
        options.baud = self.baud.unwrap_or(options.baud);
        options.log = self.firmware.clone().filter(|_| self.log);
        let machine = self.device.map(|board| match board {
            Board::M0 => Machine::M0,
            Board::M4 => Machine::M4,
            Board::Rv32 => Machine::Rv32,
            Board::Ppc64 => Machine::Ppc64,
        });
        let device = match (machine.zip(self.firmware.as_ref()), &self.serial) {
            (Some((machine, firmware)), _) => Device::emulated(machine, firmware, &options)?,
            (None, Some(path)) => Device::serial(path, &options)?,
            (None, None) => return Ok(None),
        };
        if !self.measure {
            return Ok(Some(Box::new(device)));
        }
        let in_instructions = machine.is_some_and(Machine::counts_instructions);
        Ok(Some(Box::new(Measured {
            device,
            in_instructions,
            batches: 0,
            total_us: 0.0,
            worst_us: 0.0,
        })))
    }
}

pub fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds: f64 = text.parse().context("expected seconds, such as 10 or 0.5")?;
    ensure!((0.001..=86_400.0).contains(&seconds), "expected 0.001 to 86400 seconds");
    Ok(Duration::from_secs_f64(seconds))
}

/// Prints what the board's work cost, when the command has finished with it.
struct Measured {
    device: Device,
    in_instructions: bool,
    batches: u64,
    total_us: f64,
    worst_us: f64,
}

impl Driver for Measured {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let reply = self.device.send(command)?;
        if let Reply::Done(done) = &reply {
            self.batches += 1;
            self.total_us += done.us;
            self.worst_us = self.worst_us.max(done.us);
        }
        Ok(reply)
    }

    fn limits(&self) -> Limits {
        self.device.limits()
    }
}

impl Drop for Measured {
    fn drop(&mut self) {
        let (unit, per_us) =
            if self.in_instructions { ("instructions", 1e3) } else { ("microseconds", 1.0) };
        let cost = |us: f64| count((us * per_us).round() as u64);
        output::note(format_args!("batches: {}", count(self.batches)));
        if self.total_us > 0.0 {
            let mean_us = self.total_us / self.batches as f64;
            output::note(format_args!("mean batch: {} {unit}", cost(mean_us)));
            output::note(format_args!("worst batch: {} {unit}", cost(self.worst_us)));
        }
        if let Ok(Some(bytes)) = self.device.stack_bytes() {
            output::note(format_args!("deepest stack: {} bytes", count(bytes)));
        }
    }
}
