use std::io::Write;

use crate::protocol::{Command, Reply};
use crate::{Driver, Error, Limits, Refusals};

/// Writes each command as a line that `cellcity session` reads, then sends it on.
///
/// Put it outside an [`Audited`](crate::Audited), to leave the audit's inspections out.
#[derive(Debug)]
pub struct Transcribed<D, W> {
    driver: D,
    transcript: W,
}

impl<D: Driver, W: Write> Transcribed<D, W> {
    /// Transcribes what is sent to `driver`.
    pub fn new(driver: D, transcript: W) -> Self {
        Self { driver, transcript }
    }
}

impl<D: Driver, W: Write> Driver for Transcribed<D, W> {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        crate::session::write_line(&mut self.transcript, command)
            .map_err(|error| Error::transport(format!("cannot write the transcript: {error}")))?;
        self.driver.send(command)
    }

    fn limits(&self) -> Limits {
        self.driver.limits()
    }

    fn refusals(&self) -> Option<Refusals> {
        self.driver.refusals()
    }
}
