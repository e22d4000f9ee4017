//! A lower bound on the misses of any cache: PFOO-L (Berger, Beckmann and Harchol-Balter, 2018).
//!
//! A hit needs its value kept since the last request for it, which costs its size times that many
//! requests. A cache has its capacity times all the requests to spend. Buying the cheapest hits first
//! gives at least as many as any policy gets, even one that knows the future.
//!
//! A changed size is a miss, and replaces the value. But a size that can never fit replaces nothing,
//! so a small cache may hit where a large one cannot.

use std::iter::successors;
use std::num::NonZeroU32;

use super::Log;
use super::log::{KeyInfo, Op};

#[derive(Clone, Debug)]
pub struct Bound {
    /// Cheapest first.
    hits: Vec<Hit>,
    /// Whether any hit is open only to a cache that refuses the sizes before it.
    favours_small_caches: bool,
    requests: u64,
    steps: u64,
    /// The requests for a key that has had no value since the start, or the last restart.
    pub first_requests: u64,
    /// What misses in a cache of any size.
    pub unavoidable: u64,
}

#[derive(Clone, Copy, Debug)]
struct Hit {
    len: u32,
    /// The steps since the last one that could have stored this value.
    distance: u32,
    /// The least room that another size of this key has asked for since. Only a smaller cache can hit.
    rival: Option<NonZeroU32>,
}

impl Hit {
    fn cost(self) -> u64 {
        u64::from(self.len) * u64::from(self.distance)
    }
}

/// A value that some cache may still hold.
#[derive(Clone, Copy)]
struct Stored {
    time: u32,
    len: u32,
}

impl Bound {
    /// `room` gives the bytes that a key's value of some length takes in a cache.
    pub fn new(log: &Log, room: impl Fn(&KeyInfo, u32) -> u64) -> Self {
        // Each key's values, shortest first. Whatever fits a value also fits a shorter one that replaces it.
        let mut stored: Vec<Vec<Stored>> = vec![Vec::new(); log.keys.len()];
        let (mut hits, mut requests, mut first_requests, mut restarted) = (Vec::new(), 0, 0, 0);
        for (now, step) in (0u32..).zip(&log.steps) {
            let is_request = step.op.is_request() && !step.is_after_miss;
            let stores = step.op.may_admit() && step.op != Op::Reserve;
            if step.op == Op::Restart {
                restarted = now;
            }
            if !is_request && !stores {
                continue;
            }
            let (key, values) = (&log.keys[step.key as usize], &mut stored[step.key as usize]);
            if values.last().is_some_and(|newest| newest.time < restarted) {
                values.clear();
            }
            requests += u64::from(is_request);
            first_requests += u64::from(is_request && values.is_empty());

            // A recorded firmware also looks up by key alone, so any length that the key has had may hit.
            let len = match values.first() {
                Some(shortest) if log.is_recorded && stores => step.len.min(shortest.len),
                Some(shortest) if log.is_recorded => shortest.len,
                _ => step.len,
            };
            let shorter = values.partition_point(|value| value.len < len);
            if let Some(old) = values.get(shorter).filter(|old| old.len == len || log.is_recorded)
                && is_request
            {
                let rival = values.get(shorter + 1).map(|rival| room(key, rival.len));
                let rival =
                    rival.and_then(|room| NonZeroU32::new(room.try_into().unwrap_or(u32::MAX)));
                hits.push(Hit { len, distance: now - old.time, rival });
            }
            if stores {
                values.truncate(shorter);
                values.push(Stored { time: now, len });
            }
        }
        hits.sort_unstable_by_key(|hit| hit.cost());
        let (steps, plain_hits) =
            (log.steps.len() as u64, hits.iter().filter(|hit| hit.rival.is_none()).count());
        let favours_small_caches = plain_hits < hits.len();
        let unavoidable = requests - plain_hits as u64;
        let bound =
            Self { hits, favours_small_caches, requests, steps, first_requests, unavoidable };
        Self { unavoidable: unavoidable.min(bound.misses(u32::MAX)), ..bound }
    }

    /// No cache with at most `bytes` of values misses less.
    pub fn misses(&self, bytes: u32) -> u64 {
        // Where smaller caches have hits of their own, those between two powers of two are tried together.
        let below = |&bytes: &u32| {
            power_of_two_in(bytes).checked_sub(1).filter(|_| self.favours_small_caches)
        };
        let hits = successors(Some(bytes), below).map(|bytes| self.most_hits(bytes));
        self.requests - hits.max().unwrap_or(0)
    }

    /// For any cache of at most `bytes`, down to the next power of two.
    fn most_hits(&self, bytes: u32) -> u64 {
        let (mut left, least_capacity) = (u64::from(bytes) * self.steps, power_of_two_in(bytes));
        let is_open = |hit: &&Hit| {
            hit.len <= bytes && hit.rival.is_none_or(|room| room.get() > least_capacity)
        };
        let buys = |hit: &&Hit| left.checked_sub(hit.cost()).map(|rest| left = rest).is_some();
        self.hits.iter().filter(is_open).take_while(buys).count() as u64
    }
}

/// The largest that is at most `bytes`, or 0.
fn power_of_two_in(bytes: u32) -> u32 {
    bytes.checked_ilog2().map_or(0, |bits| 1 << bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bound_of(requests: impl IntoIterator<Item = (u32, u32)>) -> Bound {
        Bound::new(&Log::of(requests), |_, len| len.into())
    }

    #[test]
    fn the_cheapest_hits_that_fit_are_bought() {
        // Four keys of 10 bytes, twice round: each hit costs 40 of the 8 × bytes.
        let bound = bound_of((0..8).map(|at| (at % 4, 10)));
        assert_eq!(
            [9, 10, 14, 15, 19, 20, 1000].map(|bytes| bound.misses(bytes)),
            [8, 6, 6, 5, 5, 4, 4]
        );
    }

    #[test]
    fn a_changed_size_is_no_hit_even_if_it_changes_back() {
        let bound = bound_of([(0, 1), (0, 2), (0, 2), (0, 1)]);
        assert_eq!([bound.misses(100), bound.unavoidable, bound.first_requests], [3, 3, 1]);
    }

    #[test]
    fn sizes_that_alternate_are_not_offered_to_a_better_policy() {
        let bound = bound_of((0..1000).map(|at| (at % 100, 10 + at / 100 % 2 * 10)));
        // Only a cache too small for the longer size can hit. Those of 16 to 31 bytes buy 15 hits of 10 × 200.
        assert_eq!([bound.unavoidable, bound.misses(1 << 20)], [985, 985]);
        assert!((0..100).map(|bytes| bound.misses(bytes)).rev().is_sorted());
    }

    #[test]
    fn a_size_that_never_fits_replaces_nothing() {
        let bound = bound_of([(0, 100), (0, 997), (0, 100)]);
        assert_eq!([99, 256, 4096].map(|bytes| bound.misses(bytes)), [3, 2, 2]);
    }
}
