//! Cities and camera paths in; memory plans, records, reports and the browser lab out.
//!
//! The `cellcity` crate exports the names that are meant for users. The rest serves its command,
//! and may change in any release.

#[cfg(feature = "import")]
mod crs;
pub mod fixture;
#[cfg(feature = "import")]
pub mod import;
pub mod invoice;
#[cfg(feature = "lab")]
pub mod lab;
#[cfg(feature = "plan")]
pub mod plan;
#[cfg(feature = "plan")]
pub mod record;
#[cfg(feature = "plan")]
pub mod report;
#[cfg(feature = "plan")]
pub mod sweep;
pub mod trace;

#[cfg(any(feature = "import", feature = "plan"))]
use cellcity_audit::random;
#[cfg(feature = "plan")]
use cellcity_audit::{Audited, Limits, Native, Refusals, json_diff, replay};
use cellcity_audit::{Driver, Error, city, protocol};
#[cfg(any(feature = "import", feature = "plan"))]
use cellcity_files as input;
#[cfg(feature = "plan")]
use cellcity_files::page;
