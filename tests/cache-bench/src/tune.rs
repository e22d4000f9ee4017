//! Each peer's fewest misses within the same real memory.

use std::mem::MaybeUninit;

use crate::heap;
use crate::log::{Missed, Request, count_misses};
use crate::peers::{Budget, Peer, RlsfLru};

/// Tunes one setting at a time, twice over, and bisects for the budget at each.
pub fn peer<C: Peer>(log: &[Request], ram: usize) -> (Budget, Missed) {
    let mut best = within::<C>(log, ram, Budget::PLAIN);
    let mut try_each = |settings: &[fn(Budget) -> Budget]| {
        let tried = settings.iter().map(|change| within::<C>(log, ram, change(best.0)));
        best = tried
            .collect::<Vec<_>>()
            .into_iter()
            .fold(best, |best, new| if new.1 < best.1 { new } else { best });
    };
    macro_rules! each {
        ($field:ident: $($value:literal),*) => { &[$(|budget| Budget { $field: $value, ..budget }),*] };
    }
    try_each(each!(per_entry: 32, 64, 96, 128));
    if C::HAS_ALLOCATIONS {
        try_each(each!(largest: 0.05, 0.2));
        try_each(each!(ghosts: 0.0, 0.1, 0.25, 1.0));
        try_each(each!(hot: 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.99));
        try_each(each!(ghosts: 0.0, 0.1, 0.25, 0.5));
        try_each(each!(per_entry: 0, 32, 64, 96, 128));
    }
    best
}

/// The largest budget of this kind whose peak heap fits.
fn within<C: Peer>(log: &[Request], ram: usize, kind: Budget) -> (Budget, Missed) {
    let mut best = (kind, Missed { requests: u64::MAX, bytes: u64::MAX });
    let (mut fits, mut too_much) = (0, 2 * ram);
    while too_much - fits > ram / 256 {
        let budget = Budget { bytes: fits.midpoint(too_much), ..kind };
        let (missed, heap) = heap::with_peak(|| count_misses(&mut C::new(budget), log));
        if heap + size_of::<C>() > ram {
            too_much = budget.bytes;
        } else {
            fits = budget.bytes;
            best = std::cmp::min_by_key(best, (budget, missed), |&(_, missed)| missed);
        }
    }
    best
}

pub fn rlsf(log: &[Request], ram: usize) -> Missed {
    let run = |entries| {
        let pool_bytes = ram - RlsfLru::FIXED_BYTES - entries * RlsfLru::ENTRY_BYTES;
        let mut pool = vec![MaybeUninit::uninit(); pool_bytes];
        count_misses(&mut RlsfLru::new(&mut pool, entries), log)
    };
    let counts = std::iter::successors(Some(8), |&entries| Some(entries + 1 + entries / 12));
    counts
        .take_while(|&entries| entries <= ram / 64)
        .map(run)
        .min()
        .expect("there are entry counts")
}
