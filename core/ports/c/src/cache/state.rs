//! A cache laid out in the caller's bytes, and the steps that both kinds of key share.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ops::Range;

use cellcity_arena::cache::{Deadline, Filled, Ghost, Key, MAX_ENTRIES, Observer, Parts, Slot};
use cellcity_arena::{Adaptive, AdmitError, FillError};

use super::observer::{Recording, Watchers};
use super::options::{CacheOptions, CallerClock, Chosen, Meta};
use super::policy::{ChosenPolicy, Policy};
use crate::block::{Block, addresses, ensure_apart};
use crate::pointer::{address_of, array, give};
use crate::sizes::{self, Formula};
use crate::status::Status;

/// cbindgen:ignore
pub(super) type Entries<K = u64, O = Watchers> = cellcity_arena::Cache<'static, K, Chosen, O>;

/// A cache of values of any length under a hard limit, with 64-bit keys. A value is admitted if it fits
/// beside the entries that are kept. Running out of slots evicts, as running out of bytes does.
pub struct Cache(pub(super) Object<u64, Watchers>);

/// A cache whose keys are strings of up to 65,535 bytes, which are stored with their values.
pub struct NamedCache(pub(super) Object<[u8], Recording<[u8]>>);

const _: () = {
    sizes::CACHE.assert_fits::<Cache>(0, size_of::<u64>() + size_of::<Slot>());
    sizes::NAMED_CACHE.assert_fits::<NamedCache>(0, size_of::<u16>() + size_of::<Slot>());
    assert!(sizes::ADAPTIVE.bytes(1) == size_of::<Adaptive>() + size_of::<Ghost>());
    assert!(sizes::META.bytes(1) == size_of::<Meta>());
    assert!(sizes::DEADLINE.bytes(1) == size_of::<Deadline>());
};

/// The figures of a cache's refusal, in bytes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct CacheRefusal {
    /// What was asked for. If pins keep a capacity from shrinking: what was to be given up. For
    /// `_OVER_MAX_MOVE`: what would have to move.
    pub needed: usize,
    /// The most that could be had, or moved.
    pub available: usize,
}

/// A value, and what is kept with it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CacheEntry {
    pub value: *mut c_void,
    pub len: usize,
    /// When it expires, or `UINT64_MAX` for never.
    pub deadline: u64,
    /// All zeroes, unless it was set.
    pub meta: Meta,
}

/// cbindgen:ignore
pub(super) struct Object<K: Key + ?Sized + 'static, O> {
    pub entries: Entries<K, O>,
    pub last_refusal: CacheRefusal,
    /// The slot of the entry that the last `_DIRTY` refusal named.
    pub last_dirty: u16,
    memory: Range<usize>,
    options: Flags,
}

#[derive(Clone, Copy)]
struct Flags {
    keeps_meta: bool,
    zeroes: bool,
}

impl<K: Key<Stored: Default> + ?Sized, O: Observer<K> + Default> Object<K, O> {
    /// `wrap` makes the type that C holds, whose state `formula` sizes.
    pub fn place<T: 'static>(
        (mut state, memory): (Block, Block),
        options: &CacheOptions,
        formula: &Formula,
        wrap: fn(Self) -> T,
    ) -> Result<*mut T, Status> {
        let policy = Policy::from_number(options.policy)?;
        let align = Some(options.align).filter(|align| align.is_power_of_two());
        let align = align.ok_or(Status::OutOfRange)?;
        let wanted = [policy.is_adaptive(), options.keep_meta, options.now.is_some()];
        let extras = [&sizes::ADAPTIVE, &sizes::META, &sizes::DEADLINE].into_iter().zip(wanted);
        let whole =
            extras.filter(|extra| extra.1).fold(*formula, |sum, (extra, _)| sum.plus(extra));
        let count = state.items(&whole, 1)?.min(MAX_ENTRIES);
        let [ghosts, metas, deadlines] = wanted.map(|is_wanted| if is_wanted { count } else { 0 });

        // From the most aligned to the least, so that no padding lies between them.
        let (place, memory_range) = (state.handle()?, memory.addresses());
        let deadlines = state.array(deadlines, Deadline::default())?;
        let is_wide = align_of::<K::Stored>() > align_of::<Slot>();
        let wide_keys = state.array(if is_wide { count } else { 0 }, K::Stored::default())?;
        let slots = state.array(count, Slot::EMPTY)?;
        let (metas, ghosts) = (state.array(metas, [0; 4])?, state.array(ghosts, Ghost::default())?);
        let keys = if is_wide { wide_keys } else { state.array(count, K::Stored::default())? };
        let policy = ChosenPolicy::place(policy, &mut state)?;

        let parts = Parts { bytes: memory.into_bytes()?, slots, keys, metas, deadlines, ghosts };
        let mut entries = Entries::from_parts(parts, align, policy, O::default())
            .map_err(|_| Status::OutOfRange)?;
        *entries.clock_mut() = CallerClock { now: options.now, context: options.context };
        Ok(place.write(wrap(Self {
            entries,
            last_refusal: CacheRefusal::default(),
            last_dirty: u16::MAX,
            memory: memory_range,
            options: Flags { keeps_meta: options.keep_meta, zeroes: !options.skip_zeroing },
        })))
    }
}

