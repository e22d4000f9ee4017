//! The cache's functions, for either storage `S` and any policy `P`.

use core::fmt::Display;
use core::hint::black_box;

use cellcity_arena::cache::{
    Borrowed, CacheInner, Clock, Filled, Ghost, Key, Observer, Owned, Recorder, Reservation,
    Roster, Scope, Slot, Storage, Ticket, aligned_cache_bytes, buffer_bytes, fixed_cache_bytes,
};
use cellcity_arena::order::{Evict, Order, Queue, evict_until_granted};
use cellcity_arena::{
    Adaptive, AdmitError, Config, EntryError, Fifo, FillError, Lru, Mode, NarrowSlot, Refusal,
    SetupError, Sieve, config,
};

use crate::{keep, opaque};

/// The storage of a static of 64 KiB.
pub type Glyphs = Owned<u32, 57_000, 300, u8>;

/// The 13 calls that most firmware makes: to read, store, remove, pin and lock.
pub fn keep_everyday_calls<S: Storage, P: Config, O: Observer<S::Key>>() {
    fn get_or_insert<'a, S: Storage, P: Config, O: Observer<S::Key>>(
        cache: &'a mut CacheInner<S, P, O>,
        key: <S::Key as Key>::Arg<'_>,
        len: usize,
    ) -> Result<&'a mut [u8], FillError<()>> {
        CacheInner::get_or_insert_with(cache, key, len, |bytes| answer(bytes, Ok(())))
    }
    keep![
        get_or_insert::<S, P, O>,
        CacheInner::<S, P, O>::set_mode,
        CacheInner::<S, P, O>::get,
        CacheInner::<S, P, O>::get_mut,
        CacheInner::<S, P, O>::peek,
        CacheInner::<S, P, O>::insert,
        CacheInner::<S, P, O>::remove,
        CacheInner::<S, P, O>::clear,
        CacheInner::<S, P, O>::pin,
        CacheInner::<S, P, O>::unpin,
        CacheInner::<S, P, O>::lock,
        CacheInner::<S, P, O>::unlock,
        CacheInner::<S, P, O>::stats,
    ];
}

/// A callback that may do anything with `shown`, and give any answer.
fn answer<T>(shown: impl Sized, answer: T) -> T {
    opaque(shown);
    black_box(answer)
}

/// The rest, but for the checker and deadlines.
pub fn keep_other_calls<S: Storage, P: Config, O: Observer<S::Key>>() {
    fn with_callbacks<S: Storage, P: Config, O: Observer<S::Key>>(
        cache: &mut CacheInner<S, P, O>,
        key: <S::Key as Key>::Arg<'_>,
        filled: Filled<P::Meta, <P::Clock as cellcity_arena::cache::Timing>::Deadline>,
        len: usize,
    ) {
        let write = |key: &S::Key, value: &[u8]| answer((key, value), Ok::<(), ()>(()));
        CacheInner::iter(cache).for_each(opaque);
        CacheInner::iter_mut(cache).for_each(opaque);
        opaque(CacheInner::get_or_fill(cache, key, len, |bytes| answer(bytes, Ok::<_, ()>(0))));
        opaque(CacheInner::get_or_fill_entry(cache, key, len, |bytes| {
            answer(bytes, Ok::<_, ()>(filled))
        }));
        opaque(CacheInner::retain(cache, |key, value| answer((key, value), true)));
        opaque(CacheInner::invalidate_where(cache, |key| answer(key, true)));
        let entry = CacheInner::dirty_entries(cache).next();
        opaque(entry.map(|entry| CacheInner::flush_entry(cache, entry, write)));
        opaque(CacheInner::flush(cache, write));
        opaque(
            Reservation::new(&mut *cache, key, len)
                .map(|mut new| Reservation::write(&mut new, |bytes| opaque(bytes))),
        );
        opaque(CacheInner::scope(cache));
    }
    type Own<'a, S, P, O> = &'a mut CacheInner<S, P, O>;
    keep![
        with_callbacks::<S, P, O>,
        CacheInner::<S, P, O>::get_as::<u16>,
        CacheInner::<S, P, O>::get_mut_as::<u16>,
        CacheInner::<S, P, O>::resize,
        CacheInner::<S, P, O>::set_capacity,
        CacheInner::<S, P, O>::get_entry,
        CacheInner::<S, P, O>::peek_mut,
        CacheInner::<S, P, O>::meta,
        CacheInner::<S, P, O>::set_meta,
        CacheInner::<S, P, O>::contains_key,
        CacheInner::<S, P, O>::is_pinned,
        CacheInner::<S, P, O>::invalidate,
        CacheInner::<S, P, O>::pop,
        CacheInner::<S, P, O>::unlock_at,
        CacheInner::<S, P, O>::reserve,
        CacheInner::<S, P, O>::is_on_its_way,
        CacheInner::<S, P, O>::insert_dirty,
        CacheInner::<S, P, O>::mark_dirty,
        CacheInner::<S, P, O>::mark_clean,
        CacheInner::<S, P, O>::is_dirty,
        CacheInner::<S, P, O>::dirty_entry,
        CacheInner::<S, P, O>::len,
        CacheInner::<S, P, O>::is_empty,
        CacheInner::<S, P, O>::max_entries,
        CacheInner::<S, P, O>::capacity,
        CacheInner::<S, P, O>::max_capacity,
        CacheInner::<S, P, O>::used_bytes,
        CacheInner::<S, P, O>::free_bytes,
        CacheInner::<S, P, O>::mode,
        CacheInner::<S, P, O>::reset_stats,
        CacheInner::<S, P, O>::observer,
        CacheInner::<S, P, O>::observer_mut,
        Reservation::<Own<S, P, O>>::bytes,
        Reservation::<Own<S, P, O>>::cache,
        Reservation::<Own<S, P, O>>::commit,
        Reservation::<Own<S, P, O>>::commit_entry,
        Reservation::<Own<S, P, O>>::abort,
        Reservation::<Own<S, P, O>>::detach,
        Reservation::<Own<S, P, O>>::resume,
        Scope::<S, P, O>::hold,
        Scope::<S, P, O>::value,
        Scope::<S, P, O>::entry,
    ];
}

