//! A log in memory.

use std::cmp::Reverse;

use serde::Serialize;

use super::keys::{KeyInfo, KeyType};
use super::sweep::Sweep;

/// A cache's calls, in order.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub(super) label: String,
    pub(super) is_synthetic: bool,
    pub(in crate::size) steps: Vec<Step>,
    /// Keys are numbered from 0, as they first appear.
    pub(in crate::size) keys: Vec<KeyInfo>,
    pub(in crate::size) key_type: KeyType,
    pub(in crate::size) sweeps: Vec<Sweep>,
    /// Whether it has more than requests and restarts.
    pub(in crate::size) is_recorded: bool,
    /// Whether any entry was given a deadline.
    pub(in crate::size) has_deadlines: bool,
    /// The most pins or locks that one key has at once.
    pub(in crate::size) deepest_hold: u32,
    pub(super) requests: u64,
    pub(super) size_changes: u64,
    pub(super) notes: Vec<String>,
}

/// One call, in a form that any size of cache can play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub op: Op,
    /// Whether the firmware made it only because its last look-up of the key missed.
    pub is_after_miss: bool,
    /// The key's number or, for a sweep, that sweep's.
    pub key: u32,
    /// The value's final length.
    pub len: u32,
    /// The room that is asked for.
    pub max_len: u32,
}

/// Most are named after the cache's methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    GetOrInsert,
    GetOrInsertFails,
    GetOrFill,
    GetOrFillFails,
    /// A look-up that missed. What the firmware did about it follows.
    Get,
    /// A look-up that hit. Where it misses, the value is loaded as it last was: by these two.
    GetElseInsert,
    GetElseLoad,
    Insert,
    InsertDirty,
    Reserve,
    /// A reservation that was refused. Where it is not, it is committed at once.
    Load,
    Commit,
    Abort,
    Resize,
    Remove,
    Invalidate,
    Sweep,
    Clear,
    Pop,
    Pin,
    Unpin,
    Lock,
    Unlock,
    Hold,
    EndScope,
    MarkDirty,
    MarkClean,
    /// The clock moved to the step's time.
    Time,
    /// A value that has no deadline gets one. The step's time is how long it then has to live.
    SetDeadline,
    /// Likewise, whether or not it has one.
    MoveDeadline,
    /// The firmware began again, with an empty cache.
    Restart,
}

impl Step {
    pub fn new(op: Op, key: u32, len: u32) -> Self {
        Self { op, is_after_miss: false, key, len, max_len: len }
    }

    /// A time takes the place of both lengths, so that steps stay small.
    pub fn timed(op: Op, key: u32, time: u64) -> Self {
        Self { max_len: (time >> 32) as u32, ..Self::new(op, key, time as u32) }
    }

    pub fn time(self) -> u64 {
        u64::from(self.max_len) << 32 | u64::from(self.len)
    }
}

impl Op {
    /// Whether it counts as a hit or a miss.
    pub fn is_request(self) -> bool {
        use Op::*;
        matches!(
            self,
            GetOrInsert
                | GetOrInsertFails
                | GetOrFill
                | GetOrFillFails
                | Get
                | GetElseInsert
                | GetElseLoad
        )
    }

    /// Whether it may make room for a value of the step's lengths.
    pub fn may_admit(self) -> bool {
        use Op::*;
        self.is_request() && self != Get
            || matches!(self, Insert | InsertDirty | Reserve | Load | Commit | Resize)
    }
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

    /// The number of look-ups, which is at least 1.
    pub fn request_count(&self) -> u64 {
        self.requests
    }

    /// The number of distinct keys.
    pub fn key_count(&self) -> u64 {
        self.keys.len() as u64
    }

    /// The requests whose size is not that of the last one for their key.
    pub fn size_changes(&self) -> u64 {
        self.size_changes
    }

    /// What was skipped or taken for granted in reading it, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The keys whose values take more than `bytes`, longest first.
    pub(in crate::size) fn oversized(
        &self,
        bytes: u32,
        room: impl Fn(&KeyInfo, u32) -> u64,
    ) -> Vec<Oversized> {
        let mut requests = vec![0; self.keys.len()];
        for step in self.steps.iter().filter(|step| step.op.may_admit()) {
            let key = step.key as usize;
            requests[key] += u64::from(room(&self.keys[key], step.max_len) > bytes.into());
        }
        let keys = self.keys.iter().zip(requests).filter(|&(_, requests)| requests > 0);
        let mut keys: Vec<Oversized> = (keys.map(|(key, requests)| Oversized {
            key: String::from_utf8_lossy(&key.name).into(),
            size: key.longest,
            requests,
        }))
        .collect();
        keys.sort_by_key(|key| Reverse(key.size));
        keys
    }
}
