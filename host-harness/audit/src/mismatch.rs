//! What a failed audit says.

use std::fmt::{self, Display};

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
