//! A cache of byte slices under a hard limit.
//!
//! [`FixedCache`] owns its memory and [`Cache`] borrows it. Their methods are those of [`CacheInner`],
//! and [`config!`](crate::config) names their options.
//!
//! # An entry's life
//!
//! ```text
//!  reserve             commit            mark_dirty
//! ─────────▶ filling ─────────▶ clean ──────────────▶ dirty
//!               │                 │   ◀──────────────
//!         abort │   evict, remove │       flush
//!               ▼                 ▼
//!             gone ◀───────────  hidden, while a lock or a scope holds its bytes
//!                  last release
//! ```
//!
//! Only clean and dirty entries can be found by their key. Only a clean entry with no pin, lock or
//! hold can be evicted.

mod adaptive;
mod api;
mod check;
mod clock;
mod config;
mod construct;
mod cost;
mod engine;
mod error;
mod evictor;
mod hash;
mod inner;
mod key;
mod mode;
mod observer;
mod recorder;
mod slot;
mod stats;
mod storage;
#[cfg(test)]
mod tests;

pub use adaptive::{Adaptive, AdaptiveBytes, Ghost};
pub use api::{Access, Filled, Held, Reservation, Scope, Ticket};
pub use clock::{Clock, Deadline, Timing};
pub use config::Config;
#[doc(hidden)]
pub use config::defaults;
pub use construct::{Cache, FixedCache};
pub use cost::{aligned_cache_bytes, buffer_bytes, fixed_cache_bytes};
pub use error::{AdmitError, EntryError, EntryId, FillError, SetupError};
pub use evictor::{Evictor, Roster};
#[doc(hidden)]
pub use hash::word_with_hash;
pub use inner::CacheInner;
pub use key::Key;
pub use mode::Mode;
pub use observer::{Call, Cause, Observer};
#[cfg(feature = "defmt")]
pub use recorder::Defmt;
pub use recorder::Recorder;
pub use slot::{MAX_ENTRIES, NarrowSlot, Slot, Width};
pub use stats::Stats;
pub use storage::{Borrowed, Owned, Parts, Storage};
