//! States that no short run of calls reaches: damaged ones, and old ones.

use crate::cache::slot::{Field, Packed, State};
use crate::cache::storage::Memory;
use crate::cache::{Clock, Slot};
use crate::link::Link;
use crate::order::{Links, Member};
use crate::{Damage, FixedCache, config};

struct Stopped;

impl Clock for Stopped {
    const NEW: Self = Self;

    fn now(&self) -> u64 {
        0
    }
}

config! { struct Options { align: 2, clock: Stopped } }

type Subject = FixedCache<u8, 32, 6, Options>;

/// Slots 0, 2 and 3 hold 3, 6 and 8 bytes, and 0 is pinned. Slot 1 is vacant again, and left a hole.
fn subject() -> Subject {
    let mut cache = Subject::new();
    for (key, len) in [(0, 3), (1, 4), (2, 6), (3, 8)] {
        cache.insert(key, &[key; 8][..len]).unwrap();
    }
    cache.remove(&1).unwrap();
    cache.pin(&0).unwrap();
    cache
}

fn slots(cache: &mut Subject) -> &mut [Slot] {
    cache.memory.parts().slots
}

#[track_caller]
fn assert_finds(expected: Damage, damage: impl FnOnce(&mut Subject)) {
    let mut cache = subject();
    assert_eq!(cache.check(), Ok(()));
    damage(&mut cache);
    assert_eq!(cache.check(), Err(expected));
}

/// A link is a slot's number plus one.
#[track_caller]
fn assert_finds_field(expected: Damage, slot: usize, field: Field, value: u32) {
    assert_finds(expected, |cache| slots(cache)[slot].write(field, value));
}

#[test]
fn the_checker_finds_damage_among_the_blocks() {
    for (slot, above) in [(0, 4), (3, 1), (3, 99), (4, 1)] {
        assert_finds_field(Damage::Chain, slot, Slot::ABOVE, above);
    }
    assert_finds(Damage::Chain, |cache| cache.books.layout.list.ends.previous = Link::to(2));
    assert_finds(Damage::Chain, |cache| cache.books.layout.gap = Link::to(1));
    assert_finds(Damage::Chain, |cache| cache.books.layout.gap = Link::to(99));
    assert_finds(Damage::Chain, |cache| cache.books.entries.index.taken += 1);

    assert_finds_field(Damage::Layout, 3, Slot::OFFSET, 12);
    assert_finds_field(Damage::Layout, 3, Slot::OFFSET, 15);
    assert_finds(Damage::Layout, |cache| cache.books.layout.withheld_bytes = 1);
    assert_finds_field(Damage::HighWater, 3, Slot::OFFSET, 26);
    assert_finds(Damage::HighWater, |cache| cache.books.layout.withheld_bytes = 12);
    assert_finds(Damage::HighWater, |cache| cache.books.layout.peak_bytes = 17);
    assert_finds(Damage::Totals, |cache| cache.books.layout.used_bytes += 2);
    assert_finds(Damage::Totals, |cache| cache.books.layout.kept_bytes += 2);
    assert_finds(Damage::Totals, |cache| cache.books.entries.len += 1);
    assert_finds_field(Damage::Totals, 2, Slot::LOCKS, 1);
}

#[test]
fn the_checker_finds_states_that_cannot_be() {
    assert_finds_field(Damage::State, 1, Slot::PINS, 1);
    assert_finds_field(Damage::State, 1, Slot::RESIZED, 1);
    assert_finds_field(Damage::State, 1, Slot::STATE, State::FILLING.0);
    assert_finds_field(Damage::State, 0, Slot::HELD, 1);
    for state in [State::FILLING, State::CANCELLED, State::HIDDEN, State::POOLED, State(7)] {
        assert_finds(Damage::State, |cache| {
            slots(cache)[0].set_state(state);
            cache.books.entries.len -= 1;
        });
    }
    assert_finds(Damage::State, |cache| {
        cache.set_deadline(&2, 9).unwrap();
        cache.books.entries.earliest = Default::default();
    });
    assert_finds(Damage::Index, |cache| {
        cache.lock(&2).unwrap();
        cache.remove(&2).unwrap();
        slots(cache)[2].set_state(State::POOLED);
        slots(cache)[2].write(Slot::LOCKS, 0);
    });
}

#[test]
fn the_checker_finds_damage_to_the_order_and_the_index() {
    assert_finds(Damage::Order, |cache| *slots(cache)[2].links_mut() = Links::NONE);
    assert_finds(Damage::Order, |cache| {
        cache.books.entries.queue.remove(cache.memory.parts().slots, Link::to(2));
    });
    assert_finds(Damage::Order, |cache| {
        let (queue, slots) = (&mut cache.books.entries.queue, cache.memory.parts().slots);
        queue.remove(slots, Link::to(2));
        queue.insert_after(slots, Link::NONE, Link::to(1));
    });

    assert_finds(Damage::Index, |cache| cache.memory.parts().keys[2] = 3);
    assert_finds(Damage::Index, |cache| {
        slots(cache).iter_mut().for_each(|slot| slot.write(Slot::BUCKET, 0))
    });
    for (slot, next) in [(2, 3), (1, 2), (5, 1)] {
        assert_finds_field(Damage::Index, slot, Slot::CHAIN, next);
    }
    assert_finds_field(Damage::Index, 1, Slot::LEN, 2);
    assert_finds_field(Damage::Index, 5, Slot::LEN, 2);
    for vacant in [Link::NONE, Link::to(4), Link::to(99)] {
        assert_finds(Damage::Index, |cache| cache.books.entries.index.vacant = vacant);
    }
    assert_finds(Damage::Index, |cache| {
        cache.resize(&3, 0).unwrap();
        cache.books.entries.index.vacant = Link::NONE;
    });
    assert_finds(Damage::Index, |cache| {
        cache.invalidate_where(|_| true);
        let first = cache.books.entries.index.vacant;
        first.get_mut(slots(cache)).unwrap().set_link(Slot::CHAIN, first);
    });
}

#[test]
fn every_counter_carries_past_32_bits() {
    let mut cache = subject();
    let stats = &mut cache.books.entries.stats;
    [stats.hits, stats.misses, stats.evictions, stats.moved_bytes] = [u32::MAX.into(); 4];
    assert!(cache.get(&3).is_some() && cache.get(&9).is_none());
    cache.insert(9, &[9; 20]).unwrap();
    let stats = cache.stats();
    assert_eq!([stats.hits, stats.misses, stats.evictions], [1 << 32; 3]);
    assert_eq!(stats.moved_bytes, (1 << 32) + 7);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "broken invariant: a link leads to a slot"]
fn a_stray_link_is_no_miss_in_a_debug_build() {
    let mut cache = subject();
    slots(&mut cache).iter_mut().for_each(|slot| slot.write(Slot::BUCKET, 99));
    cache.get(&0);
}
