//! A log of requests, and reading one.

mod builder;
mod keys;
mod lines;
mod options;
mod oracle;
mod printed;
mod read;
mod recording;
mod requests;
mod sheet;
mod sweep;
mod synthetic;

pub use self::builder::{MAX_KEY_TEXT_BYTES, MAX_REQUESTS};
pub use self::keys::{KeyInfo, KeyType};
pub use self::options::{Format, ReadOptions, unit_bytes};
pub use self::recording::Spelled;
pub use self::requests::{Log, Op, Oversized, Step};
