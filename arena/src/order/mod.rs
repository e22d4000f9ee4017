//! Which entry goes next, and the loop that evicts until a request is granted.
//!
//! The [cache](crate::cache) uses the same policies. Use this layer directly, over an
//! [`Arena`](crate::Arena), when entries already have slot numbers and need no keys.

mod evict;
mod policy;
mod queue;

pub use evict::{Evict, evict_until_granted};
pub use policy::{Fifo, Lru, Policy, Sieve};
pub use queue::{Member, Queue};

pub(crate) use self::queue::ByUse;
use crate::Damage;
use crate::link::Link;
pub use crate::list::Links;
use crate::list::List;

/// The entries among an array of slots, queued by a [`Policy`].
///
/// The links lie in the slots, so each call takes the same array. A new order is all zeroes.
#[derive(Clone, Debug)]
pub struct Order<P> {
    list: List<ByUse>,
    policy: P,
}

impl<P: Policy> Order<P> {
    /// An empty order, for slots whose links are all new.
    pub const fn new(policy: P) -> Self {
        Self { list: List::new(), policy }
    }

    /// Makes an entry of `slot`, which must exist and be none yet.
    #[inline]
    pub fn insert<M: Member>(&mut self, slots: &mut [M], slot: u16) {
        self.list.insert_after(slots, self.list.last(), Link::to(slot));
        self.consult(slots, |policy, queue| {
            queue.set_mark(slot, 0);
            policy.on_insert(queue, slot);
        });
    }

    /// Tells the policy that the entry in `slot` was used.
    #[inline]
    pub fn touch<M: Member>(&mut self, slots: &mut [M], slot: u16) {
        self.consult(slots, |policy, queue| policy.on_hit(queue, slot));
    }

    /// Takes out `slot`, which must be an entry.
    #[inline]
    pub fn remove<M: Member>(&mut self, slots: &mut [M], slot: u16) {
        self.consult(slots, |policy, queue| policy.on_remove(queue, slot));
        self.list.remove(slots, Link::to(slot));
    }

    /// The entry to evict next. Whatever the policy says, this is `None` only if all are pinned.
    #[inline]
    pub fn victim<M: Member>(&mut self, slots: &mut [M]) -> Option<u16> {
        self.consult(slots, |policy, queue| {
            let chosen = policy.victim(queue).filter(|&slot| queue.is_evictable(slot));
            chosen.or_else(|| queue.oldest_evictable())
        })
    }

    /// The entries and their slot numbers, oldest first.
    pub fn iter<'a, M: Member>(
        &self,
        slots: &'a [M],
    ) -> impl Iterator<Item = (u16, &'a M)> + use<'a, M, P> {
        self.list.iter(slots)
    }

    /// Follows every link, and returns the number of entries.
    ///
    /// # Errors
    /// [`Damage::Order`] if the links disagree.
    pub fn check<M: Member>(&self, slots: &[M]) -> Result<usize, Damage> {
        self.list.checked_len(slots).ok_or(Damage::Order)
    }

    #[inline]
    fn consult<M: Member, T>(
        &mut self,
        slots: &mut [M],
        ask: impl FnOnce(&mut P, &mut Queue<'_, M>) -> T,
    ) -> T {
        let mut passed = Link::NONE;
        ask(&mut self.policy, &mut Queue::new(&mut self.list, slots, &mut passed))
    }
}
