//! Every call in every state of a small cache.
//!
//! States that differ only in their keys, slot numbers, values or counters count as one.

use super::audit::{Audited, Call, Options, Way};
use super::model::{Entry, Kind, Life, Model};
use super::std::collections::HashSet;
use super::std::vec::Vec;
use super::std::{println, vec};
use crate::cache::{Evictor, NarrowSlot, Owned};
use crate::link::Link;
use crate::{Fifo, FixedCache, Lru, Mode, Sieve};

type Small<P, const BYTES: usize, const ENTRIES: usize> =
    Audited<Owned<u32, BYTES, ENTRIES, u8>, P, NarrowSlot>;

const MODES: [Mode; 3] =
    [Mode::Exact, Mode::Bounded { slack: 0, max_move: 1 }, Mode::Bounded { slack: 1, max_move: 2 }];

/// Lengths and capacities, with at most one pin or lock on an entry.
fn placement_calls(model: &Model, bytes: usize) -> Vec<Call> {
    let new = new_key(model);
    let mut calls = vec![Call::Clear];
    for len in 0..=bytes {
        let stores = [Way::Insert, Way::Fill { fails: true }].map(|way| Call::Store(new, len, way));
        calls.extend(stores.into_iter().chain([Call::SetCapacity(len)]));
    }
    for entry @ &Entry { key, .. } in &model.entries {
        if entry.is_in_use() {
            calls.extend([Call::Unpin(key), Call::Unlock(key)]);
        } else if model.entries.iter().all(|other| other.key != key || other.locks == 0) {
            calls.extend([Call::Pin(key), Call::Lock(key)]);
        }
        calls.extend([Call::Get(key), Call::Remove(key)]);
        for len in 0..=bytes {
            calls.extend([Call::Store(key, len, Way::Insert), Call::Resize(key, len)]);
        }
    }
    calls
}

/// Every step of an entry's life, with values of one or two bytes.
fn life_calls(model: &Model, _: usize) -> Vec<Call> {
    let mut calls =
        vec![Call::Clear, Call::Retain(1, true), Call::Pop, Call::EndScope, Call::Flush(1)];
    let ways = [Way::Insert, Way::InsertDirty, Way::Reserve, Way::Decode { len: 1 }];
    let fills = [true, false].map(|fails| Way::Fill { fails });
    for key in model.entries.iter().map(|entry| entry.key).chain([new_key(model)]) {
        calls.extend(ways.map(|way| Call::Store(key, 1, way)));
        calls.extend(fills.map(|way| Call::Store(key, 2, way)));
        calls.extend([Call::Remove(key), Call::Invalidate(key), Call::Unlock(key)]);
    }
    for entry @ &Entry { key, slot, .. } in &model.entries {
        if entry.is_reserved() {
            calls.extend([Call::Commit(slot, 1), Call::Abort(slot)]);
        } else if entry.is_fixed() {
            calls.push(Call::UnlockAt(slot));
        }
        if entry.is_visible() {
            calls.extend([Call::Hold(key), Call::MarkDirty(key), Call::MarkClean(key)]);
            calls.push(if entry.pins == 0 { Call::Pin(key) } else { Call::Unpin(key) });
            calls.extend((entry.locks == 0).then_some(Call::Lock(key)));
            calls.extend((entry.life == Life::Dirty).then_some(Call::SetDeadline(key, 0)));
        }
    }
    calls
}

fn new_key(model: &Model) -> u32 {
    (0..).find(|&key| model.entries.iter().all(|entry| entry.key != key)).unwrap()
}

/// The blocks by address, each with its place in the order, and where the gap and the hand are.
fn identity<P: Evictor, const BYTES: usize, const ENTRIES: usize>(
    state: &Small<P, BYTES, ENTRIES>,
) -> Vec<u8> {
    let (model, layout) = (&state.model, &state.cache.books.layout);
    let blocks = || layout.list.iter(state.cache.table().slots).map(|(slot, _)| slot);
    let entry_in = |slot| &model.entries[model.in_slot(slot).unwrap()];
    let digits = blocks().flat_map(|slot| {
        let entry = entry_in(slot);
        let older = model.entries[..model.in_slot(slot).unwrap()].iter();
        let place = older.filter(|older| older.is_visible() && entry.is_visible()).count();
        let namesake = blocks().position(|other| entry_in(other).key == entry.key).unwrap();
        let flags = [
            layout.gap == Link::to(slot),
            model.hand == Some(entry.key) && entry.is_visible(),
            entry.visited && entry.is_visible(),
            entry.is_held,
            entry.deadline.is_some_and(|deadline| deadline <= model.now) && entry.is_visible(),
        ];
        let flags = flags.into_iter().fold(0, |bits, flag| 2 * bits + usize::from(flag));
        let holds = (entry.pins + 2 * entry.locks) as usize;
        [place, namesake, entry.offset, entry.value.len(), entry.life as usize, holds, flags]
    });
    digits.chain([model.capacity]).map(|digit| digit as u8).collect()
}

/// Returns the number of states.
fn search<P: Evictor + Clone, const BYTES: usize, const ENTRIES: usize>(
    kind: Kind,
    mode: Mode,
    calls: fn(&Model, usize) -> Vec<Call>,
) -> usize {
    let cache = FixedCache::<u32, BYTES, ENTRIES, Options<P, NarrowSlot>>::default();
    let mut start = Audited::new(cache, kind, 1);
    start.run(Call::SetMode(mode));
    let (mut seen, mut transitions) = (HashSet::from([identity(&start)]), 0);
    let mut unexplored = vec![start];
    while let Some(state) = unexplored.pop() {
        for call in calls(&state.model, BYTES) {
            let mut next = state.clone();
            next.run(call);
            transitions += 1;
            if seen.insert(identity(&next)) {
                unexplored.push(next);
            }
        }
    }
    let states = seen.len();
    println!(
        "{kind:?}, {BYTES} bytes, {ENTRIES} entries, {mode:?}: {states} states, {transitions} transitions"
    );
    states
}

#[test]
fn every_state_of_two_entries_agrees_with_the_model() {
    for mode in MODES {
        assert!(search::<Lru, 4, 2>(Kind::Lru, mode, placement_calls) > 1_000);
        assert!(search::<Sieve, 2, 2>(Kind::Sieve, mode, placement_calls) > 1_000);
    }
    assert!(search::<Lru, 3, 2>(Kind::Lru, Mode::Exact, life_calls) > 1_000);
    assert!(search::<Fifo, 3, 2>(Kind::Fifo, Mode::Exact, placement_calls) > 1_000);
}

#[test]
#[ignore = "takes a minute"]
fn every_state_of_three_entries_agrees_with_the_model() {
    for &mode in &MODES[..2] {
        assert!(search::<Lru, 3, 3>(Kind::Lru, mode, placement_calls) > 10_000);
    }
    assert!(search::<Sieve, 1, 3>(Kind::Sieve, Mode::Exact, placement_calls) > 10_000);
    assert!(search::<Fifo, 2, 3>(Kind::Fifo, Mode::Exact, life_calls) > 5_000);
}
