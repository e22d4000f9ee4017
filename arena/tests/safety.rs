//! The natural uses of a cache in firmware, each of which could lose or leak a value.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use cellcity_arena::cache::{Cause, Observer, Reservation};
use cellcity_arena::order::{Member, Queue};
use cellcity_arena::{AdmitError, EntryError, FillError, FixedCache, Lru, Policy, config};

type Plain = FixedCache<u32, 4096, 16>;

fn leave_as_it_is(_: &mut [u8]) -> Result<(), ()> {
    Ok(())
}

#[derive(Default)]
struct Departures(Vec<(u32, Cause)>);

impl Observer<u32> for Departures {
    fn on_leave(&mut self, key: &u32, _: &[u8], cause: Cause) {
        self.0.push((*key, cause));
    }
}

#[test]
fn a_fill_sees_old_bytes_only_if_that_is_asked_for_by_name() {
    config! { struct Fast { zero_before_fill: false } }
    let (mut safe, mut fast) = (Plain::new(), FixedCache::<u32, 4096, 16, Fast>::new());
    safe.insert(1, b"secret").unwrap();
    fast.insert(1, b"secret").unwrap();
    assert_eq!((safe.clear(), fast.clear()), (0, 0));
    assert_eq!(safe.get_or_insert_with(2, 6, leave_as_it_is).unwrap(), [0; 6]);
    assert_eq!(fast.get_or_insert_with(2, 6, leave_as_it_is).unwrap(), b"secret");
}

#[test]
fn a_failed_refresh_keeps_the_old_value_or_is_heard() {
    let mut cache = FixedCache::<u32, 4096, 16, Lru, Departures>::default();
    cache.insert(1, &[1; 100]).unwrap();
    for len in [101, 3996] {
        assert_eq!(cache.get_or_insert_with(1, len, |_| Err(())), Err(FillError::Fill(())));
        assert_eq!(cache.peek(&1), Some(&[1; 100][..]));
    }
    assert_eq!(cache.observer().0, []);
    assert_eq!(cache.get_or_insert_with(1, 3997, |_| Err(())), Err(FillError::Fill(())));
    assert_eq!((cache.len(), &cache.observer().0[..]), (0, &[(1, Cause::Evicted)][..]));
}

#[test]
fn an_entry_that_was_resized_still_hits() {
    let mut cache = Plain::new();
    for _ in 0..100 {
        cache.get_or_insert_with(1, 1024, leave_as_it_is).unwrap();
        cache.resize(&1, 100).unwrap();
    }
    assert_eq!((cache.stats().misses, cache.stats().hits), (1, 99));

    cache.get_or_insert_with(2, 8, leave_as_it_is).unwrap();
    cache.resize(&2, 14).unwrap().fill(7);
    assert_eq!(cache.get_or_insert_with(2, 8, leave_as_it_is).unwrap(), [7; 14]);
}

#[test]
fn a_lock_keeps_the_bytes_and_not_the_key() {
    let mut cache = Plain::new();
    cache.insert(1, b"old").unwrap();
    let address = cache.lock(&1).unwrap().as_ptr();
    assert_eq!((cache.clear(), cache.get(&1)), (0, None));
    assert_ne!(cache.get_or_insert_with(2, 3, leave_as_it_is).unwrap().as_ptr(), address);
    cache.unlock(&1).unwrap();
    assert_eq!((cache.used_bytes(), cache.get(&1)), (3, None));
}

#[test]
fn two_buffers_that_take_turns_under_one_key_leave_nothing_behind() {
    let mut cache = FixedCache::<u32, 8, 2>::new();
    cache.insert(1, &[0; 4]).unwrap();
    let mut playing = cache.lock(&1).unwrap().as_ptr();
    for turn in 1..100 {
        cache.insert(1, &[turn; 4]).unwrap();
        let next = cache.lock(&1).unwrap().as_ptr();
        cache.unlock_at(&1, std::mem::replace(&mut playing, next)).unwrap();
        assert_eq!(cache.used_bytes(), 4);
    }
}

#[test]
fn a_value_of_unknown_length_takes_one_miss_and_can_be_returned() {
    fn tile(cache: &mut Plain, key: u32) -> &[u8] {
        cache.get_or_fill(key, 1000, |_| Ok::<_, ()>(10)).unwrap()
    }
    let mut cache = Plain::new();
    assert_eq!([tile(&mut cache, 1).len(), tile(&mut cache, 1).len()], [10, 10]);
    assert_eq!((cache.stats().misses, cache.stats().hits, cache.used_bytes()), (1, 1, 10));
}

#[test]
fn cancelled_loads_leave_nothing_and_are_never_served() {
    let cache = RefCell::new(FixedCache::<u32, 64, 4>::new());
    let loads = [0, 1, 2, 3].map(|key| Reservation::new(|| cache.borrow_mut(), key, 16).unwrap());
    let again = cache.borrow_mut().get_or_insert_with(0, 16, leave_as_it_is).map(drop);
    assert_eq!(again, Err(FillError::Refused(EntryError::OnItsWay.into())));
    assert_eq!(cache.borrow_mut().get(&0), None);
    assert_eq!(cache.borrow().free_bytes(), 0);
    drop(loads);
    assert_eq!((cache.borrow().free_bytes(), cache.borrow().len()), (64, 0));
}

