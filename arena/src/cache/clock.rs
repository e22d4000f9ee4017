//! The caller's clock, for entries that expire.

use bytemuck::{Pod, Zeroable};

/// Tells the time, in any unit. Name one in [`config!`](crate::config) to give entries
/// [deadlines](super::CacheInner::set_deadline), which cost 8 bytes a slot.
pub trait Clock {
    /// The clock of a new cache. Keep it all zeroes, so that a static cache takes no flash.
    const NEW: Self;

    /// The time, which must never run backwards or wrap.
    fn now(&self) -> u64;
}

/// A [`Clock`], or `()` for a cache whose entries never expire.
pub trait Timing {
    /// What each entry keeps: a [`Deadline`], or nothing.
    type Deadline: Due;
    #[doc(hidden)]
    const START: Self;

    #[doc(hidden)]
    fn time(&self) -> u64;
}

impl Timing for () {
    type Deadline = ();
    const START: Self = ();

    #[inline]
    fn time(&self) -> u64 {
        0
    }
}

impl<T: Clock> Timing for T {
    type Deadline = Deadline;
    const START: Self = T::NEW;

    #[inline]
    fn time(&self) -> u64 {
        self.now()
    }
}

/// When an entry expires. All zeroes, the default, means never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Deadline {
    inverted: u64,
}

pub trait Due: Pod + Default {
    fn at(time: u64) -> Self;
    /// `None` for never.
    fn due(self) -> Option<u64>;

    #[inline]
    fn earlier(self, other: Self) -> Self {
        if other.due().unwrap_or(u64::MAX) < self.due().unwrap_or(u64::MAX) { other } else { self }
    }

    /// Reads the clock only if there is a deadline.
    #[inline]
    fn has_passed(self, now: impl FnOnce() -> u64) -> bool {
        self.due().is_some_and(|due| now() >= due)
    }
}

impl Due for () {
    #[inline]
    fn at(_: u64) {}

    #[inline]
    fn due(self) -> Option<u64> {
        None
    }
}

impl Due for Deadline {
    #[inline]
    fn at(time: u64) -> Self {
        Self { inverted: !time }
    }

    #[inline]
    fn due(self) -> Option<u64> {
        (self.inverted != 0).then_some(!self.inverted)
    }
}
