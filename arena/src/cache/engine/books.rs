//! All that a cache keeps beside its arrays.

use super::blocks::Layout;
use super::index::Index;
use crate::cache::config::{DeadlineOf, GhostOf};
use crate::cache::mode::Limits;
use crate::cache::{Config, Evictor, Mode, Roster, Stats, Timing};
use crate::link::Link;
use crate::list::List;
use crate::order::{ByUse, Policy};

/// A new one is all zeroes.
pub(crate) struct Books<C: Config> {
    pub layout: Layout,
    pub entries: Entries<C>,
}

pub(crate) struct Entries<C: Config> {
    /// The entries that their keys lead to.
    pub len: u16,
    pub index: Index,
    pub queue: List<ByUse>,
    pub policy: C::Policy,
    pub clock: C::Clock,
    /// No clean entry expires before this.
    pub earliest: DeadlineOf<C>,
    /// All but the peak, which is the layout's.
    pub stats: Stats,
    pub is_in_scope: bool,
    changed_limits: Limits,
}

impl<C: Config> Books<C> {
    pub const fn new(policy: C::Policy) -> Self {
        let entries = Entries {
            len: 0,
            index: Index::NEW,
            queue: List::new(),
            policy,
            clock: C::Clock::START,
            earliest: bytemuck::zeroed(),
            stats: Stats::ZERO,
            is_in_scope: false,
            changed_limits: Limits::ZERO,
        };
        Self { layout: Layout::NEW, entries }
    }
}

impl<P: Policy> Books<P> {
    pub fn with_policy<Q: Policy>(self, policy: Q) -> Books<Q> {
        let Entries { len, index, queue, stats, changed_limits, .. } = self.entries;
        let entries =
            Entries { len, index, queue, stats, changed_limits, ..Books::new(policy).entries };
        Books { layout: self.layout, entries }
    }
}

impl<C: Config<Policy: Clone, Clock: Clone>> Clone for Books<C> {
    fn clone(&self) -> Self {
        let Entries { queue, policy, clock, .. } = &self.entries;
        let (queue, policy, clock) = (queue.clone(), policy.clone(), clock.clone());
        Self {
            layout: self.layout.clone(),
            entries: Entries { queue, policy, clock, ..self.entries },
        }
    }
}

impl<C: Config> Entries<C> {
    const DECLARED: Limits = Limits::new(C::MODE);

    #[inline]
    pub fn limits(&self) -> Limits {
        self.changed_limits.xor(Self::DECLARED)
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.changed_limits = Limits::new(mode).xor(Self::DECLARED);
    }

    /// The policy, and what it is shown.
    #[inline]
    pub fn consult<'a>(
        &'a mut self,
        slots: &'a mut [C::Slot],
        ghosts: &'a mut [GhostOf<C>],
        passed: &'a mut Link,
    ) -> (&'a mut C::Policy, Roster<'a, C::Slot, GhostOf<C>>) {
        let (entries, is_queued) = (self.len, self.policy.keeps_queue());
        let roster = Roster { list: &mut self.queue, slots, ghosts, passed, entries, is_queued };
        (&mut self.policy, roster)
    }
}
