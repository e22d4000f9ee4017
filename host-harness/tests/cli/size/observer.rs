//! A log of `key,size` lines, written by an observer of the user's own.

use super::{number, size, skewed_log};
use crate::json;

#[test]
fn a_log_from_the_observer_gives_the_misses_of_the_cache_that_wrote_it() {
    let uart = String::from("key,size\n");

    use cellcity_arena::{FixedCache, Sieve, cache::Observer};

    struct Logger<W>(W);

    impl<W: core::fmt::Write> Observer<u32> for Logger<W> {
        fn on_request(&mut self, key: &u32, len: usize) {
            let _ = writeln!(self.0, "{key},{len}");
        }
    }

    let mut cache = FixedCache::<u32, 8192, 64, Sieve, _>::with_observer(Logger(uart));

    for (key, len) in skewed_log(1000) {
        let _ = cache.get_or_insert_with(key as u32, len as usize, |_| Ok::<(), ()>(()));
    }
    let flags = "--policy sieve --bytes 8192 --entries 64 --exact";
    let answer = json(&mut size(&*cache.observer().0, flags));
    let found = ["requests", "misses"].map(|field| number(&answer["runs"][0], field));
    assert_eq!(found, [1000, cache.stats().misses]);
}
