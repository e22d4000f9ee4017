//! The cache as a user meets it. Its agreement with a model is tested beside its source.

use std::alloc::Layout;
use std::cell::RefCell;
use std::collections::HashMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Mutex;

use cellcity_arena::cache::{MAX_ENTRIES, Slot, buffer_bytes, fixed_cache_bytes};
use cellcity_arena::order::{Member, Queue};
use cellcity_arena::{
    Adaptive, AdmitError, Cache, Config, EntryError, Fifo, FillError, FixedCache, Lru, Mode,
    NarrowSlot, Policy, Sieve, config,
};

fn keys<P: Policy, const BYTES: usize, const ENTRIES: usize>(
    cache: &FixedCache<char, BYTES, ENTRIES, P>,
) -> String {
    cache.iter().map(|(key, _)| key).collect()
}

#[test]
fn a_cache_can_be_a_static() {
    static CACHE: Mutex<FixedCache<(char, u8), 64, 4, Sieve>> = Mutex::new(FixedCache::new());
    let mut cache = CACHE.lock().unwrap();
    assert!(cache.is_empty());
    cache.insert(('a', 12), b"bitmap").unwrap();
    assert_eq!(format!("{cache:?}"), "Cache { len: 1, used_bytes: 6, capacity: 64, .. }");
    assert!(!cache.is_empty());
}

#[test]
fn the_size_is_the_bytes_and_24_and_a_key_for_each_entry() {
    macro_rules! assert_sizes {
        ($($key:ty, $bytes:literal, $entries:literal, $policy:ty;)*) => {$(
            let size = size_of::<FixedCache<$key, $bytes, $entries, $policy>>();
            assert_eq!(size, fixed_cache_bytes::<$policy>(Layout::new::<$key>(), $bytes, $entries));
            assert!(size - $bytes - $entries * (24 + size_of::<$key>()) <= 128, "{size}");
        )*};
    }
    assert_sizes! {
        u8, 1, 1, Lru;
        u16, 1001, 7, Fifo;
        u32, 65536, 4096, Sieve;
        u32, 1003, 1, Lru;
        u64, 1001, 3, Sieve;
        u128, 1001, 3, Lru;
        [u8; 3], 1002, 5, Sieve;
        (), 0, 0, Lru;
    }
}

#[test]
fn options_cost_what_they_say_and_the_size_is_known_beforehand() {
    config! { struct Narrow { slot: NarrowSlot } }
    config! { struct Bounded { mode: Mode::bounded_for(4096, 100) } }
    config! { struct Everything { policy: Adaptive, meta: [u16; 3], align: 32, slot: NarrowSlot } }
    fn size<C: Config>() -> usize {
        let size = size_of::<FixedCache<u32, 4096, 100, C>>();
        assert_eq!(size, fixed_cache_bytes::<C>(Layout::new::<u32>(), 4096, 100));
        size
    }
    assert_eq!(size::<Narrow>(), size::<Lru>() - 100 * 8);
    assert_eq!(size::<Bounded>(), size::<Lru>());
    assert!(size::<Adaptive>() <= size::<Lru>() + 100 * 4 + 456);
    assert!(size::<Everything>() <= size::<Adaptive>() + 100 * 6 - 100 * 8 + 64);
    let with_names = size_of::<FixedCache<str, 4096, 100>>();
    assert_eq!(with_names, fixed_cache_bytes::<Lru>(Layout::new::<u16>(), 4096, 100));
}

#[test]
fn a_narrow_slot_reaches_its_stated_limits() {
    config! { struct Narrow { slot: NarrowSlot } }
    let mut cache = FixedCache::<u32, 131_071, 1023, Narrow>::new();
    (0..3000).for_each(|key| cache.insert(key, &[key as u8; 128]).unwrap());
    assert_eq!((cache.len(), cache.check()), (1023, Ok(())));
    assert!(cache.iter().all(|(&key, value)| value == [key as u8; 128]));
    cache.insert(0, &[1; 131_071]).unwrap();
    assert_eq!((0..99).filter(|_| cache.pin(&0).is_ok()).count(), 31);
    assert_eq!((0..99).filter(|_| cache.lock(&0).is_ok()).count(), 15);
    assert_eq!((cache.peek(&0).unwrap().len(), cache.check()), (131_071, Ok(())));
}

