//! What every page that this crate writes is made of.

pub mod plot;
pub mod shell;
