//! A lower bound on the misses of any cache: PFOO-L (Berger, Beckmann and Harchol-Balter, 2018).
//!
//! A hit needs its value kept since the last request for it, which costs its size times that many
//! requests. A cache has its capacity times all the requests to spend. Buying the cheapest hits first
//! gives at least as many as any policy gets, even one that knows the future.

use super::Log;
use super::log::Op;

#[derive(Clone, Debug)]
pub struct Bound {
    /// Cheapest first.
    hits: Vec<Hit>,
    requests: u64,
    steps: u64,
    /// The requests for a key that has had no value since the start, or the last restart.
    pub first_requests: u64,
}

#[derive(Clone, Copy, Debug)]
struct Hit {
    len: u32,
    /// The steps since the last one that could have stored this value.
    distance: u32,
}

impl Hit {
    fn cost(self) -> u64 {
        u64::from(self.len) * u64::from(self.distance)
    }
}

impl Bound {
    pub fn new(log: &Log) -> Self {
        let mut last_seen: Vec<Option<(u32, u32)>> = vec![None; log.keys.len()];
        let (mut hits, mut first_requests, mut restarted) = (Vec::new(), 0, 0);
        let mut requests = 0;
        for (now, step) in (0u32..).zip(&log.steps) {
            if step.op == Op::Restart {
                restarted = now;
            }
            if step.op.is_request() && !step.is_after_miss {
                requests += 1;
                match last_seen[step.key as usize].filter(|&(then, _)| then >= restarted) {
                    None => first_requests += 1,
                    // A changed size is a miss, unless the firmware can also resize.
                    Some((_, len)) if len != step.len && !log.is_recorded => {}
                    Some((then, len)) => hits.push(Hit { len, distance: now - then }),
                }
            }
            if step.op.may_admit() && step.op != Op::Reserve {
                last_seen[step.key as usize] = Some((now, step.len));
            }
        }
        hits.sort_unstable_by_key(|hit| hit.cost());
        Self { hits, requests, steps: log.steps.len() as u64, first_requests }
    }

    /// What misses in a cache of any size.
    pub fn unavoidable(&self) -> u64 {
        self.requests - self.hits.len() as u64
    }

    /// No cache with at most `bytes` of values misses less.
    pub fn misses(&self, bytes: u32) -> u64 {
        let mut left = u64::from(bytes) * self.steps;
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
    fn a_changed_size_is_no_hit_even_if_it_changes_back() {
        let bound = Bound::new(&Log::of([(0, 1), (0, 2), (0, 2), (0, 1)]));
        assert_eq!([bound.misses(100), bound.unavoidable(), bound.first_requests], [3, 3, 1]);
    }
}
