//! Our cache, as `cellcity size` declares it for a memory.

use std::convert::Infallible;
use std::fs::File;
use std::path::Path;

use anyhow::Result;
use cellcity_arena::{Cache, Config, Mode};
use cellcity_sizing::size::{Log, Policy, Question, ReadOptions, Run};

use crate::log::{Contender, Request, fill, read_value};

pub fn read(path: &Path) -> Result<Log> {
    Ok(Log::read(path, File::open(path)?, &ReadOptions::default())?)
}

pub fn sized(log: &Log, policy: Policy, ram: usize) -> Result<Run> {
    let mut question = Question::default();
    (question.policies, question.ram_bytes) = (vec![policy], Some(ram.try_into()?));
    Ok(question.answer(log, |_, _| {})?.best().clone())
}

/// Lends `work` an empty cache with `times` the run's bytes and entries.
pub fn with_cache<C: Config<Meta = ()>, T>(
    run: &Run,
    times: usize,
    work: impl FnOnce(Cache<'_, u32, C, ()>) -> T,
) -> T {
    let [bytes, entries, slack] =
        [run.bytes, run.entries.into(), run.slack].map(|one| times * one as usize);
    // Written, so that no page is first touched while the clock runs.
    let mut buffer = vec![1; Cache::<u32, C, ()>::buffer_bytes(bytes, entries, 1)];
    let mut cache = Cache::configured(&mut buffer, entries, 1).expect("the buffer was made to fit");
    cache.set_capacity(bytes).expect("the buffer was made to fit");
    cache
        .set_mode(Mode::Bounded { slack, max_move: run.max_move.expect("it is bounded") as usize });
    work(cache)
}

impl<C: Config> Contender for Cache<'_, u32, C, ()> {
    fn misses(&mut self, Request { key, len }: Request) -> bool {
        let mut is_miss = false;
        let value = self.get_or_insert_with(key, len as usize, |bytes| {
            is_miss = true;
            fill(key, bytes);
            Ok::<(), Infallible>(())
        });
        value.map(|value| read_value(value)).is_err() || is_miss
    }
}
