//! Telling a board that has reset from one that has hung or lost a frame.
//!
//! A reset looks like silence, a corrupt frame or a frame out of order, by when it strikes. So
//! after any of those the host greets the board again, and asks what it remembers.

use std::time::Duration;

use cellcity_core::link::{Request, Response};

use super::connection::{Connection, Served};
use super::failure::Failure;

/// A silent board has already had the whole timeout in which to start again.
const WAIT_AFTER_SILENCE: Duration = Duration::from_secs(2);

/// [`Failure::Reset`] if a reset explains `failure`, and otherwise `failure`.
pub(super) fn diagnose(mut link: Connection, failure: Failure) -> Failure {
    match failure {
        Failure::Hung(_) => link.timeout = link.timeout.min(WAIT_AFTER_SILENCE),
        Failure::Received(_) | Failure::Sent(_) => {}
        _ => return failure,
    }
    if link.served == Served::Nothing || link.greet().is_err() {
        return failure;
    }
    let has_reset = if link.served == Served::Init {
        matches!(link.ask(&Request::Inspect), Err(Failure::Reset))
    } else {
        matches!(link.ask(&Request::Cost), Ok(Response::Cost(None)))
    };
    if has_reset { Failure::Reset } else { failure }
}
