//! Drives a CELL CITY worker wherever it runs, audits every byte, and compares it with a model.
//!
//! The `cellcity` crate exports the names that are meant for users. The rest serves its sister
//! crates, and may change in any release.

mod audit;
mod building;
mod child;
pub mod city;
#[cfg(feature = "device")]
pub mod device;
mod driver;
pub mod json_diff;
pub mod kit;
mod mismatch;
mod native;
mod paint;
pub mod protocol;
pub mod random;
pub mod replay;
pub mod session;
mod transcript;

pub use audit::Audited;
pub use driver::{Driver, Error, Limits, Refusals};
pub use mismatch::{Check, Mismatch};
pub use native::Native;
pub use paint::Painted;
pub use transcript::Transcribed;
