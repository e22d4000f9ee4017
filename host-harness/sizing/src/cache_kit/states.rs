//! The states beyond resident and pinned. Each is tried in turn on the cache that a sequence has left.

use super::judge::Broken;
use super::outcome::{Call, Report};
use super::rule::Rule;
use super::subject::Subject;

/// No sequence uses these keys.
const KEY: u32 = 100;
const OTHER_KEY: u32 = 101;
const VALUE: [u8; 2] = [0xC3, 0x5A];

/// `Ok(false)` if the cache lacks the state, or has no room to try it.
type Trial<S> = fn(&mut S, usize) -> Result<bool, &'static str>;

fn trials<S: Subject>() -> [(Rule, Trial<S>); 5] {
    [
        (Rule::Fill, fill),
        (Rule::Reservations, reservation),
        (Rule::Locks, lock),
        (Rule::Dirty, dirty),
        (Rule::Deadlines, deadline),
    ]
}

/// Whether an empty cache has the state that `rule` is about, or `None` if it is about none.
pub fn is_offered<S: Subject>(rule: Rule, new: impl FnOnce() -> S, budget: usize) -> Option<bool> {
    let (_, trial) = trials::<S>().into_iter().find(|trial| trial.0 == rule)?;
    Some(trial(&mut new(), budget) != Ok(false))
}

pub fn judge<S: Subject>(
    cache: &mut S,
    budget: usize,
    calls: &mut Vec<Call>,
    report: &mut Report,
) -> Result<(), Broken> {
    for (rule, trial) in trials() {
        if let Some(times) = report.held.get_mut(&rule) {
            calls.push(Call::Try(rule));
            *times += u64::from(trial(cache, budget).map_err(|seen| (rule, seen.into()))?);
            calls.pop();
            cache.remove(KEY);
        }
    }
    Ok(())
}

fn ensure(holds: bool, seen: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(seen) }
}

fn fill(cache: &mut impl Subject, _: usize) -> Result<bool, &'static str> {
    // This leaves bytes behind for the fill to find.
    cache.insert(KEY, &VALUE);
    cache.remove(KEY);
    if cache.get(KEY).is_some() {
        return Ok(false);
    }
    let mut lent = None;
    cache.fill(KEY, VALUE.len(), &mut |bytes| {
        lent = Some(bytes.to_vec());
        false
    });
    ensure(
        lent.iter().flatten().all(|&byte| byte == 0),
        "a fill was lent bytes that are not zeroes",
    )?;
    ensure(cache.get(KEY).is_none(), "a fill that failed left an entry")?;
    Ok(lent.is_some())
}

fn reservation<S: Subject>(cache: &mut S, _: usize) -> Result<bool, &'static str> {
    let mut is_served = None;
    cache.reserve_and_abort(KEY, VALUE.len(), &mut |cache: &mut S| {
        is_served = Some(cache.get(KEY).is_some())
    });
    ensure(is_served != Some(true), "a value was served before its commit")?;
    let resident: usize = cache.resident().iter().map(|&(_, len)| cache.charge(len)).sum();
    let is_gone = cache.get(KEY).is_none() && cache.reported_bytes() == resident;
    ensure(is_served.is_none() || is_gone, "an aborted reservation left an entry or bytes")?;
    Ok(is_served.is_some())
}

fn lock(cache: &mut impl Subject, _: usize) -> Result<bool, &'static str> {
    if !(cache.insert(KEY, &VALUE) && cache.set_locked(KEY, true)) {
        return Ok(false);
    }
    let locked_bytes = cache.reported_bytes();
    cache.remove(KEY);
    ensure(cache.get(KEY).is_none(), "a locked entry was served after its removal")?;
    ensure(cache.reported_bytes() == locked_bytes, "a locked value's bytes were freed")?;
    cache.set_locked(KEY, false);
    let is_freed = cache.reported_bytes() + cache.charge(VALUE.len()) == locked_bytes;
    ensure(is_freed && cache.get(KEY).is_none(), "the last unlock did not free a removed value")?;
    Ok(true)
}

fn dirty(cache: &mut impl Subject, budget: usize) -> Result<bool, &'static str> {
    if !(cache.insert(KEY, &VALUE) && cache.set_dirty(KEY, true)) {
        return Ok(false);
    }
    for len in [budget / 2, budget] {
        cache.insert(OTHER_KEY, &vec![0; len]);
        cache.remove(OTHER_KEY);
    }
    cache.remove(KEY);
    ensure(cache.get(KEY).is_some_and(|value| value == VALUE), "a dirty entry was lost")?;
    Ok(cache.set_dirty(KEY, false))
}

fn deadline(cache: &mut impl Subject, _: usize) -> Result<bool, &'static str> {
    if !(cache.insert(KEY, &VALUE) && cache.expire(KEY)) {
        return Ok(false);
    }
    ensure(cache.get(KEY).is_none(), "an entry was served after its deadline")?;
    Ok(true)
}
