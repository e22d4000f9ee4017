//! What a cache takes in memory, in Rust and in C.

use std::alloc::Layout;

use cellcity_arena::cache::{Evictor, Slot, Width, aligned_cache_bytes};
use cellcity_arena::{Adaptive, Lru, NarrowSlot, Sieve};

use super::declared::{Declared, SetClock};
use super::log::{KeyInfo, KeyType};
use super::{Log, Policy, Question};

/// `CELLCITY_CACHE_STATE_BYTES` and its kin, as a fixed part and a part for each entry. These are for
/// 64-bit pointers, and so enough for any. The C library's tests compare them with its header.
const C_STATE: [u64; 2] = [384, 32];
const C_NAMED_STATE: [u64; 2] = [336, 26];
const C_ADAPTIVE: [u64; 2] = [450, 4];
const C_DEADLINES: [u64; 2] = [0, 8];
/// The most pins or locks that a narrow slot counts.
const NARROW_HOLDS: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    C,
}

/// All that decides a cache's size, but for its bytes and entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub language: Language,
    pub policy: Policy,
    pub key: KeyType,
    pub align: u32,
    pub may_be_narrow: bool,
    pub has_deadlines: bool,
}

impl Shape {
    /// Without a log, the keys are the smallest that the question allows.
    pub fn new(policy: Policy, question: &Question, log: Option<&Log>) -> Self {
        let logged = log.map_or(KeyType::Unsigned(1), |log| log.key_type);
        Self {
            language: Language::Rust,
            policy,
            key: question.key_bytes.map_or(logged, KeyType::of_size),
            align: question.align,
            may_be_narrow: log.is_none_or(|log| log.deepest_hold <= NARROW_HOLDS),
            has_deadlines: log.is_some_and(|log| log.has_deadlines),
        }
    }

    pub fn is_narrow(self, bytes: u32, entries: u16) -> bool {
        self.may_be_narrow
            && self.language == Language::Rust
            && bytes as usize <= NarrowSlot::MAX_BYTES
            && usize::from(entries) <= NarrowSlot::MAX_ENTRIES
    }

    /// The `size_of` of a `FixedCache`, or the size of C's two arrays.
    pub fn ram_bytes(self, bytes: u32, entries: u16) -> u32 {
        let ram = match self.language {
            Language::Rust => {
                let is_narrow = self.is_narrow(bytes, entries);
                let size_of = match self.policy {
                    Policy::Lru | Policy::Fifo => self.size_of::<Lru>(is_narrow),
                    Policy::Sieve => self.size_of::<Sieve>(is_narrow),
                    Policy::Adaptive | Policy::AdaptiveBytes => self.size_of::<Adaptive>(is_narrow),
                };
                size_of(self.key.layout(), bytes as usize, entries.into(), self.align as usize)
                    as u64
            }
            Language::C => {
                let state = if self.key.is_text() { C_NAMED_STATE } else { C_STATE };
                let parts = [
                    Some(state),
                    self.policy.is_adaptive().then_some(C_ADAPTIVE),
                    self.has_deadlines.then_some(C_DEADLINES),
                ];
                let parts = parts
                    .into_iter()
                    .flatten()
                    .map(|[fixed, each]| fixed + each * u64::from(entries));
                parts.sum::<u64>() + u64::from(bytes) + u64::from(self.align - 1)
            }
        };
        ram.try_into().unwrap_or(u32::MAX)
    }

    fn size_of<P: Evictor>(self, is_narrow: bool) -> fn(Layout, usize, usize, usize) -> usize {
        match (is_narrow, self.has_deadlines) {
            (true, true) => aligned_cache_bytes::<Declared<P, NarrowSlot, SetClock>>,
            (true, false) => aligned_cache_bytes::<Declared<P, NarrowSlot, ()>>,
            (false, true) => aligned_cache_bytes::<Declared<P, Slot, SetClock>>,
            (false, false) => aligned_cache_bytes::<Declared<P, Slot, ()>>,
        }
    }

    /// The bytes of the buffer that a key takes before its value.
    pub fn head(self, key: &KeyInfo) -> u32 {
        if self.key.is_text() { key.text_len.next_multiple_of(self.align) } else { 0 }
    }

    /// The bytes of the buffer that an entry takes.
    pub fn room(self, key: &KeyInfo, len: u32) -> u64 {
        u64::from(self.head(key)) + u64::from(len).next_multiple_of(self.align.into())
    }
}