impl<K: Key + ?Sized, O: Observer<K>> Object<K, O> {
    /// Runs a call that may be refused, and keeps the figures if it is.
    pub fn admit<'a, T>(
        &'a mut self,
        call: impl FnOnce(&'a mut Entries<K, O>) -> Result<T, AdmitError>,
    ) -> Result<T, Status> {
        call(&mut self.entries).map_err(|error| {
            match error {
                AdmitError::NeverFits { needed, capacity: available }
                | AdmitError::PinsInTheWay { needed, available }
                | AdmitError::OverMaxMove { size: needed, max_move: available } => {
                    self.last_refusal = CacheRefusal { needed, available };
                }
                AdmitError::Dirty(entry) => self.last_dirty = entry.0,
                _ => {}
            }
            error.into()
        })
    }

    /// Like [`admit`](Self::admit), for a call whose fill may fail.
    pub fn admit_filled<'a, T>(
        &'a mut self,
        call: impl FnOnce(&'a mut Entries<K, O>) -> Result<T, FillError<()>>,
    ) -> Result<T, Status> {
        self.admit(|entries| match call(entries) {
            Ok(value) => Ok(Ok(value)),
            Err(FillError::Fill(())) => Ok(Err(Status::FillFailed)),
            Err(FillError::Refused(error)) => Err(error),
        })?
    }

    /// What makes bytes fit to be lent out, and gives their address.
    pub fn lender(&self) -> impl Fn(&mut [u8]) -> *mut c_void + use<K, O> {
        let zeroes = self.options.zeroes;
        move |bytes| {
            if zeroes {
                bytes.fill(0);
            }
            address_of(bytes)
        }
    }

    /// Making room moves the cache's own bytes, so the caller's must lie elsewhere.
    pub unsafe fn outside<'a>(&self, first: *const c_void, len: usize) -> Result<&'a [u8], Status> {
        let bytes = unsafe { array(first.cast(), len) }?;
        ensure_apart(self.memory.clone(), addresses(first, len)).map(|()| bytes)
    }

    pub fn get(
        &mut self,
        key: &K,
        entry: Option<&mut MaybeUninit<CacheEntry>>,
    ) -> Result<(), Status> {
        let found = CacheEntry::of(self.entries.get_entry(key).ok_or(Status::Absent)?);
        self.give_with_deadline(key, found, entry);
        Ok(())
    }

    pub fn get_or_fill(
        &mut self,
        (key, borrowed): (K::Arg<'_>, &K),
        max_len: usize,
        fill: impl FnOnce(&mut CacheEntry) -> bool,
        entry: Option<&mut MaybeUninit<CacheEntry>>,
    ) -> Result<(), Status> {
        let (lend, keeps_meta, has_clock) =
            (self.lender(), self.options.keeps_meta, self.has_clock());
        let fill = |bytes: &mut [u8]| {
            let mut draft = CacheEntry { value: lend(bytes), ..CacheEntry::of((bytes, [0; 4])) };
            let is_filled = fill(&mut draft);
            // What could not be kept must not be dropped unnoticed.
            let can_keep = (keeps_meta || draft.meta.words == [0; 4])
                && (has_clock || draft.deadline == u64::MAX);
            let filled = Filled::new(draft.len).meta(draft.meta.words).deadline(draft.deadline);
            (is_filled && can_keep).then_some(filled).ok_or(())
        };
        let found = self.admit_filled(|entries| entries.get_or_fill_entry(key, max_len, fill))?;
        let found = CacheEntry::of(found);
        self.give_with_deadline(borrowed, found, entry);
        Ok(())
    }

    pub fn set_meta(&mut self, key: &K, meta: &Meta) -> Result<(), Status> {
        self.options.keeps_meta.then_some(()).ok_or(Status::NotConfigured)?;
        Ok(self.entries.set_meta(key, meta.words)?)
    }

    pub fn set_deadline(&mut self, key: &K, time: u64) -> Result<(), Status> {
        self.has_clock().then_some(()).ok_or(Status::NotConfigured)?;
        Ok(self.entries.set_deadline(key, time)?)
    }

    fn has_clock(&self) -> bool {
        self.entries.clock().now.is_some()
    }

    fn give_with_deadline(
        &self,
        key: &K,
        found: CacheEntry,
        entry: Option<&mut MaybeUninit<CacheEntry>>,
    ) {
        // An entry that has expired since it was found has no deadline to read.
        let deadline = match self.has_clock() {
            true => self.entries.deadline(key).or((!self.entries.contains_key(key)).then_some(0)),
            false => None,
        };
        give(entry, CacheEntry { deadline: deadline.unwrap_or(u64::MAX), ..found });
    }
}

impl CacheEntry {
    fn of((value, words): (&mut [u8], [u32; 4])) -> Self {
        Self {
            len: value.len(),
            value: address_of(value),
            deadline: u64::MAX,
            meta: Meta { words },
        }
    }
}
