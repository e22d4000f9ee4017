use cellcity_core::{Code, Entry, JobResult, Outcome, Sink, Telemetry};
use serde::{Deserialize, Serialize};

/// The answer to one [`Command`](super::Command).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reply {
    /// To `init`.
    Ready(Telemetry),
    /// To `table`.
    Ack {
        /// False if the table can never fit.
        admitted: bool,
        /// The counters afterwards.
        #[serde(flatten)]
        telemetry: Telemetry,
    },
    /// To `configure`.
    Configured(Telemetry),
    /// To `jobs`.
    Done(Done),
    /// To `inspect`.
    Inspected {
        /// By ascending id.
        entries: Vec<Entry>,
        /// The counters.
        #[serde(flatten)]
        telemetry: Telemetry,
    },
    /// To any invalid command.
    Rejected(Rejected),
}

impl Reply {
    /// The counters, which every reply but a rejection carries.
    pub fn telemetry(&self) -> Option<&Telemetry> {
        match self {
            Self::Ready(telemetry)
            | Self::Ack { telemetry, .. }
            | Self::Configured(telemetry)
            | Self::Done(Done { telemetry, .. })
            | Self::Inspected { telemetry, .. } => Some(telemetry),
            Self::Rejected(_) => None,
        }
    }

    /// Its `type` in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Ready(_) => "ready",
            Self::Ack { .. } => "ack",
            Self::Configured(_) => "configured",
            Self::Done(_) => "done",
            Self::Inspected { .. } => "inspected",
            Self::Rejected(_) => "rejected",
        }
    }
}

/// A finished batch. As a [`Sink`] it gathers its own results, bands and misses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Done {
    /// The command's.
    pub frame: u32,
    /// Four numbers a job: see [`jobs`](Self::jobs).
    pub results: Vec<i32>,
    /// Four bytes a building, for each updated chunk, in job order.
    pub bands: Vec<u8>,
    /// The chunks whose tables should be sent.
    pub misses: Vec<u32>,
    /// Jobs lit from their windows.
    pub full_detail: u32,
    /// Jobs lit from their table alone, fallbacks included.
    pub analytic: u32,
    /// Microseconds that the worker spent on the jobs.
    pub us: f64,
    /// The counters afterwards.
    #[serde(flatten)]
    pub telemetry: Telemetry,
}

impl Done {
    /// For each job: its id, visible (0 or 1), the floored distance, and its offset into `bands` or −1.
    pub fn jobs(&self) -> &[[i32; 4]] {
        self.results.as_chunks().0
    }

    /// Completes a batch that was gathered as a sink.
    pub(crate) fn finish(self, frame: u32, totals: cellcity_core::Done, us: f64) -> Self {
        Self {
            frame,
            full_detail: totals.full_detail,
            analytic: totals.analytic,
            us,
            telemetry: totals.telemetry,
            ..self
        }
    }
}

impl Sink for Done {
    #[inline]
    fn bands(&mut self, bands: &[u8]) {
        self.bands.extend_from_slice(bands);
    }

    #[inline]
    fn result(&mut self, result: JobResult) {
        self.results.extend(result.words());
        if result.outcome == Outcome::Missed {
            self.misses.push(result.id);
        }
    }
}

/// An invalid command, which changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message} ({code})")]
#[non_exhaustive]
pub struct Rejected {
    /// The name of a [`Code`]. Another implementation may have codes of its own.
    pub code: String,
    /// Names the field and the value.
    pub message: String,
}

impl Rejected {
    /// A rejection with one of our codes.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code: code.name().into(), message: message.into() }
    }

    /// Whether it has this code.
    pub fn is(&self, code: Code) -> bool {
        self.code == code.name()
    }
}