struct AnyClock;

impl Clock for AnyClock {
    const NEW: Self = Self;

    fn now(&self) -> u64 {
        black_box(0)
    }
}

struct AnyOutput;

impl core::fmt::Write for AnyOutput {
    fn write_str(&mut self, line: &str) -> core::fmt::Result {
        answer(line, Ok(()))
    }
}

config! { struct Everything { policy: Adaptive, slot: NarrowSlot, meta: [u16; 3], clock: AnyClock, align: 4 } }

/// Both storages, each policy and option, and the layer below.
pub fn keep_everything() {
    type Lent = Borrowed<'static, u32>;
    type Named = Borrowed<'static, str>;
    type OnEvict = fn(&u32, &[u8]);
    fn keep_calls<S: Storage, P: Config, O: Observer<S::Key>>() {
        keep_everyday_calls::<S, P, O>();
        keep_other_calls::<S, P, O>();
        keep![CacheInner::<S, P, O>::check];
    }
    keep_calls::<Glyphs, Sieve, ()>();
    keep_calls::<Owned<u32, 64, 4, u32>, Fifo, Recorder<AnyOutput>>();
    keep_calls::<Lent, Lru, OnEvict>();
    keep_calls::<Named, Everything, Recorder<AnyOutput>>();
    keep![
        CacheInner::<Glyphs, Lru, ()>::new,
        CacheInner::<Glyphs, Lru, OnEvict>::with_observer,
        CacheInner::<Lent, Lru, ()>::new,
        CacheInner::<Lent, Lru, ()>::aligned,
        CacheInner::<Lent, Lru, ()>::in_buffer,
        CacheInner::<Lent, Lru, ()>::with_policy::<Sieve>,
        CacheInner::<Lent, Lru, ()>::observed_by::<OnEvict>,
        CacheInner::<Named, Everything, ()>::configured,
        CacheInner::<Named, Everything, ()>::from_parts,
        CacheInner::<Named, Everything, ()>::buffer_bytes,
        CacheInner::<Named, Everything, ()>::set_deadline,
        CacheInner::<Named, Everything, ()>::deadline,
        CacheInner::<Named, Everything, ()>::clock,
        CacheInner::<Named, Everything, ()>::clock_mut,
        Roster::<Slot, Ghost>::slots,
        Roster::<Slot, Ghost>::entries,
        Roster::<Slot, Ghost>::is_entry,
        Roster::<Slot, Ghost>::is_evictable,
        Roster::<Slot, Ghost>::size,
        Roster::<Slot, Ghost>::queue,
        Roster::<Slot, Ghost>::history,
        Roster::<Slot, Ghost>::set_history,
        Roster::<Slot, Ghost>::ghosts,
        Filled::new,
        Filled::<()>::meta::<u8>,
        Filled::<()>::deadline,
        Ticket::into_bits,
        Ticket::from_bits,
        Recorder::<AnyOutput>::new,
        Recorder::<AnyOutput>::output,
        Mode::bounded_for,
        fixed_cache_bytes::<Sieve>,
        aligned_cache_bytes::<Everything>,
        buffer_bytes::<u32>,
        <AdmitError as Display>::fmt,
        <EntryError as Display>::fmt,
        <SetupError as Display>::fmt,
        <FillError<EntryError> as Display>::fmt,
    ];
    keep_order();
}

fn keep_order() {
    struct AnyEntries;
    impl Evict for AnyEntries {
        fn victim(&mut self) -> Option<u16> {
            black_box(None)
        }

        fn evict(&mut self, slot: u16) {
            opaque(slot);
        }
    }
    fn with_callbacks(order: &Order<Sieve>, slots: &[Slot]) {
        Order::iter(order, slots).for_each(opaque);
        opaque(evict_until_granted(&mut AnyEntries, |_| black_box(Ok::<(), Refusal>(()))));
    }
    keep![
        with_callbacks,
        Order::<Sieve>::new,
        Order::<Sieve>::insert::<Slot>,
        Order::<Sieve>::touch::<Slot>,
        Order::<Sieve>::remove::<Slot>,
        Order::<Sieve>::victim::<Slot>,
        Order::<Sieve>::check::<Slot>,
        Queue::<Slot>::oldest,
        Queue::<Slot>::newest,
        Queue::<Slot>::newer,
        Queue::<Slot>::older,
        Queue::<Slot>::make_newest,
        Queue::<Slot>::mark,
        Queue::<Slot>::set_mark,
        Queue::<Slot>::is_evictable,
    ];
}
