//! Makes one call on the cache and on the model, and compares all that can be seen.

mod admit;
mod keep;
mod resize;

use core::marker::PhantomData;
use core::mem::take;

use super::model::{Entry, Kind, Life, Model};
use super::std::collections::VecDeque;
use super::std::vec::Vec;
use crate::cache::slot::States;
use crate::cache::storage::Memory;
use crate::cache::{
    CacheInner, Cause, Clock, Config, Evictor, Key, Mode, Observer, Storage, Width,
};
use crate::link::Link;

/// What lies above the capacity, where nothing may write.
const PAINT: u8 = 0xA5;

/// How a value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Insert,
    InsertDirty,
    /// By `get_or_insert_with`, whose fill may fail.
    Fill {
        fails: bool,
    },
    /// By `get_or_fill_entry`, which keeps this many bytes.
    Decode {
        len: usize,
    },
    Reserve,
}

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Get(u32),
    Write(u32),
    Store(u32, usize, Way),
    /// The reservation in this slot, with this length.
    Commit(u16, usize),
    Abort(u16),
    Resize(u32, usize),
    Remove(u32),
    Invalidate(u32),
    Pop,
    Clear,
    /// Drops the keys that this divides, and overrides pins or not.
    Retain(u32, bool),
    Pin(u32),
    Unpin(u32),
    Lock(u32),
    Unlock(u32),
    /// The locked value in this slot.
    UnlockAt(u16),
    Hold(u32),
    EndScope,
    MarkDirty(u32),
    MarkClean(u32),
    /// So many writes succeed.
    Flush(usize),
    /// So long from now.
    SetDeadline(u32, u64),
    Tick,
    SetCapacity(usize),
    SetMode(Mode),
}

/// Every option but the alignment, with policy `P` and slots `W`.
pub struct Options<P, W>(PhantomData<(P, W)>);

impl<P: Evictor, W: Width> Config for Options<P, W> {
    type Policy = P;
    type Slot = W;
    type Meta = u8;
    type Observer = Witness;
    type Align = u8;
    type Clock = Ticks;
    const MODE: Mode = Mode::Exact;
    const ZERO_BEFORE_FILL: bool = true;
}

#[derive(Clone)]
pub struct Ticks(u64);

impl Clock for Ticks {
    const NEW: Self = Self(0);

    fn now(&self) -> u64 {
        self.0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Witness {
    departures: VecDeque<(u32, Vec<u8>, Cause)>,
    evictions: u64,
    requests: Vec<(u32, usize)>,
}

impl Observer<u32> for Witness {
    fn on_leave(&mut self, key: &u32, bytes: &[u8], cause: Cause) {
        self.departures.push_back((*key, bytes.into(), cause));
    }

    fn on_evict(&mut self, _: &u32, _: &[u8]) {
        self.evictions += 1;
    }

    fn on_request(&mut self, key: &u32, len: usize) {
        self.requests.push((*key, len));
    }
}

/// The model's own counters, and how often each edge was met.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub hits: u64,
    pub misses: u64,
    pub evictions: u64,
    pub peak: usize,
    pub out_of_turn: u64,
    pub expiries: u64,
    pub exact_fits: u64,
    pub one_byte_misses: u64,
    pub refused_for_pins: u64,
    pub refused_for_slots: u64,
    pub refused_for_dirt: u64,
    pub refused_for_max_move: u64,
    pub old_values_kept: u64,
    pub cancelled_commits: u64,
    pub moves_at_the_bound: u64,
}

pub struct Audited<S: Storage, P: Evictor, W: Width> {
    pub cache: CacheInner<S, Options<P, W>, Witness>,
    pub model: Model,
    pub tally: Tally,
    /// The requests that the observer should hear of in this call.
    requests: Vec<(u32, usize)>,
    /// Makes each stored value differ from the last.
    stamp: u8,
}

impl<S: Storage<Memory<Options<P, W>>: Clone>, P: Evictor + Clone, W: Width> Clone
    for Audited<S, P, W>
{
    fn clone(&self) -> Self {
        Self { cache: self.cache.clone(), model: self.model.clone(), requests: Vec::new(), ..*self }
    }
}

impl<S: Storage<Key = u32>, P: Evictor, W: Width> Audited<S, P, W> {
    pub fn new(cache: CacheInner<S, Options<P, W>, Witness>, kind: Kind, align: usize) -> Self {
        let (capacity, slots) = (cache.capacity(), cache.max_entries());
        let (entries, hand, max_move) = (Vec::new(), None, None);
        let model =
            Model { kind, entries, hand, capacity, slots, align, slack: 0, max_move, now: 0 };
        Self { cache, model, tally: Tally::default(), requests: Vec::new(), stamp: 0 }
    }