#[test]
fn the_largest_value_has_128_mib_less_one() {
    let largest = (128 << 20) - 1;
    let mut buffer = vec![0; buffer_bytes::<u8>(largest + 9, 2, 1)];
    let mut cache = Cache::<u8>::in_buffer(&mut buffer, 2, 1).unwrap();
    let refusal = cache.reserve(1, largest + 1).unwrap_err();
    assert_eq!(refusal, AdmitError::NeverFits { needed: largest + 1, capacity: largest });
    cache.reserve(1, largest).unwrap().commit(largest).unwrap();
    assert_eq!((cache.used_bytes(), cache.check()), (largest, Ok(())));
}

/// A string key must behave as a number does whose value is longer by the key's padded length.
#[test]
fn string_keys_lie_before_their_values_and_move_with_them() {
    config! { struct Aligned { align: 4, mode: Mode::Bounded { slack: 16, max_move: 64 } } }
    let mut named = FixedCache::<str, 256, 12, Aligned>::new();
    let mut numbered = FixedCache::<usize, 256, 12, Aligned>::new();
    for turn in 0..5000usize {
        let (number, len) = (turn * turn / 7 % 19, turn * 31 % 47);
        let name = "é".repeat(number);
        let head = name.len().next_multiple_of(4);
        match turn % 5 {
            0 => assert_eq!(named.get(&name).is_some(), numbered.get(&number).is_some()),
            1 => assert_eq!(
                named.resize(&name, len).map(|value| value.fill(number as u8)),
                numbered.resize(&number, head + len).map(drop)
            ),
            _ => assert_eq!(
                named.insert(&name, &vec![number as u8; len]),
                numbered.insert(number, &vec![0; head + len])
            ),
        }
        assert!(named.iter().map(|(name, _)| name.len() / 2).eq(numbered.iter().map(|at| *at.0)));
        assert_eq!((named.stats(), named.check()), (numbered.stats(), Ok(())));
        assert_eq!(named.iter_mut().count(), numbered.len());
        for (name, value) in named.iter_mut() {
            assert!(value.iter().all(|&byte| usize::from(byte) == name.len() / 2));
            assert_eq!(value.as_ptr().addr() % 4, 0);
        }
    }
    assert!(named.stats().moved_bytes > 0 && named.stats().evictions > 1000);
}

#[test]
fn a_key_may_have_65535_bytes() {
    let mut cache = FixedCache::<[u8], 70_000, 2>::new();
    cache.insert(&[7; 65_535], b"value").unwrap();
    assert_eq!(cache.insert(&[7; 65_536], b""), Err(EntryError::TooLong.into()));
    assert_eq!((cache.peek(&[7; 65_536]), cache.len()), (None, 1));
    assert_eq!(cache.pop(), Some((&[7; 65_535][..], &b"value"[..])));
}

#[test]
fn a_buffer_of_the_stated_length_is_enough_wherever_it_lies() {
    for (align, skew) in
        [1, 2, 8, 64].into_iter().flat_map(|align| (0..64).map(move |skew| (align, skew)))
    {
        let mut memory = vec![0xFF; skew + buffer_bytes::<u64>(101, 3, align)];
        let mut cache = Cache::<u64>::in_buffer(&mut memory[skew..], 3, align).unwrap();
        assert!((101..=101 + 10 + 2 * (align - 1)).contains(&cache.capacity()));
        cache.insert(1, &[1; 101]).unwrap();
        assert_eq!((cache.peek(&1).unwrap().as_ptr().addr() % align, cache.check()), (0, Ok(())));
    }
    assert_eq!(buffer_bytes::<u64>(101, 3, 8), 3 + 7 + 7 + 3 * 32 + 104);
}

#[test]
fn a_constructor_says_why_it_fails() {
    let why = |entries, align| {
        Cache::<u32>::in_buffer(&mut [0; 100], entries, align).unwrap_err().to_string()
    };
    assert_eq!(why(4, 1), "the bookkeeping alone needs a buffer of 118 bytes");
    assert_eq!(why(1, 3), "an alignment of 3 is no power of two");
    assert_eq!(why(MAX_ENTRIES + 1, 1), "this cache can have at most 65535 entries");
}

#[test]
fn borrowed_slots_and_keys_may_hold_anything() {
    let (mut bytes, mut slots, mut keys) = ([0; 8], [Slot::EMPTY; 3], ["", ""]);
    Cache::new(&mut bytes, &mut slots, &mut keys).insert("old", b"1").unwrap();
    let cache = Cache::new(&mut bytes, &mut slots, &mut keys);
    assert_eq!((cache.peek(&"old"), cache.max_entries(), cache.check()), (None, 2, Ok(())));
}

