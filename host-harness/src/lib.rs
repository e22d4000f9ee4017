#![doc = include_str!("../README.md")]

#[cfg(feature = "device")]
pub use cellcity_audit::device;
pub use cellcity_audit::{
    Audited, Check, Driver, Error, Limits, Mismatch, Native, Painted, Refusals, Transcribed, city,
    kit, protocol, replay, session,
};
#[cfg(feature = "cities")]
pub use cellcity_city::import;
#[cfg(feature = "lab")]
pub use cellcity_city::lab;
#[cfg(feature = "plan")]
pub use cellcity_city::plan;
#[cfg(feature = "record")]
pub use cellcity_city::record;
#[cfg(feature = "report")]
pub use cellcity_city::report;
#[cfg(any(feature = "plan", feature = "record"))]
pub use cellcity_city::sweep;
pub use cellcity_city::{fixture, invoice, trace};
/// The no_std worker, whose types appear in commands and replies.
pub use cellcity_core as worker;
#[cfg(any(
    feature = "cities",
    feature = "paths",
    feature = "plan",
    feature = "record",
    feature = "size"
))]
pub use cellcity_files::Error as FileError;
pub use cellcity_sizing::cache_kit;
#[cfg(feature = "size")]
pub use cellcity_sizing::size;
