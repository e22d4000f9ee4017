//! What a cache can be asked to keep and do.

use core::ffi::c_void;

use cellcity_arena::cache::Clock;
use cellcity_arena::config;

use super::policy::ChosenPolicy;

/// A cache's options. All zeroes give an exact LRU cache.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct CacheOptions {
    /// A `CellcityPolicy`.
    pub policy: u32,
    /// A power of two that each value is aligned to, and takes a multiple of. 0 means 1.
    pub align: usize,
    /// Keeps a `CellcityMeta` beside each value. Add `CELLCITY_META_BYTES` to the state.
    pub keep_meta: bool,
    /// Lends bytes out to be filled without zeroing them. That is faster, and shows earlier entries.
    pub skip_zeroing: bool,
    /// Lets entries expire, by this clock, which must never run backwards or wrap. Add
    /// `CELLCITY_DEADLINE_BYTES` to the state.
    pub now: Option<extern "C" fn(context: *mut c_void) -> u64>,
    /// What `now` is given.
    pub context: *mut c_void,
}

/// Your own 16 bytes beside a value, such as a glyph's metrics. Copy a struct in and out with `memcpy`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Meta {
    pub words: [u32; 4],
}

pub(super) struct CallerClock {
    pub now: Option<extern "C" fn(context: *mut c_void) -> u64>,
    pub context: *mut c_void,
}

impl Clock for CallerClock {
    const NEW: Self = Self { now: None, context: core::ptr::null_mut() };

    fn now(&self) -> u64 {
        self.now.map_or(0, |now| now(self.context))
    }
}

config! {
    /// Whether to zero is chosen at run time, so this crate does it.
    pub(super) struct Chosen {
        policy: ChosenPolicy,
        meta: [u32; 4],
        clock: CallerClock,
        zero_before_fill: false,
    }
}
