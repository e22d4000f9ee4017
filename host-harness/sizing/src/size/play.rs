//! One run: the log through the real cache, audited. No value is ever read, so none is written or copied.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::hash::{Hash, Hasher};

use cellcity_arena::cache::{Deadline, Evictor, Parts, Reservation, Slot, Ticket, word_with_hash};
use cellcity_arena::{
    Adaptive, AdaptiveBytes, AdmitError, Cache, Fifo, FillError, Lru, Mode, Sieve,
};

use super::declared::{Declared, SetClock};
use super::ledger::Ledger;
use super::log::{Op, Spelled, Step};
use super::run::Split;
use super::shape::Shape;
use super::{Error, Log, Policy, Run};

/// Progress is told after this many steps.
const BATCH: usize = 1 << 14;

/// A key's number in the log, with a word that gives it the hash that it has in the firmware.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Played {
    pub number: u32,
    pub word: u32,
}

impl Hash for Played {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.word);
    }
}

type Simulated<P> = Declared<P, Slot, SetClock, Ledger>;

/// `on_played` is told of each number of steps that has been played.
pub fn play(log: &Log, shape: Shape, split: Split, on_played: &dyn Fn(u64)) -> Result<Run, Error> {
    let play = match shape.policy {
        Policy::Lru => play_with::<Lru>,
        Policy::Fifo => play_with::<Fifo>,
        Policy::Sieve => play_with::<Sieve>,
        Policy::Adaptive => play_with::<Adaptive>,
        Policy::AdaptiveBytes => play_with::<AdaptiveBytes>,
    };
    let run = play(log, Run::blank(shape, split), on_played);
    run.map_err(|cause| Error::Audit(format!("{} with {split:?}: {cause}", shape.policy)))
}

fn play_with<P: Evictor>(log: &Log, mut run: Run, on_played: &dyn Fn(u64)) -> Result<Run, String> {
    let (capacity, align, entries) = (run.bytes as usize, run.align as usize, run.entries.into());
    // The system gives these pages only when they are touched, and few are.
    let mut buffer = vec![0; capacity + align];
    let start = buffer.as_ptr().align_offset(align);
    let longest_insert =
        log.steps.iter().filter(|step| matches!(step.op, Op::InsertDirty | Op::Insert));
    let longest_insert =
        log.is_recorded.then(|| longest_insert.map(|step| step.len as usize).max());
    let zeroes = vec![0; longest_insert.flatten().unwrap_or(0).min(capacity) + (1 << 17) + align];
    let (mut slots, mut keys) = (vec![Slot::EMPTY; entries], vec![Played::default(); entries]);
    let mut ghosts = vec![bytemuck::Zeroable::zeroed(); entries];
    let mut deadlines = vec![Deadline::default(); if log.has_deadlines { entries } else { 0 }];
    let shape = run.shape;
    let keys_played: Vec<_> =
        log.keys.iter().map(|key| (word_with_hash(key.hash), shape.head(key))).collect();
    let (mut ledger, mut sums) = (Ledger::new(log.keys.len(), run.align), [0; 2]);

    for life in log.steps.split(|step| step.op == Op::Restart) {
        let (bytes, slots, keys, ghosts) =
            (&mut buffer[start..][..capacity], &mut slots, &mut keys, &mut ghosts);
        let parts = Parts { bytes, slots, keys, metas: &mut [], deadlines: &mut deadlines, ghosts };
        let mut cache =
            Cache::from_parts(parts, align, P::EMPTY, ledger).map_err(|cause| cause.to_string())?;
        if let Some(max_move) = run.max_move {
            cache
                .set_mode(Mode::Bounded { slack: run.slack as usize, max_move: max_move as usize });
        }
        let mut player = Player::<P> {
            cache,
            log,
            keys: &keys_played,
            zeroes: &zeroes,
            run: &mut run,
            sums: &mut sums,
            tickets: HashMap::new(),
            last_hit: HashMap::new(),
            lifetimes: HashMap::new(),
            awaits_deadline: None,
        };
        for batch in life.chunks(BATCH) {
            batch.iter().try_for_each(|&step| player.play(step))?;
            on_played(batch.len() as u64);
        }
        ledger = player.finish()?;
    }
    Ok(Run { mean_len: sums[0] as f64 / sums[1].max(1) as f64, ..run })
}

/// One life of a cache, from a start to a restart.
struct Player<'a, P: Evictor> {
    cache: Cache<'a, Played, Simulated<P>>,
    log: &'a Log,
    /// Each key's word, and the bytes that it takes before its value.
    keys: &'a [(u32, u32)],
    zeroes: &'a [u8],
    run: &'a mut Run,
    /// The used bytes and the entries, summed over the admissions.
    sums: &'a mut [u64; 2],
    /// Each key's reservations, oldest first. `None` for one that this cache did not need or grant.
    tickets: HashMap<u32, VecDeque<Option<Ticket>>>,
    /// Whether the key's last plain look-up hit.
    last_hit: HashMap<u32, bool>,
    /// How long the key's last value had to live.
    lifetimes: HashMap<u32, u64>,
    /// What the last request loaded, and its deadline unless the log gives one. The log gives none
    /// where the recording cache hit.
    awaits_deadline: Option<(Played, u64)>,
}

