//! One insert from each of the worst states that we can build, against the formula of the manual.

use cellcity_arena::{Adaptive, Cache, Config, Lru, Mode, Sieve};

use crate::{measure, report};

const VALUE_BYTES: usize = 8;
const MEMORY_BYTES: usize = 192 << 10;

/// Instructions for a call, for each slot, for each victim, and for each byte that is moved or zeroed.
type Formula = [u64; 4];

type Subject<'a, C> = Cache<'a, u32, C, ()>;

pub fn run() {
    static mut MEMORY: [u8; MEMORY_BYTES] = [0; MEMORY_BYTES];
    let memory = &raw mut MEMORY;
    // SAFETY: this runs once.
    let memory = unsafe { &mut *memory };
    for slots in [1000, 4000] {
        states::<Lru>("lru", [1000, 200, 350, 3], slots, memory);
        states::<Sieve>("sieve", [1000, 250, 350, 3], slots, memory);
        states::<Adaptive>("adaptive", [1000, 250, 1800, 3], slots, memory);
    }
}

fn states<C: Config<Meta = ()>>(policy: &str, formula: Formula, slots: u32, memory: &mut [u8]) {
    let all_bytes = slots as usize * VALUE_BYTES;
    let mut try_state = |name, len, prepare: fn(&mut Subject<'_, C>, u32)| {
        let mut cache = Subject::<C>::configured(memory, slots as usize, 1).expect("they fit");
        assert!(cache.set_capacity(all_bytes).is_ok());
        (0..slots).for_each(|key| assert!(cache.insert(key, &[0; VALUE_BYTES]).is_ok()));
        (0..slots).for_each(|key| prepare(&mut cache, key));
        cache.reset_stats();
        let insert = || cache.get_or_insert_with(slots, len, |_| Ok::<(), ()>(())).is_ok();
        let (is_admitted, instructions) = measure::instructions(insert);

        let stats = cache.stats();
        let terms = [1, slots.into(), stats.evictions, stats.moved_bytes + len as u64];
        let bound = terms.into_iter().zip(formula).map(|(term, factor)| term * factor).sum();
        let figures = [
            ("slots", slots.into()),
            ("victims", stats.evictions),
            ("bytes", terms[3]),
            ("instructions", instructions.into()),
            ("bound", bound),
        ];
        report::line(&["state", policy, name], &figures);
        assert!(is_admitted && u64::from(instructions) <= bound, "a call took more than its bound");
    };
    try_state("all-hit", VALUE_BYTES, |cache, key| assert!(cache.get(&key).is_some()));
    try_state("one-large", all_bytes, |_, _| {});
    try_state("oldest-quarter-pinned", all_bytes / 4 * 3, |cache, key| {
        assert!(key as usize >= cache.max_entries() / 4 || cache.pin(&key).is_ok());
    });
    try_state("three-quarters-pinned", all_bytes / 4, |cache, key| {
        assert!((key as usize) < cache.max_entries() / 4 || cache.pin(&key).is_ok());
    });
    try_state("every-other-pinned", all_bytes / 2, |cache, key| {
        assert!(key % 2 == 1 || cache.pin(&key).is_ok());
    });
    try_state("all-but-32-pinned", 32 * VALUE_BYTES, |cache, key| {
        assert!(key < 32 || cache.pin(&key).is_ok());
    });
    try_state("no-window", 3 * VALUE_BYTES, |cache, key| {
        cache.set_mode(Mode::Bounded { slack: 0, max_move: VALUE_BYTES });
        assert!(key % 4 != 0 || cache.remove(&key).is_ok());
    });
}
