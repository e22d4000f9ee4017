//! What can go wrong with a board, in words.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use cellcity_core::link::{Crash, Fault, VERSION};

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("cannot use {path} as firmware: {1}", path = .0.display())]
    Firmware(PathBuf, String),
    #[error("cannot open {path} as a serial port: {1}", path = .0.display())]
    Port(PathBuf, io::Error),
    #[error("cannot connect to {0}: {1}")]
    Address(String, io::Error),
    #[error("{program} is not installed, or not on the PATH: {advice}")]
    Missing { program: &'static str, advice: String },
    #[error("cannot run {0}: {1}")]
    Program(&'static str, io::Error),
    #[error(
        "the board did not answer the greeting within {0:?}: is it running firmware that serves the link?{1}"
    )]
    Mute(Duration, String),
    #[error(
        "the board sent bytes but no greeting within {0:?}: check its firmware and the baud rate{1}"
    )]
    Garbled(Duration, String),
    #[error("the board speaks version {0} of the link, and this program version {VERSION}")]
    Version(u8),
    #[error("the board has hung: it did not answer within {0:?}")]
    Hung(Duration),
    #[error(
        "the board has reset, and forgotten the commands so far: check its watchdog, its power and its stack"
    )]
    Reset,
    #[error("the board has crashed: {}", cause_of(.0))]
    Crashed(Crash),
    #[error("the link to the board has closed: {0}")]
    Closed(String),
    #[error("the board sent {0}")]
    Received(Fault),
    #[error("the board received {0}, and ignored it")]
    Sent(Fault),
    #[error("the board's answer makes no sense: it has {0}")]
    Unexpected(String),
    #[error("the board was given up after an earlier error")]
    Abandoned,
}

impl Failure {
    /// For a program that would not start.
    pub fn to_start(program: &'static str, error: io::Error, advice: String) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing { program, advice },
            _ => Self::Program(program, error),
        }
    }
}

impl From<Failure> for crate::Error {
    fn from(failure: Failure) -> Self {
        Self::transport(failure)
    }
}

fn cause_of(crash: &Crash) -> String {
    match crash {
        Crash::Panic => "its firmware panicked".into(),
        Crash::Trap { pc } => format!("the instruction at {pc:#010x} trapped"),
        Crash::Guard { offset } => format!("its guard caught an access at arena offset {offset}"),
        other => format!("{other:?}"),
    }
}
