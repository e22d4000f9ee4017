//! One run: the log through the real cache, audited.

use std::convert::Infallible;

use cellcity_arena::cache::Slot;
use cellcity_arena::{Cache, Fifo, Lru, Mode, Sieve};

use super::ledger::{Ledger, Outcome, is_stamped, stamp};
use super::run::Split;
use super::{Error, Log, Policy, Question, Run};

/// Progress is told after this many requests.
const BATCH: usize = 1 << 14;

/// `on_played` is told of each number of requests that has been played.
pub fn play(
    log: &Log,
    question: &Question,
    policy: Policy,
    split: Split,
    on_played: &dyn Fn(u64),
) -> Result<Run, Error> {
    let blank = Run {
        policy,
        ram_bytes: policy.ram_bytes(question.key_bytes, split.bytes, split.entries),
        bytes: split.bytes,
        entries: split.entries,
        key_bytes: question.key_bytes,
        slack: split.slack,
        max_move: question.max_move,
        requests: log.request_count(),
        misses: 0,
        missed_bytes: 0,
        never_fit_requests: 0,
        evictions: 0,
        moved_bytes: 0,
        worst_move_bytes: 0,
        mean_len: 0.0,
        peak_entries: 0,
    };
    let run = match policy {
        Policy::Lru => count::<Lru>(log, blank, on_played),
        Policy::Fifo => count::<Fifo>(log, blank, on_played),
        Policy::Sieve => count::<Sieve>(log, blank, on_played),
    };
    run.map_err(|cause| Error::Audit(format!("{policy} with {split:?}: {cause}")))
}

/// Keys are played as their numbers: no miss depends on a key's size or hash.
fn count<P: cellcity_arena::Policy>(
    log: &Log,
    mut run: Run,
    on_played: &dyn Fn(u64),
) -> Result<Run, String> {
    let mut bytes = vec![0; run.bytes as usize];
    let mut slots = vec![Slot::EMPTY; run.entries.into()];
    let mut keys = vec![0; run.entries.into()];
    let ledger = Ledger::new(log.longest.len(), run.bytes);
    let mut cache =
        Cache::new(&mut bytes, &mut slots, &mut keys).with_policy(P::NEW).observed_by(ledger);
    if let Some(max_move) = run.max_move {
        cache.set_mode(Mode::Bounded { slack: run.slack as usize, max_move: max_move as usize });
    }

    let (mut number, mut byte_sum, mut entry_sum) = (0, 0, 0);
    for batch in log.requests.chunks(BATCH) {
        for &request in batch {
            number += 1;
            let mut outcome = Outcome::Hit;
            let value = cache.get_or_insert_with(request.key, request.len as usize, |value| {
                outcome = Outcome::Admitted;
                stamp(request.key, value);
                Ok::<(), Infallible>(())
            });
            match value {
                Ok(value) if is_stamped(request.key, value) => {}
                Ok(_) => return Err(format!("request {number}: its value has changed")),
                Err(_) => outcome = Outcome::Refused,
            }
            let (entries, used_bytes) = (cache.len(), cache.used_bytes());
            let entered = cache.observer_mut().enter(request, outcome, (entries, used_bytes));
            entered.map_err(|cause| format!("request {number}: {cause}"))?;

            if outcome != Outcome::Hit {
                run.misses += 1;
                run.missed_bytes += u64::from(request.len);
                run.never_fit_requests += u64::from(outcome == Outcome::Refused);
                run.peak_entries = run.peak_entries.max(entries as u16);
                byte_sum += used_bytes as u64;
                entry_sum += entries as u64;
            }
        }
        on_played(batch.len() as u64);
    }

    cache.check().map_err(|damage| damage.to_string())?;
    let stats = cache.stats();
    if (stats.misses, stats.hits) != (run.misses, run.requests - run.misses) {
        return Err(format!("{} misses were seen, but it counted {stats:?}", run.misses));
    }
    if run.max_move.is_some_and(|max_move| stats.worst_move_bytes > max_move) {
        return Err(format!("one call moved {} bytes", stats.worst_move_bytes));
    }
    Ok(Run {
        evictions: stats.evictions,
        moved_bytes: stats.moved_bytes,
        worst_move_bytes: stats.worst_move_bytes,
        mean_len: byte_sum as f64 / entry_sum.max(1) as f64,
        ..run
    })
}
