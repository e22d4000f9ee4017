use serde::Serialize;

use crate::replay::Summary;

/// The most that each worker may count over the whole path. `None` allows any number, and the
/// default allows none of anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Limits {
    /// Evictions, those of the first loading included.
    pub evict: Option<u64>,
    /// Jobs that wanted detail which can never fit.
    pub fallbacks: Option<u64>,
    /// Jobs that were visible and in range, but got no bands.
    pub no_update: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { evict: Some(0), fallbacks: Some(0), no_update: Some(0) }
    }
}

/// One of the counters that [`Limits`] bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Counter {
    /// See [`Limits::evict`].
    Evict,
    /// See [`Limits::fallbacks`].
    Fallbacks,
    /// See [`Limits::no_update`].
    NoUpdate,
}

impl Counter {
    pub(crate) const ALL: [Self; 3] = [Self::Evict, Self::Fallbacks, Self::NoUpdate];

    pub(crate) fn of(self, run: &Summary) -> u64 {
        match self {
            Self::Evict => run.telemetry.evict,
            Self::Fallbacks => run.telemetry.fallbacks,
            Self::NoUpdate => run.no_update,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Evict => "eviction",
            Self::Fallbacks => "fallback",
            Self::NoUpdate => "no-update",
        }
    }
}

impl Limits {
    pub(crate) fn on(self, counter: Counter) -> Option<u64> {
        match counter {
            Counter::Evict => self.evict,
            Counter::Fallbacks => self.fallbacks,
            Counter::NoUpdate => self.no_update,
        }
    }

    pub(super) fn broken_by(self, run: &Summary) -> Vec<Counter> {
        let is_broken =
            |&counter: &Counter| self.on(counter).is_some_and(|most| counter.of(run) > most);
        Counter::ALL.into_iter().filter(is_broken).collect()
    }

    pub(super) fn are_met_by(self, run: &Summary) -> bool {
        self.broken_by(run).is_empty()
    }
}
