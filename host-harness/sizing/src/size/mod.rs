//! Sizing a cache from a log of its requests. Every run plays the log through the real
//! [`cellcity_arena::Cache`], and is audited.
//!
//! ```
//! use cellcity_sizing::size::{Log, Question};
//!
//! let log = Log::synthetic();
//! let mut question = Question::default();
//! question.ram_bytes = Some(16 * 1024);
//! question.entries = Some(80);
//!
//! let sizing = question.answer(&log, |_done, _total| {})?;
//! let best = sizing.best();
//! assert!(best.ram_bytes <= 16 * 1024 && best.misses >= sizing.lower_bound(best.bytes));
//! println!("{}", best.rust_declaration());
//! # Ok::<(), cellcity_sizing::size::Error>(())
//! ```

mod bound;
mod declaration;
mod declared;
mod ledger;
mod log;
mod page;
mod play;
mod question;
mod run;
mod search;
mod shape;
mod sizing;
mod units;
mod wording;

pub use log::{Format, Log, MAX_KEY_TEXT_BYTES, MAX_REQUESTS, Oversized, ReadOptions, unit_bytes};
pub use question::{Error, MAX_RAM_BYTES, Question};
pub use run::{Policy, Run};
pub use sizing::{Point, Sizing};