impl<P: Evictor> Player<'_, P> {
    #[inline]
    fn play(&mut self, step: Step) -> Result<(), &'static str> {
        if !matches!(step.op, Op::Time | Op::SetDeadline)
            && let Some((key, deadline)) = self.awaits_deadline.take()
        {
            let _it_may_have_gone = self.cache.set_deadline(&key, deadline);
        }
        match step.op {
            Op::Time => self.cache.clock_mut().0 = step.time(),
            Op::Sweep => self.sweep(step.key),
            Op::Clear => drop(self.cache.clear()),
            Op::Pop => drop(self.cache.pop()),
            Op::EndScope => self.cache.end_scope(),
            _ => self.play_keyed(step)?,
        }
        self.cache.observer().compare(
            self.cache.len(),
            self.cache.used_bytes(),
            self.log.is_recorded,
        )
    }

    #[inline]
    fn play_keyed(&mut self, step: Step) -> Result<(), &'static str> {
        let (word, head) = self.keys[step.key as usize];
        let key = Played { number: step.key, word };
        let [len, max_len] = [step.len, step.max_len].map(|len| len as usize + head as usize);
        let is_needless = step.is_after_miss && self.last_hit.get(&step.key) == Some(&true);
        match step.op {
            Op::Reserve => {
                let reserve =
                    |this: &mut Self| this.cache.reserve(key, max_len).map(Reservation::detach);
                let ticket = if is_needless { None } else { self.with_room(reserve) };
                self.tickets.entry(step.key).or_default().push_back(ticket);
            }
            _ if is_needless => {}
            Op::GetOrInsert | Op::GetOrInsertFails | Op::GetOrFill | Op::GetOrFillFails => {
                return self.get_or_fill(key, step, len, max_len);
            }
            Op::Get => drop(self.last_hit.insert(step.key, self.cache.get(&key).is_some())),
            Op::GetElseInsert | Op::GetElseLoad if self.cache.get(&key).is_some() => {}
            Op::GetElseInsert | Op::Insert | Op::InsertDirty => self.insert(key, step, len),
            Op::GetElseLoad | Op::Load => {
                let ticket = self
                    .with_room(|this| this.cache.reserve(key, max_len).map(Reservation::detach));
                self.commit(key, ticket, step, len);
            }
            Op::Commit | Op::Abort => {
                let ticket =
                    self.tickets.get_mut(&step.key).and_then(VecDeque::pop_front).flatten();
                self.commit(key, ticket, step, len);
            }
            Op::Resize if self.cache.resize(&key, len).is_ok() => self.admitted(key, step, len),
            Op::Remove => drop(self.cache.remove(&key)),
            Op::Invalidate => drop(self.cache.invalidate(&key)),
            Op::Pin => drop(self.cache.pin(&key)),
            Op::Unpin => drop(self.cache.unpin(&key)),
            Op::Lock => drop(self.cache.lock(&key)),
            Op::Unlock => drop(self.cache.unlock(&key)),
            Op::Hold => drop(std::mem::ManuallyDrop::new(self.cache.scope()).hold(&key)),
            Op::MarkDirty => drop(self.cache.mark_dirty(&key)),
            Op::MarkClean => drop(self.cache.mark_clean(&key)),
            Op::SetDeadline | Op::MoveDeadline => self.set_deadline(key, step),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn get_or_fill(
        &mut self,
        key: Played,
        step: Step,
        len: usize,
        max_len: usize,
    ) -> Result<(), &'static str> {
        let was_resident = self.cache.observer().len_of(key.number) == Some(len as u32);
        let mut is_filled = false;
        let outcome = self.with_room(|this| {
            let mut fill = || {
                is_filled = matches!(step.op, Op::GetOrInsert | Op::GetOrFill);
                if is_filled { Ok(len) } else { Err(()) }
            };
            let value = match step.op {
                Op::GetOrFill | Op::GetOrFillFails => {
                    this.cache.get_or_fill(key, max_len, |_| fill())
                }
                _ => this.cache.get_or_insert_with(key, len, |_| fill().map(drop)),
            };
            match value {
                Err(FillError::Refused(refusal)) => Err(refusal),
                value => Ok(value.is_ok()),
            }
        });
        let is_hit = outcome == Some(true) && !is_filled;
        if is_filled {
            self.admitted(key, step, len);
        }
        self.run.missed_bytes += if is_hit { 0 } else { step.len.into() };
        // Other calls have other reasons to hit.
        let is_as_due = is_hit == was_resident || self.log.is_recorded;
        is_as_due.then_some(()).ok_or("the cache and the ledger disagree on a hit")
    }

    fn insert(&mut self, key: Played, step: Step, len: usize) {
        let stored = self.with_room(|this| match (this.zeroes.get(..len), step.op) {
            (Some(value), Op::InsertDirty) => this.cache.insert_dirty(key, value),
            (Some(value), Op::Insert) => this.cache.insert(key, value),
            // The key has no value to replace, or this one can never fit. Nothing need be copied.
            _ => this.cache.reserve(key, len).and_then(|new| Ok(new.commit(len)?)),
        });
        if stored.is_some() {
            self.admitted(key, step, len);
        }
        let is_for_miss = step.is_after_miss || step.op == Op::GetElseInsert;
        self.run.missed_bytes += if is_for_miss { step.len.into() } else { 0 };
    }

    fn commit(&mut self, key: Played, ticket: Option<Ticket>, step: Step, len: usize) {
        let reservation = ticket.map(|ticket| Reservation::resume(&mut self.cache, ticket));
        if reservation.filter(|_| step.op != Op::Abort).is_some_and(|new| new.commit(len).is_ok()) {
            self.admitted(key, step, len);
            self.run.missed_bytes += u64::from(step.len);
        }
    }

    fn set_deadline(&mut self, key: Played, step: Step) {
        self.lifetimes.insert(key.number, step.time());
        self.awaits_deadline.take_if(|&mut (loaded, _)| loaded == key);
        // If the value has one, then this cache hit where the recording one loaded it.
        if step.op == Op::MoveDeadline || self.cache.deadline(&key).is_none() {
            let _it_may_be_absent = self.cache.set_deadline(&key, self.deadline_after(step.time()));
        }
    }

    fn deadline_after(&self, lifetime: u64) -> u64 {
        self.cache.clock().0.saturating_add(lifetime)
    }

    fn sweep(&mut self, number: u32) {
        let sweep = &self.log.sweeps[number as usize];
        let mut drops = |key: &Played| {
            sweep.verdicts.get(&key.number).copied().unwrap_or_else(|| {
                self.run.inferred_verdicts += 1;
                sweep
                    .would_drop(&Spelled::parse(&self.log.keys[key.number as usize].name).numbers())
            })
        };
        match sweep.overrides_pins {
            true => self.cache.invalidate_where(drops),
            false => self.cache.retain(|key, _| !drops(key)),
        };
    }

    /// Makes a call that needs room. Where a dirty entry is in the way, firmware flushes it and tries again.
    #[inline]
    fn with_room<T>(
        &mut self,
        mut call: impl FnMut(&mut Self) -> Result<T, AdmitError>,
    ) -> Option<T> {
        loop {
            match call(self) {
                Ok(granted) => return Some(granted),
                Err(AdmitError::Dirty(entry)) => {
                    let Ok(()) = self.cache.flush_entry(entry, |_, _| Ok::<(), Infallible>(()));
                }
                Err(refusal) => {
                    self.run.refusals += 1;
                    self.run.never_fit_requests +=
                        u64::from(matches!(refusal, AdmitError::NeverFits { .. }));
                    return None;
                }
            }
        }
    }

    #[inline]
    fn admitted(&mut self, key: Played, step: Step, len: usize) {
        if self.log.has_deadlines && step.op.is_request() {
            let lifetime = self.lifetimes.get(&key.number);
            self.awaits_deadline = lifetime.map(|&lifetime| (key, self.deadline_after(lifetime)));
        }
        self.cache.observer_mut().enter(key.number, len as u32);
        self.run.peak_entries = self.run.peak_entries.max(self.cache.len() as u16);
        self.sums[0] += self.cache.used_bytes() as u64;
        self.sums[1] += self.cache.len() as u64;
    }

    /// Adds this life's counters to the run's, and gives back an empty ledger.
    fn finish(mut self) -> Result<Ledger, String> {
        self.cache.check().map_err(|damage| damage.to_string())?;
        let (run, stats) = (self.run, self.cache.stats());
        if run.max_move.is_some_and(|max_move| stats.worst_move_bytes > max_move) {
            return Err(format!("one call moved {} bytes", stats.worst_move_bytes));
        }
        run.requests += stats.hits + stats.misses;
        run.misses += stats.misses;
        run.evictions += stats.evictions;
        run.out_of_turn_evictions += stats.out_of_turn_evictions;
        run.moved_bytes += stats.moved_bytes;
        run.worst_move_bytes = run.worst_move_bytes.max(stats.worst_move_bytes);

        self.cache.flush(|_, _| Ok::<(), String>(()))?;
        self.cache.invalidate_where(|_| true);
        Ok(std::mem::take(self.cache.observer_mut()))
    }
}
