//! Random calls, aimed at the free bytes, on caches from a few bytes to past 16 bits.

use core::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::audit::{Audited, Call, Options, Way};
use super::model::{Entry, Kind, Life, Model};
use super::std::collections::BTreeMap;
use super::std::vec::Vec;
use super::std::{println, vec};
use crate::cache::{Evictor, NarrowSlot, Slot, Width};
use crate::{Adaptive, Cache, Fifo, Lru, Mode, Sieve};

/// A length, worked out when its call is made.
#[derive(Clone, Copy, Debug)]
enum Len {
    /// So many 256ths of twice an entry's share of the capacity.
    Usual(u8),
    /// So many 256ths of the capacity.
    Share(u8),
    Free(isize),
    BesideKept(isize),
    Largest(isize),
    Capacity(isize),
}

/// One of the blocks that a function picks, or a key that has none.
#[derive(Clone, Copy, Debug)]
enum Pick {
    Among(fn(&Entry) -> bool, usize),
    New,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Plain(Call),
    OnKey(fn(u32) -> Call, Pick),
    OnSlot(fn(u16) -> Call, Pick),
    Store(Pick, Len, Way),
    /// With so many 200ths of the length that was lent.
    Decode(Pick, Len, u8),
    Commit(Pick, u8),
    Resize(Pick, Len),
    SetCapacity(Len),
    GrowBack,
    SetMode(Option<(Len, Len)>),
    /// Inserts this many times as many small values as there are slots.
    Flood(usize),
}

#[derive(Clone, Debug)]
struct Case {
    kind: Kind,
    bytes: usize,
    slots: usize,
    align: usize,
    is_narrow: bool,
    steps: Vec<Step>,
}

fn len() -> impl Strategy<Value = Len> + Clone {
    prop_oneof![
        12 => any::<u8>().prop_map(Len::Usual),
        1 => any::<u8>().prop_map(Len::Share),
        3 => (-1isize..=1).prop_map(Len::Free),
        1 => prop_oneof![
            (-1isize..=1).prop_map(Len::BesideKept),
            (-1isize..=1).prop_map(Len::Largest),
            (-1isize..=1).prop_map(Len::Capacity),
        ],
    ]
}

fn among(picks: fn(&Entry) -> bool) -> impl Strategy<Value = Pick> + Clone {
    (0..usize::from(u16::MAX)).prop_map(move |position| Pick::Among(picks, position))
}

fn on_key(
    calls: &[fn(u32) -> Call],
    pick: impl Strategy<Value = Pick>,
) -> impl Strategy<Value = Step> {
    (select(calls.to_vec()), pick).prop_map(|(call, pick)| Step::OnKey(call, pick))
}

fn step() -> impl Strategy<Value = Step> {
    let old =
        || prop_oneof![8 => among(|_| true), 3 => among(Entry::is_fixed), 1 => Just(Pick::New)];
    let new = || prop_oneof![2 => old(), 5 => Just(Pick::New)];
    let usual = || any::<u8>().prop_map(Len::Usual);
    let way = prop_oneof![
        8 => Just(Way::Insert),
        1 => Just(Way::InsertDirty),
        5 => any::<bool>().prop_map(|fails| Way::Fill { fails }),
        2 => Just(Way::Reserve),
    ];
    let rare = prop_oneof![
        select(&[Call::Clear, Call::Pop, Call::Pop]).prop_map(Step::Plain),
        any::<bool>().prop_map(|overrides| Step::Plain(Call::Retain(3, overrides))),
        (1usize..=2).prop_map(Step::Flood),
    ];
    let releases = prop_oneof![
        on_key(&[Call::Unpin], among(|entry| entry.pins > 0)),
        on_key(&[Call::Unlock], among(|entry| entry.locks > 0)),
        among(|entry| entry.is_fixed() && !entry.is_reserved())
            .prop_map(|pick| Step::OnSlot(Call::UnlockAt, pick)),
        among(Entry::is_reserved).prop_map(|pick| Step::OnSlot(Call::Abort, pick)),
        (0usize..4).prop_map(|successes| Step::Plain(Call::Flush(successes))),
        select(&[Call::EndScope, Call::Tick]).prop_map(Step::Plain),
    ];
    prop_oneof![
        60 => (new(), len(), way).prop_map(|(pick, len, way)| Step::Store(pick, len, way)),
        6 => (new(), len(), 0u8..=220).prop_map(|(pick, len, share)| Step::Decode(pick, len, share)),
        8 => (among(Entry::is_reserved), 0u8..=220).prop_map(|(pick, share)| Step::Commit(pick, share)),
        18 => on_key(&[Call::Get, Call::Write], old()),
        12 => (old(), len()).prop_map(|(pick, len)| Step::Resize(pick, len)),
        6 => on_key(&[Call::Remove, Call::Invalidate, Call::MarkClean, Call::Unlock, Call::Unpin], old()),
        16 => on_key(
            &[Call::Pin, Call::Lock, Call::Lock, Call::Hold, Call::MarkDirty, |key| Call::SetDeadline(key, 1)],
            old()
        ),
        20 => releases,
        3 => prop_oneof![len().prop_map(Step::SetCapacity), any::<u8>().prop_map(|share| Step::SetCapacity(Len::Share(share)))],
        4 => Just(Step::GrowBack),
        4 => prop::option::weighted(0.6, (usual(), len())).prop_map(Step::SetMode),
        3 => rare,
    ]
}

