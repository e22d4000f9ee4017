//! What a cache takes in memory, in Rust and in C.

use cellcity_arena::cache::{Width, aligned_cache_bytes};
use cellcity_arena::{Adaptive, Fifo, Lru, NarrowSlot, Sieve, config};

use super::log::{KeyInfo, KeyType};
use super::{Log, Policy, Question};

/// `CELLCITY_CACHE_STATE_BYTES` and its kin, as a fixed part and a part for each entry. These are for
/// 64-bit pointers, and so enough for any. The C library's tests compare them with its header.
const C_STATE: [u64; 2] = [384, 32];
const C_NAMED_STATE: [u64; 2] = [312, 26];
const C_ADAPTIVE: [u64; 2] = [450, 4];
/// The most pins or locks that a narrow slot counts.
const NARROW_HOLDS: u32 = 15;

config! { struct NarrowLru { slot: NarrowSlot } }
config! { struct NarrowSieve { slot: NarrowSlot, policy: Sieve } }
config! { struct NarrowAdaptive { slot: NarrowSlot, policy: Adaptive } }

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
                let size_of = match (self.policy, self.is_narrow(bytes, entries)) {
                    (Policy::Lru | Policy::Fifo, true) => aligned_cache_bytes::<NarrowLru>,
                    (Policy::Sieve, true) => aligned_cache_bytes::<NarrowSieve>,
                    (_, true) => aligned_cache_bytes::<NarrowAdaptive>,
                    (Policy::Lru, _) => aligned_cache_bytes::<Lru>,
                    (Policy::Fifo, _) => aligned_cache_bytes::<Fifo>,
                    (Policy::Sieve, _) => aligned_cache_bytes::<Sieve>,
                    _ => aligned_cache_bytes::<Adaptive>,
                };
                size_of(self.key.layout(), bytes as usize, entries.into(), self.align as usize)
                    as u64
            }
            Language::C => {
                let state = if self.key.is_text() { C_NAMED_STATE } else { C_STATE };
                let parts = [Some(state), self.policy.is_adaptive().then_some(C_ADAPTIVE)];
                let parts = parts
                    .into_iter()
                    .flatten()
                    .map(|[fixed, each]| fixed + each * u64::from(entries));
                parts.sum::<u64>() + u64::from(bytes) + u64::from(self.align - 1)
            }
        };
        ram.try_into().unwrap_or(u32::MAX)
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