#[test]
fn a_cache_without_slots_refuses_everything() {
    let mut cache = FixedCache::<u8, 8, 0>::new();
    assert_eq!(cache.insert(1, &[1]), Err(AdmitError::NeverFits { needed: 1, capacity: 0 }));
    assert_eq!((cache.peek(&1), cache.check()), (None, Ok(())));
}

#[test]
fn the_last_of_65535_slots_works_and_one_more_entry_evicts() {
    let mut buffer = vec![0; buffer_bytes::<u32>(5 * MAX_ENTRIES, MAX_ENTRIES, 1)];
    let mut cache =
        Cache::<u32>::in_buffer(&mut buffer, MAX_ENTRIES, 1).unwrap().with_policy(Sieve::NEW);
    for key in 0..3 * MAX_ENTRIES as u32 {
        cache.insert(key, &key.to_le_bytes()).unwrap();
    }
    assert_eq!((cache.len(), cache.stats().evictions, cache.check()), (65_535, 2 * 65_535, Ok(())));
    assert!(cache.iter().all(|(key, value)| *key >= 2 * 65_535 && value == key.to_le_bytes()));

    (2 * 65_535..3 * 65_535).for_each(|key| cache.pin(&key).unwrap());
    assert_eq!(cache.insert(0, &[]), Err(AdmitError::AllSlotsPinned { slots: 65_535 }));
}

#[test]
fn absurd_figures_are_refused_or_saturate() {
    let mut cache = FixedCache::<u8, 8, 2, Lru, (), u32>::new();
    cache.set_mode(Mode::Bounded { slack: usize::MAX, max_move: usize::MAX - 1 });
    cache.insert(1, &[1]).unwrap();
    let never = AdmitError::NeverFits { needed: usize::MAX, capacity: 8 };
    assert_eq!(cache.resize(&1, usize::MAX), Err(never));
    assert_eq!(
        cache.get_or_insert_with(2, usize::MAX, |_| Err(())),
        Err(FillError::Refused(never))
    );
    assert_eq!(cache.set_capacity(12), Err(AdmitError::NeverFits { needed: 12, capacity: 8 }));
    cache.insert(2, &[2]).unwrap();
    assert_eq!(cache.check(), Ok(()));
}

#[test]
fn pins_and_locks_are_counted_up_to_their_limits() {
    let mut cache = FixedCache::<u8, 8, 2>::new();
    cache.insert(1, &[1]).unwrap();
    (0..65_535).for_each(|_| cache.pin(&1).unwrap());
    (0..255).for_each(|_| assert_eq!(cache.lock(&1).unwrap(), [1]));
    assert_eq!(cache.pin(&1), Err(EntryError::TooManyHolds));
    assert_eq!(cache.lock(&1), Err(EntryError::TooManyHolds));
    cache.resize(&1, 8).unwrap();
    (0..65_535).for_each(|_| cache.unpin(&1).unwrap());
    (0..255).for_each(|_| cache.unlock(&1).unwrap());
    assert_eq!(cache.remove(&1), Ok(&[1, 0, 0, 0, 0, 0, 0, 0][..]));
}

#[test]
fn typed_access_needs_the_alignment_by_declaration_and_not_by_luck() {
    let mut cache = FixedCache::<u8, 16, 2, Lru, (), u16>::new();
    cache.insert(1, &[0; 8]).unwrap();
    cache.insert(2, &[0; 3]).unwrap();
    cache.get_mut_as::<u16>(&1).unwrap()[3] = 0xFFFF;
    assert_eq!(cache.get_as::<i16>(&1), Ok(&[0, 0, 0, -1][..]));
    assert_eq!(cache.get_as::<u32>(&1), Err(EntryError::Misaligned));
    assert_eq!(cache.get_as::<u16>(&2), Err(EntryError::WrongLength));
    assert_eq!(cache.get_as::<u8>(&3), Err(EntryError::Absent));
}

#[test]
fn a_closure_sees_each_victim_whole() {
    let victims = RefCell::new(Vec::new());
    let note = |key: &u8, bytes: &[u8]| victims.borrow_mut().push((*key, bytes.to_vec()));
    let mut cache = FixedCache::<u8, 4, 4, Lru, _>::with_observer(note);
    for (key, value) in [(1, &b"ab"[..]), (2, b"cd"), (2, b"ef"), (3, b"ghi")] {
        cache.insert(key, value).unwrap();
    }
    assert_eq!(victims.take(), [(1, b"ab".to_vec()), (2, b"ef".to_vec())]);

    cache.reset_stats();
    assert_eq!((cache.stats().evictions, cache.stats().peak_bytes), (0, 3));
}

