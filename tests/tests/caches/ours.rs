//! Our own cache keeps every rule when exact, and says which two it gives up when bounded.

use cellcity::cache_kit::{Kit, Order, Rule, Subject};
use cellcity_arena::cache::{Clock, Evictor, Reservation, Slot};
use cellcity_arena::{Adaptive, Config, Fifo, FixedCache, Lru, Mode, Sieve};

const BYTES: usize = 66_000;

pub struct Stopped;

impl Clock for Stopped {
    const NEW: Self = Self;

    fn now(&self) -> u64 {
        0
    }
}

pub struct WithClock<P>(P);

impl<P: Evictor> Config for WithClock<P> {
    type Policy = P;
    type Slot = Slot;
    type Meta = ();
    type Observer = ();
    type Align = u8;
    type Clock = Stopped;
    const MODE: Mode = Mode::Exact;
    const ZERO_BEFORE_FILL: bool = true;
}

/// Values are aligned as an `A` is.
pub struct Ours<P: Evictor, const ENTRIES: usize = 128, A = u8>(
    pub Box<FixedCache<u32, BYTES, ENTRIES, WithClock<P>, (), A>>,
);

impl<P: Evictor, const ENTRIES: usize, A> Ours<P, ENTRIES, A> {
    pub fn new(budget: usize) -> Self {
        let mut cache = Box::new(FixedCache::new());
        cache.set_capacity(budget.min(BYTES)).unwrap();
        Self(cache)
    }
}

impl<P: Evictor, const ENTRIES: usize, A> Subject for Ours<P, ENTRIES, A> {
    fn insert(&mut self, key: u32, value: &[u8]) -> bool {
        self.0.insert(key, value).is_ok()
    }
    fn get(&mut self, key: u32) -> Option<Vec<u8>> {
        self.0.get(&key).map(<[u8]>::to_vec)
    }
    fn remove(&mut self, key: u32) {
        let _ = self.0.remove(&key);
    }
    fn reported_bytes(&self) -> usize {
        self.0.used_bytes()
    }
    fn resident(&self) -> Vec<(u32, usize)> {
        self.0.iter().map(|(key, value)| (*key, value.len())).collect()
    }
    fn set_pinned(&mut self, key: u32, is_pinned: bool) -> bool {
        if is_pinned { self.0.pin(&key) } else { self.0.unpin(&key) }.is_ok()
    }
    fn fill(&mut self, key: u32, len: usize, fill: &mut dyn FnMut(&mut [u8]) -> bool) {
        let _ = self.0.get_or_insert_with(key, len, |bytes| fill(bytes).then_some(()).ok_or(()));
    }
    fn reserve_and_abort(&mut self, key: u32, len: usize, meanwhile: &mut dyn FnMut(&mut Self)) {
        if let Ok(ticket) = self.0.reserve(key, len).map(Reservation::detach) {
            meanwhile(self);
            Reservation::resume(&mut *self.0, ticket).abort();
        }
    }
    fn set_locked(&mut self, key: u32, is_locked: bool) -> bool {
        if is_locked { self.0.lock(&key).map(drop) } else { self.0.unlock(&key) }.is_ok()
    }
    fn set_dirty(&mut self, key: u32, is_dirty: bool) -> bool {
        if is_dirty { self.0.mark_dirty(&key).map(drop) } else { self.0.mark_clean(&key) }.is_ok()
    }
    fn expire(&mut self, key: u32) -> bool {
        self.0.set_deadline(&key, 0).is_ok()
    }
    fn charge(&self, len: usize) -> usize {
        len.next_multiple_of(align_of::<A>())
    }
    fn max_entries(&self) -> usize {
        ENTRIES
    }
}

#[test]
fn an_exact_cache_keeps_every_rule_and_the_sequences_reach_far() {
    for report in [
        Kit::new(Ours::<Lru>::new).order(Order::Lru).assert(),
        Kit::new(Ours::<Fifo>::new).order(Order::Fifo).assert(),
        Kit::new(Ours::<Sieve>::new).order(Order::Sieve).assert(),
    ] {
        assert_eq!(report.not_promised, []);
        assert!(report.held.values().all(|&times| times >= 200), "{report}");
        let reach = report.reach;
        assert!(reach.exact_fits >= 500 && reach.one_byte_over >= 500, "{report}");
        assert!(reach.entries >= 60 && reach.pinned >= 15 && reach.victims >= 40, "{report}");
        assert_eq!(reach.value_bytes, BYTES);
    }
}

#[test]
fn adaptive_keeps_every_rule_but_an_order() {
    assert_eq!(Kit::new(Ours::<Adaptive>::new).assert().not_promised, [Rule::Order]);
}

#[test]
fn few_slots_and_alignment_are_allowed_for() {
    let report = Kit::new(Ours::<Sieve, 4, u32>::new).order(Order::Sieve).budget(256).assert();
    assert_eq!((report.reach.entries, report.reach.pinned), (4, 4));
}

#[test]
fn a_bounded_cache_gives_up_only_what_its_manual_says() {
    let kit = Kit::new(|budget| {
        let mut cache = Ours::<Lru>::new(budget);
        cache.0.set_mode(Mode::Bounded { slack: budget / 16, max_move: 4096 });
        cache
    });
    assert_eq!(kit.run().unwrap_err().rule, Some(Rule::Victims));
    let kit = kit.without(Rule::Victims);
    kit.clone().without(Rule::Pins).assert();
    // Pinned bytes count against `max_move` too.
    let report = kit.without(Rule::Admission).assert();
    assert_eq!(report.not_promised, [Rule::Victims, Rule::Order, Rule::Admission]);
    assert!(report.to_string().contains("not promised: no more victims than needed"));
}

#[test]
fn its_heap_is_the_box_that_holds_it() {
    let heap = Kit::new(Ours::<Lru, 320>::new).sequences(1).assert().heap.unwrap();
    assert_eq!(heap.heap_bytes, size_of::<FixedCache<u32, BYTES, 320, WithClock<Lru>>>());
    assert!(heap.reported_bytes > BYTES - 16);
}

#[test]
fn a_seed_gives_the_same_run_again() {
    let run = |seed| Kit::new(Ours::<Lru>::new).sequences(8).seed(seed).run().unwrap();
    assert_eq!(run(1), run(1));
    assert_ne!(run(1).held, run(2).held);
}