    /// Makes a call, and then looks at every byte.
    pub fn run(&mut self, call: Call) {
        self.run_briefly(call);
        self.look();
    }

    /// Checks the answer, the departures, the counters and what moved.
    pub fn run_briefly(&mut self, call: Call) {
        let (before, used_before) = (self.cache.stats(), self.cache.used_bytes());
        self.dispatch(call);
        let witness = self.cache.observer_mut();
        assert_eq!(witness.departures, [], "an entry left for nothing");
        assert_eq!(take(&mut witness.requests), take(&mut self.requests));
        assert_eq!(witness.evictions, self.tally.evictions);

        self.note_peak(0);
        let (stats, tally) = (self.cache.stats(), self.tally);
        assert_eq!(
            [stats.hits, stats.misses, stats.evictions, stats.out_of_turn_evictions],
            [tally.hits, tally.misses, tally.evictions, tally.out_of_turn]
        );
        let len = self.model.entries.iter().filter(|entry| entry.is_visible()).count();
        assert_eq!(
            (self.cache.len(), self.cache.free_bytes(), stats.peak_bytes as usize),
            (len, self.model.free(), tally.peak)
        );

        let moved = (stats.moved_bytes - before.moved_bytes) as usize;
        let times = if matches!(call, Call::Resize(..)) { 2 } else { 1 };
        let most = self.model.max_move.unwrap_or(usize::MAX).min(times * used_before);
        assert!(moved <= most, "{call:?} moved {moved} bytes, not at most {most}");
        assert!(self.find_offsets() <= moved, "more was moved than was counted");
        assert_eq!(stats.worst_move_bytes, before.worst_move_bytes.max(moved as u32));
        self.tally.moves_at_the_bound += u64::from(moved > 0 && Some(moved) == self.model.max_move);
    }

    fn dispatch(&mut self, call: Call) {
        match call {
            Call::Get(key) => self.get(key, false),
            Call::Write(key) => self.get(key, true),
            Call::Store(key, len, way) => self.store(key, len, way),
            Call::Commit(slot, len) => self.commit(slot, len),
            Call::Abort(slot) => self.abort(slot),
            Call::Resize(key, len) => self.resize(key, len),
            Call::Remove(key) => self.remove(key, Cause::Removed),
            Call::Invalidate(key) => self.remove(key, Cause::Invalidated),
            Call::Pop => self.pop(),
            Call::Clear => self.sweep(1, Cause::Cleared),
            Call::Retain(divisor, false) => self.sweep(divisor, Cause::Removed),
            Call::Retain(divisor, true) => self.sweep(divisor, Cause::Invalidated),
            Call::Pin(key) | Call::Unpin(key) | Call::Lock(key) => self.count_hold(key, call),
            Call::Unlock(key) => self.unlock(key, None),
            Call::UnlockAt(slot) => {
                let position = self.model.in_slot(slot).unwrap();
                self.unlock(self.model.entries[position].key, Some(position));
            }
            Call::Hold(key)
            | Call::MarkDirty(key)
            | Call::MarkClean(key)
            | Call::SetDeadline(key, _) => self.mark(key, call),
            Call::EndScope => {
                self.cache.end_scope();
                self.model.entries.iter_mut().for_each(|entry| entry.is_held = false);
                self.model.free_unread();
            }
            Call::Flush(successes) => self.flush(successes),
            Call::Tick => {
                self.model.now += 1;
                self.cache.clock_mut().0 += 1;
            }
            Call::SetCapacity(capacity) => self.set_capacity(capacity),
            Call::SetMode(mode) => {
                self.cache.set_mode(mode);
                assert_eq!(self.cache.mode(), mode);
                (self.model.slack, self.model.max_move) = match mode {
                    Mode::Exact => (0, None),
                    Mode::Bounded { slack, max_move } => (slack, Some(max_move)),
                };
            }
        }
    }

