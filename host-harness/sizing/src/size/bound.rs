//! A lower bound on the misses of any cache: PFOO-L (Berger, Beckmann and Harchol-Balter, 2018).
//!
//! A hit needs its value kept since the last request for it, which costs its size times that many
//! requests. A cache has its capacity times all the requests to spend. Buying the cheapest hits first
//! gives at least as many as any policy gets, even one that knows the future.

use std::collections::HashMap;

use super::Log;

#[derive(Clone, Debug)]
pub struct Bound {
    /// Cheapest first.
    hits: Vec<Hit>,
    requests: u64,
}

#[derive(Clone, Copy, Debug)]
struct Hit {
    len: u32,
    /// The requests since the last one with this key and size.
    distance: u32,
}

impl Hit {
    fn cost(self) -> u64 {
        u64::from(self.len) * u64::from(self.distance)
    }
}

impl Bound {
    pub fn new(log: &Log) -> Self {
        let (mut last_seen, mut hits) = (HashMap::new(), Vec::new());
        for (now, request) in (0u32..).zip(&log.requests) {
            if let Some(then) = last_seen.insert((request.key, request.len), now) {
                hits.push(Hit { len: request.len, distance: now - then });
            }
        }
        hits.sort_unstable_by_key(|hit| hit.cost());
        Self { hits, requests: log.request_count() }
    }

    /// No cache with at most `bytes` of values misses less.
    pub fn misses(&self, bytes: u32) -> u64 {
        let mut left = u64::from(bytes) * self.requests;
        let buys = |hit: &&Hit| left.checked_sub(hit.cost()).map(|rest| left = rest).is_some();
        let hits = self.hits.iter().filter(|hit| hit.len <= bytes).take_while(buys).count();
        self.requests - hits as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheapest_hits_that_fit_are_bought() {
        // Four keys of 10 bytes, twice round: each hit costs 40 of the 8 × bytes.
        let bound = Bound::new(&Log::of((0..8).map(|at| (at % 4, 10))));
        assert_eq!(
            [9, 10, 14, 15, 19, 20, 1000].map(|bytes| bound.misses(bytes)),
            [8, 6, 6, 5, 5, 4, 4]
        );
    }

    #[test]
    fn a_new_size_is_a_new_value() {
        assert_eq!(Bound::new(&Log::of([(0, 1), (0, 2), (0, 2), (0, 3)])).misses(100), 3);
    }
}
