//! Request logs, and playing one through a cache.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use cellcity_files::Source;

#[derive(Clone, Copy)]
pub struct Request {
    pub key: u32,
    pub len: u32,
}

/// A cache that fills what it misses.
pub trait Contender {
    /// Reads the value, and tells whether it had to be filled first.
    fn misses(&mut self, request: Request) -> bool;
}

/// Reads `key,size` rows whose keys are numbers.
pub fn read(path: &Path) -> Result<Vec<Request>> {
    let row = |row: csv::Result<(u32, u32)>| Ok(row.map(|(key, len)| Request { key, len })?);
    csv::Reader::from_reader(Source::open(path, u64::MAX)?.bytes()).deserialize().map(row).collect()
}

/// Ten readers who share no key, taking turns: a log for a cache with ten times the entries.
pub fn tenfold(log: &[Request]) -> Vec<Request> {
    let for_each_reader = |&Request { key, len }: &Request| {
        (0..10).map(move |reader| Request { key: key.wrapping_add(reader << 28), len })
    };
    log.iter().flat_map(for_each_reader).collect()
}

/// Fewer requests are better, and then fewer bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Missed {
    pub requests: u64,
    pub bytes: u64,
}

pub fn count_misses(cache: &mut impl Contender, log: &[Request]) -> Missed {
    let missed = log.iter().filter(|&&request| cache.misses(request));
    missed.fold(Missed::default(), |sum, request| Missed {
        requests: sum.requests + 1,
        bytes: sum.bytes + u64::from(request.len),
    })
}

pub fn nanoseconds_a_request(mut cache: impl Contender, log: &[Request]) -> f64 {
    let started = Instant::now();
    black_box(count_misses(&mut cache, log));
    started.elapsed().as_nanos() as f64 / log.len() as f64
}

/// Stands for decoding: every byte is written once.
pub fn fill(key: u32, bytes: &mut [u8]) {
    bytes.fill(key as u8);
}

/// Stands for using a value.
pub fn read_value(bytes: &[u8]) {
    black_box(bytes.first().copied());
}
