//! A bounded cache must keep what fits, and no call may take more than linear time.

use std::cell::Cell;

use cellcity_arena::cache::{Evictor, Roster, Width};
use cellcity_arena::order::{Member, Queue};
use cellcity_arena::{Adaptive, AdmitError, FixedCache, Mode, Policy, config};

config! { struct Bounded { mode: Mode::Bounded { slack: 8192, max_move: 4096 } } }

type Subject = FixedCache<u32, 65_536, 1024, Bounded>;

fn flood(cache: &mut Subject) {
    (1000..3000).for_each(|key| cache.insert(key, &[0; 128]).unwrap());
}

#[test]
fn the_slack_shrinks_with_the_room() {
    let mut small = Subject::new();
    small.set_capacity(8192).unwrap();
    flood(&mut small);
    assert_eq!(small.len(), 8192 / 128 * 3 / 4);

    let mut pinned = Subject::new();
    for key in 0..56 {
        pinned.insert(key, &[0; 1024]).unwrap();
        pinned.pin(&key).unwrap();
    }
    flood(&mut pinned);
    assert_eq!(pinned.len() - 56, small.len());
}

#[test]
fn entries_that_grow_in_turn_all_stay() {
    let mut cache = Subject::new();
    (0..8).for_each(|key| cache.insert(key, &[]).unwrap());
    for len in (64..=4096).step_by(64) {
        for key in 0..8 {
            cache.resize(&key, len).unwrap()[len - 64..].fill(key as u8);
        }
    }
    assert_eq!((cache.len(), cache.stats().evictions), (8, 0));
    assert!(cache.iter().all(|(&key, value)| value == [key as u8; 4096]));
    assert!(cache.stats().worst_move_bytes <= 4096);
}

#[test]
fn a_smaller_capacity_moves_what_it_may_from_above_the_end() {
    let mut cache = Subject::new();
    cache.insert(99, &[0; 50_000]).unwrap();
    (0..10).for_each(|key| cache.insert(key, &[key as u8; 500]).unwrap());
    cache.remove(&99).unwrap();
    cache.set_capacity(32_768).unwrap();
    assert_eq!((cache.len(), cache.stats().out_of_turn_evictions), (8, 2));
    assert!(cache.iter().all(|(&key, value)| value == [key as u8; 500]));
}

#[test]
fn a_refusal_names_max_move_when_no_pin_is_in_the_way() {
    let mut cache = Subject::new();
    cache.insert(0, &[0; 30_000]).unwrap();
    cache.insert(1, &[0; 5000]).unwrap();
    cache.remove(&0).unwrap();
    let refusal = cache.resize(&1, 40_000).unwrap_err();
    assert_eq!(refusal, AdmitError::OverMaxMove { size: 5000, max_move: 4096 });
    assert_eq!(
        refusal.to_string(),
        "an entry of 5000 bytes must move to grow, and max_move is 4096"
    );
}

/// The cache's own search for a victim resumes where it stopped, whatever the policy does meanwhile.
#[test]
fn a_policy_may_reorder_the_pinned_entries_between_victims() {
    struct Rotating;
    impl Policy for Rotating {
        const NEW: Self = Self;

        fn on_remove(&mut self, queue: &mut Queue<'_, impl Member>, _: u16) {
            let oldest = queue.oldest().unwrap();
            queue.make_newest(oldest);
        }
    }
    let mut cache = FixedCache::<u8, 6, 6, Rotating>::new();
    (0..6).for_each(|key| cache.insert(key, &[0]).unwrap());
    cache.pin(&0).unwrap();
    cache.insert(9, &[0; 5]).unwrap();
    assert_eq!((cache.len(), cache.check()), (2, Ok(())));
}

#[test]
fn an_evictor_without_a_queue_that_names_no_victim_breaks_nothing() {
    thread_local!(static ASKED: Cell<u32> = const { Cell::new(0) });
    struct Silent;
    impl Evictor for Silent {
        const EMPTY: Self = Self;
        type Ghost = ();

        fn keeps_queue(&self) -> bool {
            false
        }

        fn choose(&mut self, roster: &mut Roster<'_, impl Width, ()>) -> Option<u16> {
            ASKED.set(ASKED.get() + 1);
            (0..99).for_each(|slot| roster.set_history(slot, u32::MAX));
            roster.queue().make_newest(1);
            roster.queue().oldest()
        }
    }
    let mut cache = FixedCache::<u8, 6, 6, Silent>::new();
    (0..6).for_each(|key| cache.insert(key, &[0]).unwrap());
    cache.pin(&2).unwrap();
    cache.insert(9, &[0; 5]).unwrap();
    assert_eq!((cache.len(), ASKED.get(), cache.check()), (2, 5, Ok(())));
}

#[test]
fn adaptive_always_admits_a_newcomer_and_follows_a_change() {
    let mut cache = FixedCache::<u32, 100, 100, Adaptive>::new();
    let mut misses_among = |keys: std::ops::Range<u32>| {
        cache.reset_stats();
        for key in keys.cycle().take(20_000) {
            cache.get_or_insert_with(key, 1, |_| Ok::<(), ()>(())).unwrap();
            assert!(cache.contains_key(&key));
        }
        cache.stats().misses
    };
    assert_eq!(misses_among(0..90), 90);
    assert!(misses_among(1000..1090) < 1000);
}
