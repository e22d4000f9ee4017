//! What a failed audit says.

use std::fmt::{self, Display};

use crate::Error;
use crate::protocol::Command;

/// Which part of the audit failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// `ls` equals the arena's high-water mark.
    HighWater,
    /// `ls` equals the metadata plus the entries.
    Sum,
    /// The metadata and each entry cost what the host works out for them.
    Price,
    /// `peak` equals the arena's, and is at least `ls`.
    Peak,
    /// The arena is as long as the capacity, and the peak is within it.
    Capacity,
    /// Entries are evicted oldest first.
    Victim,
    /// A rejected command and `inspect` change nothing.
    Unchanged,
    /// A reply's counters are those that `inspect` then shows.
    Telemetry,
    /// Replies are of the right type and shape.
    Protocol,
    /// The highest byte written is the reported peak: see [`Painted`](crate::Painted).
    Paint,
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::HighWater => "high-water",
            Self::Sum => "sum",
            Self::Price => "price",
            Self::Peak => "peak",
            Self::Capacity => "capacity",
            Self::Victim => "victim",
            Self::Unchanged => "unchanged",
            Self::Telemetry => "telemetry",
            Self::Protocol => "protocol",
            Self::Paint => "paint",
        })
    }
}

/// A failed audit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {check} check failed after command {number} ({command}): {detail}")]
#[non_exhaustive]
pub struct Mismatch {
    /// Which check.
    pub check: Check,
    /// The command's position, from 1.
    pub number: u64,
    /// The command, in a few words.
    pub command: String,
    /// The two figures that differ.
    pub detail: String,
}

/// A [`Mismatch`] that does not know its command yet.
pub(crate) struct Finding {
    check: Check,
    detail: String,
}

impl Finding {
    #[cold]
    pub fn new(check: Check, detail: impl Display) -> Self {
        Self { check, detail: detail.to_string() }
    }

    #[inline]
    pub fn equal(
        check: Check,
        left: (impl Display, impl Into<u64>),
        right: (&str, impl Into<u64>),
    ) -> Result<(), Self> {
        let (found, expected) = (left.1.into(), right.1.into());
        if found == expected {
            Ok(())
        } else {
            Err(Self::new(
                check,
                format_args!("{} is {found} but {} is {expected}", left.0, right.0),
            ))
        }
    }

    #[inline]
    pub fn at_most(
        check: Check,
        (name, value): (&str, u32),
        (limit_name, limit): (&str, u32),
    ) -> Result<(), Self> {
        if value <= limit {
            Ok(())
        } else {
            Err(Self::new(
                check,
                format_args!("{name} is {value} but {limit_name} is only {limit}"),
            ))
        }
    }

    pub fn after(self, number: u64, command: &Command) -> Error {
        Box::new(Mismatch {
            check: self.check,
            number,
            command: command.to_string(),
            detail: self.detail,
        })
        .into()
    }
}
