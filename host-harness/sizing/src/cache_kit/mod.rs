//! A test kit for any cache that keeps values under a budget of bytes.
//!
//! Implement [`Subject`] for it. [`Kit`] then plays seeded sequences of calls whose sizes aim at the
//! free bytes, checks each [`Rule`] after every call, and shrinks a failure to a few calls.
//!
//! ```
//! use std::collections::VecDeque;
//!
//! use cellcity_sizing::cache_kit::{Kit, Order, Rule, Subject};
//!
//! struct Queue {
//!     entries: VecDeque<(u32, Vec<u8>)>,
//!     budget: usize,
//! }
//!
//! impl Subject for Queue {
//!     fn insert(&mut self, key: u32, value: &[u8]) -> bool {
//!         self.remove(key);
//!         self.entries.push_back((key, value.to_vec()));
//!         while self.reported_bytes() > self.budget {
//!             self.entries.pop_front();
//!         }
//!         !self.entries.is_empty()
//!     }
//!     fn get(&mut self, key: u32) -> Option<Vec<u8>> {
//!         self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1.clone())
//!     }
//!     fn remove(&mut self, key: u32) {
//!         self.entries.retain(|entry| entry.0 != key);
//!     }
//!     fn reported_bytes(&self) -> usize {
//!         self.entries.iter().map(|entry| entry.1.len()).sum()
//!     }
//!     fn resident(&self) -> Vec<(u32, usize)> {
//!         self.entries.iter().map(|(key, value)| (*key, value.len())).collect()
//!     }
//! }
//!
//! let kit = Kit::new(|budget| Queue { entries: VecDeque::new(), budget }).order(Order::Fifo);
//!
//! // A value that can never fit empties this cache on its way through.
//! let failure = kit.run().unwrap_err();
//! assert_eq!((failure.rule, failure.calls.len()), (Some(Rule::Refusal), 2));
//!
//! kit.without(Rule::Refusal).assert();
//! ```

mod heap;
mod judge;
mod kit;
mod model;
mod outcome;
mod rule;
mod sequence;
mod states;
mod subject;

pub use heap::{CountingAllocator, Heap};
pub use kit::Kit;
pub use outcome::{Call, Failure, Reach, Report};
pub use rule::{Order, Rule};
pub use subject::Subject;
