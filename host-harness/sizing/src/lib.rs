//! Tools for any cache of byte values, on the host. They need nothing of CELL CITY's worker.
//!
//! `size` finds the `cellcity-arena` cache to declare for a log of requests. [`cache_kit`] checks
//! that a cache of your own keeps its byte budget.

pub mod cache_kit;
mod random;
#[cfg(feature = "size")]
pub mod size;

#[cfg(feature = "size")]
use cellcity_files::{self as input, page};