    /// Compares every value, seen or not, and the order.
    pub fn look(&self) {
        let (cache, model) = (&self.cache, &self.model);
        assert_eq!(cache.check(), Ok(()));
        let above = &cache.table().bytes[model.capacity..];
        assert!(above.iter().all(|&byte| byte == PAINT), "a write above the capacity");
        let is_shown = |entry: &Entry| entry.is_visible() && !entry.has_expired(model.now);
        for entry @ Entry { key, .. } in &model.entries {
            let value = cache.table().value(Link::to(entry.slot));
            assert!(value == entry.value, "the value of {key} differs");
            assert_eq!(value.as_ptr().addr() % model.align, 0);
            assert!(entry.offset + value.len() <= model.capacity);
            assert_eq!(cache.is_on_its_way(key), model.is_on_its_way(*key));

            let shown = model.position(*key).map(|at| &model.entries[at]).filter(|at| is_shown(at));
            assert!(
                cache.peek(key) == shown.map(|shown| &shown.value[..]),
                "{key} is shown wrongly"
            );
            assert_eq!(cache.meta(key), shown.map(|shown| shown.meta));
            assert_eq!(cache.deadline(key), shown.and_then(|shown| shown.deadline));
            assert_eq!(cache.is_pinned(key), shown.is_some_and(Entry::is_in_use));
            assert_eq!(cache.is_dirty(key), shown.is_some_and(|shown| shown.life == Life::Dirty));
        }
        let mut keys: Vec<u32> = cache.iter().map(|(key, _)| *key).collect();
        let mut expected: Vec<u32> =
            model.entries.iter().filter(|entry| is_shown(entry)).map(|entry| entry.key).collect();
        if model.kind == Kind::Adaptive {
            keys.sort_unstable();
            expected.sort_unstable();
        }
        assert_eq!(keys, expected, "the order differs");
    }

    /// Shows the model where values lie now, and returns the bytes of those that moved.
    fn find_offsets(&mut self) -> usize {
        let mut moved = 0;
        for entry in &mut self.model.entries {
            let offset = self.cache.table().slots[usize::from(entry.slot)].offset();
            if core::mem::replace(&mut entry.offset, offset) != offset {
                assert!(!entry.is_fixed(), "a locked or reserved value moved");
                moved += entry.value.len();
            }
        }
        moved
    }

    /// Adds to the model the block that the cache has just made for `entry`.
    fn push(&mut self, entry: Entry, states: States) {
        let table = self.cache.table();
        let slot = table.find(&entry.key, entry.key.digest(), states).index().unwrap();
        let offset = table.slots[usize::from(slot)].offset();
        self.model.entries.push(Entry { slot, offset, ..entry });
    }

    fn note_peak(&mut self, lent: usize) {
        self.tally.peak = self.tally.peak.max(self.model.capacity - self.model.free() + lent);
    }

    fn paint_above_the_capacity(&mut self) {
        self.cache.memory.parts().bytes[self.model.capacity..].fill(PAINT);
    }

    /// Takes the observer's next departure, which must have this cause and an entry's bytes.
    fn departure(&mut self, cause: Cause) -> Entry {
        let heard = self.cache.observer_mut().departures.pop_front();
        let (key, value, heard) = heard.unwrap_or_else(|| panic!("nothing was {cause:?}"));
        let position = self.model.position(key).expect("what left was no entry");
        let entry = self.model.entries[position].clone();
        assert!(heard == cause && value == entry.value, "{key} was {heard:?}, not {cause:?}");
        self.model.discard(position);
        self.tally.evictions += u64::from(cause == Cause::Evicted);
        entry
    }

    /// Most calls begin by dropping what has expired.
    fn expire(&mut self) {
        let now = self.model.now;
        while self.model.entries.iter().any(|entry| entry.has_expired(now)) {
            assert!(self.departure(Cause::Expired).has_expired(now), "an entry expired early");
            self.tally.expiries += 1;
        }
    }

    fn hit(&mut self, key: u32) {
        let position = self.model.position(key).unwrap();
        self.requests.push((key, self.model.entries[position].value.len()));
        self.tally.hits += 1;
        self.model.hit(position);
    }

    fn get(&mut self, key: u32, writes: bool) {
        let answer = self.cache.get_entry(&key).map(|(value, meta)| {
            let seen = value.to_vec();
            if writes {
                value.reverse();
            }
            (seen, meta)
        });
        self.expire();
        let expected = self.model.entry(key);
        assert!(answer == expected.as_ref().map(|entry| (entry.value.clone(), entry.meta)));
        match expected {
            None => self.tally.misses += 1,
            Some(entry) => {
                if writes {
                    entry.value.reverse();
                }
                self.hit(key);
            }
        }
    }
}