fn case() -> impl Strategy<Value = Case> {
    let sizes = prop_oneof![
        20 => (0usize..=40, 1usize..=6),
        20 => (40usize..=2000, 4usize..=40),
        3 => (70_000usize..=300_000, 2usize..=400),
    ];
    let kind = select(&[Kind::Lru, Kind::Fifo, Kind::Sieve, Kind::Adaptive]);
    let steps = prop::collection::vec(step(), 0..300);
    (kind, sizes, select(&[1, 1, 1, 4, 32]), any::<bool>(), steps).prop_map(
        |(kind, (bytes, slots), align, is_narrow, steps)| {
            let bytes = if is_narrow { bytes.min(NarrowSlot::MAX_BYTES) } else { bytes };
            Case { kind, bytes, slots, align, is_narrow, steps }
        },
    )
}

fn resolve(len: Len, model: &Model) -> usize {
    match len {
        Len::Usual(share) => usize::from(share) * (2 * model.capacity / model.slots + 2) / 256,
        Len::Share(share) => usize::from(share) * model.capacity / 256,
        Len::Free(off) => model.free().saturating_add_signed(off),
        Len::BesideKept(off) => {
            (model.capacity - model.bytes_of(Entry::is_kept)).saturating_add_signed(off)
        }
        Len::Largest(off) => model.largest_insert().saturating_add_signed(off),
        Len::Capacity(off) => model.capacity.saturating_add_signed(off),
    }
}

/// `None` for a step that needs a block, when there is none.
fn call_for(step: Step, model: &Model, new_key: u32, full_bytes: usize) -> Option<Call> {
    let block = |pick| {
        let Pick::Among(picks, position) = pick else { return None };
        let mut candidates = model.entries.iter().filter(move |entry| picks(entry));
        candidates.nth(position % candidates.clone().count().max(1))
    };
    let key = |pick| block(pick).map_or(new_key, |entry| entry.key);
    let part = |len: usize, share: u8| len * usize::from(share) / 200;
    Some(match step {
        Step::Plain(call) => call,
        Step::OnKey(call, pick) => call(key(pick)),
        Step::OnSlot(call, pick) => call(block(pick)?.slot),
        Step::Store(pick, len, way) => Call::Store(key(pick), resolve(len, model), way),
        Step::Decode(pick, len, share) => {
            let max_len = resolve(len, model);
            Call::Store(key(pick), max_len, Way::Decode { len: part(max_len, share) })
        }
        Step::Commit(pick, share) => {
            block(pick).map(|entry| Call::Commit(entry.slot, part(entry.value.len(), share)))?
        }
        Step::Resize(pick, len) => Call::Resize(key(pick), resolve(len, model)),
        Step::SetCapacity(len) => Call::SetCapacity(resolve(len, model).min(full_bytes)),
        Step::GrowBack => Call::SetCapacity(full_bytes),
        Step::SetMode(None) => Call::SetMode(Mode::Exact),
        Step::SetMode(Some((slack, max_move))) => Call::SetMode(Mode::Bounded {
            slack: resolve(slack, model),
            max_move: resolve(max_move, model),
        }),
        Step::Flood(_) => Call::Get(0),
    })
}

/// The largest value of each figure in any one case.
type Reach = BTreeMap<&'static str, u64>;