#[test]
fn no_accepted_write_is_lost_when_one_in_seven_fails() {
    let mut cache = FixedCache::<u32, 16, 4>::new();
    let (mut card, mut accepted, mut writes, mut errors) = ([0; 10], [0; 10], 0, 0);
    let mut write = |&sector: &u32, bytes: &[u8]| {
        writes += 1;
        (writes % 7 != 0).then(|| card[sector as usize] = bytes[0]).ok_or(())
    };
    for turn in 1..250u8 {
        let sector = u32::from(turn) * 7 % 10;
        if let Err(AdmitError::Dirty(entry)) = cache.insert_dirty(sector, &[turn; 4]) {
            if cache.flush_entry(entry, &mut write).is_err() {
                errors += 1;
                continue;
            }
            cache.insert_dirty(sector, &[turn; 4]).unwrap();
        }
        accepted[sector as usize] = turn;
    }
    while cache.flush(&mut write).is_err() {}
    assert!(errors > 10);
    assert_eq!(card, accepted);
}

#[test]
fn an_inner_scope_leaves_the_holds_to_the_outer_one() {
    let mut cache = FixedCache::<u32, 4, 4>::new();
    cache.insert(1, b"full").unwrap();
    let mut outer = cache.scope();
    outer.scope().hold(&1).unwrap();
    assert_eq!(outer.insert(2, b"x"), Err(AdmitError::PinsInTheWay { needed: 1, available: 0 }));
    drop(outer);
    assert_eq!(cache.insert(2, b"x"), Ok(()));
}

thread_local! {
    /// The callbacks left before one panics.
    static FUSE: Cell<u32> = const { Cell::new(u32::MAX) };
}

fn burn() {
    if FUSE.replace(FUSE.get().wrapping_sub(1)) == 0 {
        std::panic::resume_unwind(Box::new("a callback panicked"));
    }
}

#[derive(Default)]
struct Fragile;

impl Observer<u32> for Fragile {
    fn on_leave(&mut self, _: &u32, _: &[u8], _: Cause) {
        burn();
    }

    fn on_request(&mut self, _: &u32, _: usize) {
        burn();
    }

    fn on_call(&mut self, _: Option<&u32>, _: cellcity_arena::cache::Call) {
        burn();
    }
}

impl Policy for Fragile {
    const NEW: Self = Self;

    fn on_insert(&mut self, _: &mut Queue<'_, impl Member>, _: u16) {
        burn();
    }

    fn on_hit(&mut self, _: &mut Queue<'_, impl Member>, _: u16) {
        burn();
    }

    fn on_remove(&mut self, _: &mut Queue<'_, impl Member>, _: u16) {
        burn();
    }

    fn victim(&mut self, _: &mut Queue<'_, impl Member>) -> Option<u16> {
        burn();
        None
    }
}

#[test]
fn a_panic_in_each_callback_of_each_call_leaves_a_sound_cache() {
    type Subject = FixedCache<u32, 64, 8, Fragile, Fragile>;
    fn fill(_: &mut [u8]) -> Result<(), ()> {
        burn();
        Ok(())
    }
    let calls: [fn(&mut Subject) -> bool; 13] = [
        |cache| cache.get(&1).is_some(),
        |cache| cache.insert(1, &[0; 40]).is_ok(),
        |cache| cache.get_or_insert_with(0, 40, fill).is_ok(),
        |cache| cache.get_or_fill(9, 40, |bytes| fill(bytes).map(|()| 3)).is_ok(),
        |cache| cache.resize(&1, 50).is_ok(),
        |cache| cache.set_capacity(20).is_ok(),
        |cache| {
            cache
                .reserve(1, 40)
                .is_ok_and(|mut new| new.write(fill).is_ok() && new.commit(9).is_ok())
        },
        |cache| cache.remove(&1).is_ok(),
        |cache| cache.pop().is_some(),
        |cache| cache.clear() == 0,
        |cache| cache.retain(|_, _| fill(&mut []).is_err()) == 0,
        |cache| cache.mark_dirty(&1).is_ok() && cache.flush(|_, _| fill(&mut [])).is_ok(),
        |cache| {
            let mut scope = cache.scope();
            scope.hold(&1).is_ok() && scope.clear() == 0
        },
    ];
    for (number, call) in calls.into_iter().enumerate() {
        for fuse in 0.. {
            FUSE.set(u32::MAX);
            let mut cache = Subject::default();
            (0..8).for_each(|key| cache.insert(key, &[key as u8; 8]).unwrap());
            FUSE.set(fuse);
            let outcome = catch_unwind(AssertUnwindSafe(|| call(&mut cache)));
            FUSE.set(u32::MAX);
            assert_eq!(cache.check(), Ok(()), "call {number}, callback {fuse}");
            cache.flush(|_, _| Ok::<(), ()>(())).unwrap();
            assert_eq!(
                (cache.clear(), cache.used_bytes()),
                (0, 0),
                "call {number}, callback {fuse}"
            );
            if let Ok(succeeded) = outcome {
                assert!(succeeded && fuse > 0);
                break;
            }
        }
    }
}