#[test]
fn a_policy_that_talks_nonsense_breaks_nothing() {
    struct Nonsense(u16);
    impl Policy for Nonsense {
        const NEW: Self = Self(u16::MAX - 1);

        fn victim(&mut self, queue: &mut Queue<'_, impl Member>) -> Option<u16> {
            self.0 = self.0.wrapping_add(1);
            queue.make_newest(self.0);
            queue.set_mark(self.0, 9);
            Some(self.0)
        }
    }
    let mut cache = FixedCache::<char, 3, 6, Nonsense>::new();
    cache.insert('!', b"!").unwrap();
    cache.pin(&'!').unwrap();
    for key in 'a'..='z' {
        cache.insert(key, b"x").unwrap();
        assert!(cache.contains_key(&'!') && cache.check().is_ok());
    }
    assert_eq!(keys(&cache).replace('!', ""), "yz");
}

#[test]
fn a_policy_can_walk_and_mark_the_queue() {
    /// Evicts the newest entry that has not been hit twice.
    struct Picky;
    impl Policy for Picky {
        const NEW: Self = Self;

        fn on_insert(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
            queue.set_mark(slot, queue.mark(slot) + 2);
        }

        fn on_hit(&mut self, queue: &mut Queue<'_, impl Member>, slot: u16) {
            queue.set_mark(slot, queue.mark(slot).saturating_sub(1));
        }

        fn victim(&mut self, queue: &mut Queue<'_, impl Member>) -> Option<u16> {
            std::iter::successors(queue.newest(), |&slot| queue.older(slot))
                .find(|&slot| queue.mark(slot) > 0)
        }
    }
    let mut cache = FixedCache::<char, 4, 4, Picky>::new();
    "abcd".chars().for_each(|key| cache.insert(key, b"x").unwrap());
    "ddc".chars().for_each(|key| assert!(cache.get(&key).is_some()));
    cache.insert('e', b"x").unwrap();
    assert_eq!(keys(&cache), "abde");
}

#[test]
fn errors_say_their_figures() {
    let said = |error: AdmitError| FillError::<Infallible>::Refused(error).to_string();
    assert_eq!(
        said(AdmitError::NeverFits { needed: 9, capacity: 8 }),
        "9 bytes can never fit in 8"
    );
    assert_eq!(
        said(AdmitError::PinsInTheWay { needed: 5, available: 4 }),
        "5 bytes needed, and pinned entries leave 4"
    );
    assert_eq!(said(AdmitError::AllSlotsPinned { slots: 2 }), "all 2 slots hold pinned entries");
    assert_eq!(said(EntryError::Absent.into()), "no entry has this key");
    assert_eq!(FillError::Fill("a bad font").to_string(), "a bad font");
}

/// Compares every row of `logs/expected.csv`, which holds libCacheSim's misses.
#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_gives_an_ideal_caches_misses() {
    fn misses<P: Policy>(log: &[Vec<String>], bytes: usize) -> u64 {
        let mut buffer = vec![0; buffer_bytes::<u32>(bytes, 8192, 1)];
        let mut cache = Cache::<u32>::in_buffer(&mut buffer, 8192, 1).unwrap().with_policy(P::NEW);
        cache.set_capacity(bytes).unwrap();
        for row in log {
            let (key, len) = (row[0].parse().unwrap(), row[1].parse().unwrap());
            cache.get_or_insert_with(key, len, |_| Ok::<(), ()>(())).unwrap();
        }
        assert_eq!(cache.check(), Ok(()));
        cache.stats().misses
    }
    let read = |name: &str| -> Vec<Vec<String>> {
        let folder =
            PathBuf::from(std::env::var_os("CELLCITY_DATA").expect("CELLCITY_DATA is not set"));
        let text = std::fs::read_to_string(folder.join(format!("logs/{name}.csv"))).unwrap();
        text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
    };
    let (expected, mut logs) = (read("expected"), HashMap::new());
    assert_eq!(expected.len(), 18);
    for row in &expected {
        let play = match &*row[1] {
            "lru" => misses::<Lru>,
            "fifo" => misses::<Fifo>,
            _ => misses::<Sieve>,
        };
        let log = logs.entry(&row[0]).or_insert_with(|| read(&row[0]));
        assert_eq!(play(log, row[2].parse().unwrap()).to_string(), row[4], "{row:?}");
    }
}
