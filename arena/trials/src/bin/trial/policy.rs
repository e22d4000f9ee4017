//! A policy that is chosen at run time, since the AVR has room for only one more copy of the cache.

use cellcity_arena::order::{Member, Queue};
use cellcity_arena::{Lru, Policy, Sieve};

pub enum ChosenPolicy {
    Lru,
    Fifo,
    Sieve(Sieve),
}

impl ChosenPolicy {
    pub const SIEVE: Self = Self::Sieve(Sieve::NEW);
}

impl Policy for ChosenPolicy {
    const NEW: Self = Self::Lru;

    fn on_hit(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
        match self {
            Self::Lru => Lru.on_hit(queue, slot),
            Self::Fifo => {}
            Self::Sieve(sieve) => sieve.on_hit(queue, slot),
        }
    }

    fn on_remove(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
        if let Self::Sieve(sieve) = self {
            sieve.on_remove(queue, slot);
        }
    }

    fn victim(&mut self, queue: &mut Queue<'_, impl Member>) -> Option<u16> {
        if let Self::Sieve(sieve) = self { sieve.victim(queue) } else { None }
    }
}
