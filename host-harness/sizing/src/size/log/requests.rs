//! A log in memory.

use std::cmp::Reverse;

use serde::Serialize;

/// Requests for values, in order.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub(super) label: String,
    pub(super) is_synthetic: bool,
    pub(in crate::size) requests: Vec<Request>,
    /// Each key as the file spells it, by its number.
    pub(super) names: Vec<Box<[u8]>>,
    /// The longest value of each key.
    pub(in crate::size) longest: Vec<u32>,
    pub(super) size_changes: u64,
}

/// Keys are numbered from 0, as they first appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub key: u32,
    pub len: u32,
}

/// A key with a value that is larger than a cache.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Oversized {
    /// As the log spells it.
    pub key: String,
    /// Its longest value.
    pub size: u32,
    /// The requests for it that were too large.
    pub requests: u64,
}

impl Log {
    /// The file's name, or words that call it synthetic.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether it was generated.
    pub fn is_synthetic(&self) -> bool {
        self.is_synthetic
    }

    /// The number of requests, which is at least 1.
    pub fn request_count(&self) -> u64 {
        self.requests.len() as u64
    }

    /// The number of distinct keys, and so of first requests, which miss in any cache.
    pub fn key_count(&self) -> u64 {
        self.names.len() as u64
    }

    /// The requests whose size is not that of the last one for their key.
    pub fn size_changes(&self) -> u64 {
        self.size_changes
    }

    /// The keys that are ever longer than `bytes`, longest first.
    pub fn oversized(&self, bytes: u32) -> Vec<Oversized> {
        let mut requests = vec![0; self.names.len()];
        for request in self.requests.iter().filter(|request| request.len > bytes) {
            requests[request.key as usize] += 1;
        }
        let mut keys: Vec<usize> = (0..requests.len()).filter(|&key| requests[key] > 0).collect();
        keys.sort_by_key(|&key| Reverse(self.longest[key]));
        let oversized = |key: usize| Oversized {
            key: String::from_utf8_lossy(&self.names[key]).into(),
            size: self.longest[key],
            requests: requests[key],
        };
        keys.into_iter().map(oversized).collect()
    }
}
