//! A policy that is chosen at run time, so that firmware holds one copy of the cache.

use cellcity_arena::cache::{Evictor, Ghost, Roster, Width};
use cellcity_arena::{Adaptive, AdaptiveBytes, Lru, Policy as _, Sieve};

use crate::block::Block;
use crate::status::Status;

/// Which entry a cache evicts next.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Policy {
    /// The one that was used least recently.
    Lru = 0,
    /// The one that came in first.
    Fifo = 1,
    /// SIEVE, whose hits are cheap. It suits popular keys that stay the same.
    Sieve = 2,
    /// It learns from the requests which entries will be wanted, and saves the most misses. Add
    /// `CELLCITY_ADAPTIVE_BYTES` to the state.
    Adaptive = 3,
    /// Likewise, for the fewest missed bytes.
    AdaptiveBytes = 4,
}

impl Policy {
    /// C may pass any number, which as a `Policy` would be undefined behaviour.
    pub(super) fn from_number(number: u32) -> Result<Self, Status> {
        let all = [Self::Lru, Self::Fifo, Self::Sieve, Self::Adaptive, Self::AdaptiveBytes];
        all.get(number as usize).copied().ok_or(Status::OutOfRange)
    }

    pub(super) fn is_adaptive(self) -> bool {
        matches!(self, Self::Adaptive | Self::AdaptiveBytes)
    }
}

/// What is learnt lies elsewhere in the state, so that only those who choose it pay for it.
pub(super) enum ChosenPolicy {
    Lru,
    Fifo,
    Sieve(Sieve),
    Adaptive(&'static mut Adaptive),
    AdaptiveBytes(&'static mut AdaptiveBytes),
}

impl ChosenPolicy {
    pub fn place(policy: Policy, state: &mut Block) -> Result<Self, Status> {
        Ok(match policy {
            Policy::Lru => Self::Lru,
            Policy::Fifo => Self::Fifo,
            Policy::Sieve => Self::Sieve(Sieve::default()),
            Policy::Adaptive => Self::Adaptive(state.zeroed()?),
            Policy::AdaptiveBytes => Self::AdaptiveBytes(state.zeroed()?),
        })
    }
}

/// Calls the chosen policy's method, or for FIFO gives the default.
macro_rules! delegate {
    ($chosen:ident, $roster:ident, $queued:ident($($short:ident),*), $learning:ident($($long:ident),*)) => {
        match $chosen {
            Self::Lru => Lru.$queued(&mut $roster.queue(), $($short),*),
            Self::Fifo => Default::default(),
            Self::Sieve(sieve) => sieve.$queued(&mut $roster.queue(), $($short),*),
            Self::Adaptive(policy) => policy.$learning($roster, $($long),*),
            Self::AdaptiveBytes(policy) => policy.$learning($roster, $($long),*),
        }
    };
}

impl Evictor for ChosenPolicy {
    const EMPTY: Self = Self::Lru;
    type Ghost = Ghost;

    fn keeps_queue(&self) -> bool {
        matches!(self, Self::Lru | Self::Fifo | Self::Sieve(_))
    }

    fn admit(&mut self, roster: &mut Roster<'_, impl Width, Ghost>, slot: u16, hash: u32) {
        delegate!(self, roster, on_insert(slot), admit(slot, hash))
    }

    fn touch(&mut self, roster: &mut Roster<'_, impl Width, Ghost>, slot: u16) {
        delegate!(self, roster, on_hit(slot), touch(slot))
    }

    fn release(&mut self, roster: &mut Roster<'_, impl Width, Ghost>, slot: u16, hash: u32) {
        delegate!(self, roster, on_remove(slot), release(slot, hash))
    }

    fn choose(&mut self, roster: &mut Roster<'_, impl Width, Ghost>) -> Option<u16> {
        delegate!(self, roster, victim(), choose())
    }
}
