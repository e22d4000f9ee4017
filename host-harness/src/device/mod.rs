//! A worker on a board: emulated by QEMU, or at the far end of a serial port.
//!
//! ```no_run
//! use cellcity::device::{Device, Machine, Options};
//! use cellcity::protocol::Command;
//! use cellcity::{Audited, Driver};
//!
//! let board = Device::emulated(Machine::M4, "target/ports/m4.elf".as_ref(), &Options::default())?;
//! Audited::new(board).send(&Command::Inspect)?;
//! # Ok::<(), cellcity::Error>(())
//! ```

mod connection;
mod exchange;
mod failure;
mod firmware;
mod log;
mod machine;
#[cfg(unix)]
mod qemu;
#[cfg(all(test, unix))]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use cellcity_core::link::Greeting;

use self::connection::{Connection, POLL_INTERVAL, Wire};
use self::failure::Failure;
use self::log::Log;
pub use self::machine::Machine;
use crate::protocol::{Command, Reply};
use crate::{Driver, Error, Limits};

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

/// A board that has answered the greeting. Its emulator, if it has one, ends when this is dropped
/// or this process dies.
///
/// A command past the board's [limits](Driver::limits) is rejected. After an error, every later
/// command fails too, since the board may or may not have carried the last one out.
pub struct Device {
    /// `None` after an error.
    connection: Option<Connection>,
    greeting: Greeting,
}

impl Device {
    /// Starts QEMU on `firmware`, an ELF file. It needs a Unix host.
    ///
    /// # Errors
    /// If QEMU is missing, the file is not for this machine, or the firmware does not answer.
    pub fn emulated(machine: Machine, firmware: &Path, options: &Options) -> Result<Self, Error> {
        let image = firmware::Firmware::read(firmware)?.for_machine(machine)?;
        #[cfg(unix)]
        return Self::greet(qemu::Qemu::start(machine, &image)?, options);
        #[cfg(not(unix))]
        Err(Error::transport("an emulated board needs a Unix host"))
    }

    /// Opens a serial port, with 8 data bits, no parity, one stop bit and no flow control.
    ///
    /// # Errors
    /// If the port cannot be opened, or the board does not answer.
    pub fn serial(path: &Path, options: &Options) -> Result<Self, Error> {
        let open = || {
            let mut port = serial2::SerialPort::open(path, options.baud)?;
            port.set_read_timeout(POLL_INTERVAL)?;
            port.set_write_timeout(POLL_INTERVAL)?;
            port.discard_buffers().map(|()| port)
        };
        Self::greet(open().map_err(|error| Failure::Port(path.into(), error))?, options)
    }

    /// The deepest that the board's stack has been, in bytes, if its firmware measures that.
    ///
    /// # Errors
    /// If the board does not answer.
    pub fn stack_bytes(&mut self) -> Result<Option<u32>, Error> {
        self.converse(exchange::stack_bytes)
    }

    fn greet(wire: impl Wire + 'static, options: &Options) -> Result<Self, Error> {
        let log = options.log.as_deref().map(Log::start).transpose()?;
        let mut connection = Connection::new(Box::new(wire), log, options);
        Ok(Self { greeting: connection.greet()?, connection: Some(connection) })
    }

    fn converse<T>(
        &mut self,
        exchange: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        let mut connection = self.connection.take().ok_or(Failure::Abandoned)?;
        let answer = exchange(&mut connection)?;
        self.connection = Some(connection);
        Ok(answer)
    }
}

impl Wire for serial2::SerialPort {}

impl Driver for Device {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let greeting = self.greeting;
        self.converse(|connection| exchange::command(connection, &greeting, command))
    }

    fn limits(&self) -> Limits {
        let Greeting { max_capacity, chunk_slots, table_buildings, batch_jobs, .. } = self.greeting;
        Limits { max_capacity, chunk_slots, table_buildings, batch_jobs }
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Device").field("greeting", &self.greeting).finish_non_exhaustive()
    }
}
