//! Time for a request, beside the lru crate. Each contender writes a value once, and reads its first byte.

use std::path::Path;

use anyhow::Result;
use cellcity_arena::{Adaptive, Config, Sieve, config};
use cellcity_sizing::size::{Policy, Run};

use crate::log::{Contender, Request, count_misses, nanoseconds_a_request};
use crate::peers::{Budget, LruCrate, Peer};
use crate::{log, ours, tune};

const ROUNDS: usize = 25;

config! { struct LruOnce { zero_before_fill: false } }
config! { struct SieveOnce { policy: Sieve, zero_before_fill: false } }
config! { struct AdaptiveOnce { policy: Adaptive, zero_before_fill: false } }

pub fn compare(path: &Path) -> Result<()> {
    let (log, requests) = (ours::read(path)?, log::read(path)?);
    let tenfold = log::tenfold(&requests);
    println!("{}: ns a request, and in brackets over lru's", path.display());
    println!(
        "memory, lru, our LRU, our SIEVE, Adaptive, Adaptive with zeroing, Adaptive at ten times the size"
    );
    for ram in [16 << 10, 64 << 10, 256 << 10] {
        let [lru, sieve, adaptive] = [Policy::Lru, Policy::Sieve, Policy::Adaptive]
            .map(|policy| ours::sized(&log, policy, ram));
        let (lru, sieve, adaptive, peer) =
            (lru?, sieve?, adaptive?, tune::peer::<LruCrate>(&requests, ram).0);
        print_best(&ram.to_string(), || {
            [
                nanoseconds_a_request(LruCrate::new(peer), &requests),
                time::<LruOnce>(&lru, 1, &requests),
                time::<SieveOnce>(&sieve, 1, &requests),
                time::<AdaptiveOnce>(&adaptive, 1, &requests),
                time::<Adaptive>(&adaptive, 1, &requests),
                time::<AdaptiveOnce>(&adaptive, 10, &tenfold),
            ]
        });
    }
    let all = ours::sized(&log, Policy::Lru, 1 << 30)?;
    print_best("hits alone", || {
        [
            time_hits(LruCrate::new(Budget { bytes: usize::MAX, ..Budget::PLAIN }), &requests),
            ours::with_cache::<LruOnce, _>(&all, 1, |cache| time_hits(cache, &requests)),
            ours::with_cache::<SieveOnce, _>(&all, 1, |cache| time_hits(cache, &requests)),
            ours::with_cache::<AdaptiveOnce, _>(&all, 1, |cache| time_hits(cache, &requests)),
        ]
    });
    Ok(())
}

fn time<C: Config<Meta = ()>>(run: &Run, times: usize, requests: &[Request]) -> f64 {
    ours::with_cache::<C, _>(run, times, |cache| nanoseconds_a_request(cache, requests))
}

/// For a cache that holds the whole log.
fn time_hits(mut cache: impl Contender, requests: &[Request]) -> f64 {
    count_misses(&mut cache, requests);
    nanoseconds_a_request(cache, requests)
}

/// Contenders take turns, so they meet the same machine; noise only ever adds time.
fn print_best<const N: usize>(name: &str, round: impl Fn() -> [f64; N]) {
    let rounds = (0..ROUNDS).map(|_| round());
    let best = rounds
        .fold([f64::INFINITY; N], |best, times| std::array::from_fn(|at| best[at].min(times[at])));
    let cells = best.map(|time| format!("{time:.1} ({:.2})", time / best[0]));
    println!("{name}, {}", cells.join(", "));
}
