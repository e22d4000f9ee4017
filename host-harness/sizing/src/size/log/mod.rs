//! A log of requests, and reading one.

mod builder;
mod options;
mod oracle;
mod read;
mod requests;
mod sheet;
mod synthetic;

pub use self::builder::{MAX_KEY_TEXT_BYTES, MAX_REQUESTS};
pub use self::options::{Format, ReadOptions};
pub use self::requests::{Log, Oversized, Request};
