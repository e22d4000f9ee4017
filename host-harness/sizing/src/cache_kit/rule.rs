//! What a cache may promise.

use std::fmt::{self, Display};

/// A promise that the kit checks, unless the cache [opts out](super::Kit::without).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rule {
    /// It is never over budget, by its own count or by what is resident.
    Budget,
    /// The reported bytes equal the sum of what is resident.
    Accounting,
    /// A hit returns what was last stored, and exactly the resident keys hit.
    LastStored,
    /// Pinned entries survive.
    Pins,
    /// A refusal changes nothing, so the key also keeps its old value.
    Refusal,
    /// There are no more victims than needed: eviction stops as soon as the value fits.
    Victims,
    /// Victims go in the declared [`Order`].
    Order,
    /// A value that fits beside the pinned entries is never refused.
    Admission,
    /// A fill is lent zeroes, and one that fails leaves no entry.
    Fill,
    /// A reserved value is never served, and an aborted one leaves nothing.
    Reservations,
    /// A locked entry that is removed is absent at once, and is freed by its unlock.
    Locks,
    /// A dirty entry is neither evicted nor removed.
    Dirty,
    /// An expired entry misses.
    Deadlines,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[
        Self::Budget,
        Self::Accounting,
        Self::LastStored,
        Self::Pins,
        Self::Refusal,
        Self::Victims,
        Self::Order,
        Self::Admission,
        Self::Fill,
        Self::Reservations,
        Self::Locks,
        Self::Dirty,
        Self::Deadlines,
    ];
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Budget => "never over budget",
            Self::Accounting => "the reported bytes equal the sum of what is resident",
            Self::LastStored => "a hit returns what was last stored",
            Self::Pins => "pinned entries survive",
            Self::Refusal => "a refusal changes nothing",
            Self::Victims => "no more victims than needed",
            Self::Order => "victims go in the declared order",
            Self::Admission => "a value that can fit is admitted",
            Self::Fill => "a fill is lent zeroes, and one that fails leaves no entry",
            Self::Reservations => {
                "a reserved value is never served, and an aborted one leaves nothing"
            }
            Self::Locks => {
                "a locked entry that is removed is absent at once, and is freed by its unlock"
            }
            Self::Dirty => "a dirty entry is neither evicted nor removed",
            Self::Deadlines => "an expired entry misses",
        })
    }
}

/// A policy, for [`Rule::Order`].
///
/// Caches differ on where FIFO and SIEVE put a replaced entry, and on what SIEVE's hand does to a pinned
/// one. So the order is followed only up to such a call, and many sequences have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The entry that was read or stored least recently goes.
    Lru,
    /// The entry that came in first goes.
    Fifo,
    /// A hit marks its entry. A hand goes round from old to new, clearing marks, and takes the first
    /// entry that has none.
    Sieve,
}
