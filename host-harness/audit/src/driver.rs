//! "Something that answers commands": the one interface between the harness and any worker.

use cellcity_core::DEFAULT_CAPACITY;
use cellcity_core::price::METADATA_BYTES;
use serde::{Deserialize, Serialize};

use crate::mismatch::Mismatch;
use crate::protocol::{Command, Rejected, Reply};

/// A worker, wherever it runs. Wrappers such as [`Audited`](crate::Audited) are drivers too.
pub trait Driver {
    /// Sends one command and waits for its reply. A rejection is a reply, not an error.
    ///
    /// # Errors
    /// If the worker cannot be reached, or a wrapper finds it at fault.
    fn send(&mut self, command: &Command) -> Result<Reply, Error>;

    /// What the worker can take.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// The arena's refusals so far, if this driver can see them.
    fn refusals(&self) -> Option<Refusals> {
        None
    }
}

macro_rules! forward_driver {
    ($pointer:ty) => {
        impl<D: Driver + ?Sized> Driver for $pointer {
            fn send(&mut self, command: &Command) -> Result<Reply, Error> {
                (**self).send(command)
            }

            fn limits(&self) -> Limits {
                (**self).limits()
            }

            fn refusals(&self) -> Option<Refusals> {
                (**self).refusals()
            }
        }
    };
}

forward_driver!(&mut D);
forward_driver!(Box<D>);

/// What a port can take. It rejects anything more, though the contract would allow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The largest capacity, in bytes.
    pub max_capacity: u32,
    /// The most chunks that the worker can own.
    pub chunk_slots: u32,
    /// The most buildings in one `table`.
    pub table_buildings: u32,
    /// The most jobs in one batch.
    pub batch_jobs: u32,
}

impl Limits {
    /// All the chunks that 256 KiB of metadata allows.
    pub const HOST_CHUNK_SLOTS: u32 = DEFAULT_CAPACITY / METADATA_BYTES;
}

/// What the contract asks of a worker on a host.
impl Default for Limits {
    fn default() -> Self {
        Self {
            max_capacity: DEFAULT_CAPACITY,
            chunk_slots: Self::HOST_CHUNK_SLOTS,
            table_buildings: u32::MAX,
            batch_jobs: u32::MAX,
        }
    }
}

/// How often the arena said no, by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Refusals {
    /// "Full now", each of which starts an eviction.
    pub full: u64,
    /// "Can never fit", each of which starts a fallback, an unavailable flag or a rejection.
    pub never_fits: u64,
}

/// Why a run stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The worker broke the contract.
    #[error(transparent)]
    Audit(#[from] Box<Mismatch>),
    /// The worker rejected a command that the run could not do without.
    #[error("{command} was rejected: {rejected}")]
    Rejected {
        /// Which command.
        command: String,
        /// The worker's reason.
        rejected: Rejected,
    },
    /// The worker could not be reached, or its answer made no sense.
    #[error(transparent)]
    Transport(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// A [`Transport`](Self::Transport) error, from a message or another error.
    pub fn transport(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Transport(cause.into())
    }

    /// For a reply that is not the one that `command` calls for.
    pub fn unexpected(command: &Command, reply: Reply) -> Self {
        match reply {
            Reply::Rejected(rejected) => Self::Rejected { command: command.to_string(), rejected },
            reply => Self::transport(format!("{command} was answered with {}", reply.name())),
        }
    }
}