fn play<P: Evictor, W: Width>(case: &Case, reach: &mut Reach) {
    type Subject<'a, P, W> = Cache<'a, u32, Options<P, W>>;
    let mut buffer = vec![0; Subject::<P, W>::buffer_bytes(case.bytes, case.slots, case.align)];
    let cache = Subject::<P, W>::configured(&mut buffer, case.slots, case.align).unwrap();
    let mut audited = Audited::new(cache, case.kind, case.align);
    // The buffer's address decides how much padding is left over, and must not decide the case.
    audited.run(Call::SetCapacity(case.bytes));

    let mut raise = |name, value: u64| {
        let most = reach.entry(name).or_default();
        *most = value.max(*most);
    };
    let mut new_keys = (1u32..).map(|number| number << 12);
    for &step in &case.steps {
        if let Step::Flood(times) = step {
            for key in new_keys.by_ref().take(times * case.slots) {
                let len = resolve(Len::Usual((key >> 12).wrapping_mul(157) as u8), &audited.model);
                audited.run_briefly(Call::Store(key, len, Way::Insert));
            }
        }
        let Some(call) = call_for(step, &audited.model, new_keys.next().unwrap(), case.bytes)
        else {
            continue;
        };
        audited.run(call);
        let entries = || audited.model.entries.iter();
        let count =
            |counts: fn(&Entry) -> bool| entries().filter(|entry| counts(entry)).count() as u64;
        raise("entries", count(Entry::is_visible));
        raise("pinned entries", count(|entry| entry.pins > 0));
        raise("dirty entries", count(|entry| entry.life == Life::Dirty));
        raise("reservations", count(Entry::is_reserved));
        raise("hidden values", count(|entry| entry.life == Life::Hidden));
        raise("pooled values", count(|entry| entry.life == Life::Pooled));
        raise(
            "one value's bytes",
            entries().map(|entry| entry.value.len() as u64).max().unwrap_or(0),
        );
        let offset = entries().map(|entry| entry.offset as u64).max().unwrap_or(0);
        raise(if case.is_narrow { "offset in a narrow slot" } else { "offset" }, offset);
    }
    let (tally, stats) = (audited.tally, audited.cache.stats());
    raise("used bytes", tally.peak as u64);
    raise("evictions", tally.evictions);
    raise("bytes moved in one call", stats.worst_move_bytes.into());
    raise("evictions out of turn", tally.out_of_turn);
    raise("expiries", tally.expiries);
    raise("exact fits", tally.exact_fits);
    raise("one-byte misses", tally.one_byte_misses);
    raise("refusals for pins", tally.refused_for_pins);
    raise("refusals for slots", tally.refused_for_slots);
    raise("refusals for dirty entries", tally.refused_for_dirt);
    raise("refusals for max_move", tally.refused_for_max_move);
    raise("old values kept by a failed fill", tally.old_values_kept);
    raise("commits after a cancellation", tally.cancelled_commits);
    raise("moves of exactly max_move", tally.moves_at_the_bound);
}

fn player<W: Width>(kind: Kind) -> fn(&Case, &mut Reach) {
    match kind {
        Kind::Lru => play::<Lru, W>,
        Kind::Fifo => play::<Fifo, W>,
        Kind::Sieve => play::<Sieve, W>,
        Kind::Adaptive => play::<Adaptive, W>,
    }
}

fn run(mut runner: TestRunner) -> Reach {
    let reach = RefCell::default();
    let result = runner.run(&case(), |case| {
        let player = if case.is_narrow { player::<NarrowSlot> } else { player::<Slot> };
        player(case.kind)(&case, &mut reach.borrow_mut());
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure:?}"));
    reach.into_inner()
}

/// `PROPTEST_RNG_SEED` and `PROPTEST_CASES` ask for other cases, or more.
fn seeded(config: Config) -> TestRunner {
    let rng_seed =
        if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed };
    TestRunner::new(Config { rng_seed, failure_persistence: None, ..config })
}

#[test]
fn the_cache_agrees_with_the_model() {
    run(seeded(Config::default()));
}

#[test]
fn the_generator_reaches_past_narrow_integers_and_into_every_edge() {
    let reach =
        run(seeded(Config { cases: 400, rng_seed: RngSeed::Fixed(2), ..Config::default() }));
    println!("{reach:#?}");
    for (name, &reached) in &reach {
        let least = match *name {
            "used bytes" | "one value's bytes" | "bytes moved in one call" => 65_535,
            "offset" | "offset in a narrow slot" => 65_535,
            "pooled values" => 0,
            "entries" | "evictions" => 255,
            _ => 2,
        };
        assert!(reached > least, "{name}: only {reached}");
    }
}
