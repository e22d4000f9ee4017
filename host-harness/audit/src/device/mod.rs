//! A worker on a board: emulated by QEMU, or behind a serial port, a TCP address or a command.
//!
//! ```no_run
//! use cellcity_audit::device::{Device, Machine, Options};
//! use cellcity_audit::protocol::Command;
//! use cellcity_audit::{Audited, Driver};
//!
//! let board = Device::emulated(Machine::M4, "target/ports/m4.elf".as_ref(), &Options::default())?;
//! Audited::new(board).send(&Command::Inspect)?;
//! # Ok::<(), cellcity_audit::Error>(())
//! ```

mod connection;
mod exchange;
mod failure;
mod firmware;
mod log;
mod machine;
mod options;
mod pipe;
mod qemu;
mod reset;
#[cfg(all(test, unix))]
mod tests;
mod wire;

use std::path::Path;

use cellcity_core::link::Greeting;

use self::connection::Connection;
use self::failure::Failure;
use self::log::Log;
pub use self::machine::Machine;
pub use self::options::Options;
use self::pipe::Pipe;
use self::wire::Wire;
use crate::protocol::{Command, Reply};
use crate::{Driver, Error, Limits, child};

/// A board that has answered the greeting. Its emulator or command, if it has one, ends when this is dropped
/// or this process dies.
///
/// A command past the board's [limits](Driver::limits) is rejected. After an error, every later
/// command fails too, since the board may or may not have carried the last one out.
pub struct Device {
    /// `None` after an error.
    connection: Option<Connection>,
    greeting: Greeting,
    /// False if the latest command was rejected without being sent.
    latest_reached_board: bool,
}

impl Device {
    /// Starts QEMU on `firmware`, an ELF file. It needs a Unix host.
    ///
    /// # Errors
    /// If QEMU is missing, the file is not for this machine, or the firmware does not answer.
    pub fn emulated(machine: Machine, firmware: &Path, options: &Options) -> Result<Self, Error> {
        let image = firmware::Firmware::read(firmware)?.for_machine(machine)?;
        if cfg!(not(unix)) {
            return Err(Error::transport("an emulated board needs a Unix host"));
        }
        Self::greet(qemu::start(machine, &image)?, options)
    }

    /// Opens a serial port, with 8 data bits, no parity, one stop bit and no flow control, and
    /// raises DTR.
    ///
    /// # Errors
    /// If the port cannot be opened, or the board does not answer.
    pub fn serial(path: &Path, options: &Options) -> Result<Self, Error> {
        let port = wire::serial(path, options.baud);
        Self::greet(port.map_err(|error| Failure::Port(path.into(), error))?, options)
    }

    /// Connects to `HOST:PORT`, which must pass bytes as they are, without Telnet's escapes.
    ///
    /// # Errors
    /// If nothing listens there, or the board does not answer.
    pub fn tcp(address: &str, options: &Options) -> Result<Self, Error> {
        let stream = wire::tcp(address, options.timeout);
        Self::greet(stream.map_err(|error| Failure::Address(address.into(), error))?, options)
    }

    /// Runs a shell command whose standard input and output carry the link. The end of its
    /// standard error is quoted if it exits or never answers.
    ///
    /// # Errors
    /// If the shell cannot be started, or the board does not answer.
    pub fn piped(command_line: &str, options: &Options) -> Result<Self, Error> {
        let pipe = Pipe::spawn("the command", &mut child::shell(command_line));
        Self::greet(pipe.map_err(|error| Failure::Program("the shell", error))?, options)
    }

    /// Whether the board can time its work. If not, `us` is 0 in every reply.
    pub fn has_clock(&self) -> bool {
        self.greeting.clock_hz > 0
    }

    /// The microseconds that the board spent on the latest command, without those on the link.
    /// `None` if that never reached it, it has no clock, or its firmware times only batches.
    ///
    /// # Errors
    /// If the board does not answer.
    pub fn latest_cost_us(&mut self) -> Result<Option<f64>, Error> {
        let (greeting, can_tell) = (self.greeting, self.latest_reached_board && self.has_clock());
        self.converse(|link| if can_tell { exchange::cost_us(link, &greeting) } else { Ok(None) })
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
        let greeting = connection.greet()?;
        Ok(Self { greeting, connection: Some(connection), latest_reached_board: false })
    }

    fn converse<T>(
        &mut self,
        exchange: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        let mut connection = self.connection.take().ok_or(Failure::Abandoned)?;
        match exchange(&mut connection) {
            Ok(answer) => {
                self.connection = Some(connection);
                Ok(answer)
            }
            Err(failure) => Err(reset::diagnose(connection, failure).into()),
        }
    }
}

impl Driver for Device {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let greeting = self.greeting;
        let too_long = exchange::past_limits(&greeting, command);
        self.latest_reached_board = too_long.is_none();
        self.converse(|link| match too_long {
            Some(rejected) => Ok(Reply::Rejected(rejected)),
            None => exchange::command(link, &greeting, command),
        })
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
