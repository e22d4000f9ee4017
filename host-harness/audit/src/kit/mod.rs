//! A test kit for any worker: a reference model, strategies that aim at the contract's edges, and
//! the comparison behind `cellcity verify`.
//!
//! Implement [`Driver`](crate::Driver) for the worker, then:
//!
//! ```
//! use cellcity_audit::kit::{Checked, Comparison, Scenarios};
//! use cellcity_audit::{Driver, Native};
//! use proptest::prelude::*;
//!
//! let worker = || Native::new(16 * 1024);
//! proptest!(ProptestConfig::with_cases(8), |(commands in Scenarios::new(worker().limits()))| {
//!     Checked::new(worker(), Comparison::Contract).run(&commands)?;
//! });
//! ```

mod checked;
mod difference;
mod generate;
mod model;
mod program;
mod rules;
mod shrink;
mod tally;
mod verify;

pub use checked::{Cause, Checked, Comparison, Failure};
pub use generate::Scenarios;
pub use model::Model;
pub use program::Program;
pub use shrink::Shrinking;
pub use tally::{Largest, Tally};
pub use verify::{Counterexample, Verdict, Verification};
