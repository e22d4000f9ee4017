//! The calls that keep entries, and those that take them out.

use super::super::model::{Entry, Life};
use super::super::std::vec::Vec;
use super::{Audited, Call};
use crate::cache::{Cause, EntryError, Evictor, Storage, Width};
use crate::link::Link;

fn obstacle(entry: &Entry, cause: Cause) -> Option<EntryError> {
    let is_pinned = entry.pins > 0 && cause != Cause::Invalidated;
    let dirty = (entry.life == Life::Dirty).then_some(EntryError::Dirty);
    is_pinned.then_some(EntryError::Pinned).or(dirty)
}

impl<S: Storage<Key = u32>, P: Evictor, W: Width> Audited<S, P, W> {
    pub(super) fn remove(&mut self, key: u32, cause: Cause) {
        let answer = match cause {
            Cause::Removed => self.cache.remove(&key).map(|value| Some(value.to_vec())),
            _ => self.cache.invalidate(&key).map(|()| None),
        };
        self.expire();
        if let Some(obstacle) = self.model.entry(key).and_then(|entry| obstacle(entry, cause)) {
            return assert_eq!(answer, Err(obstacle));
        }
        self.model.cancel(key);
        if self.model.position(key).is_none() {
            return assert_eq!(answer, Err(EntryError::Absent));
        }
        let gone = self.departure(cause);
        assert!(gone.key == key && answer.unwrap().is_none_or(|value| value == gone.value));
    }

    pub(super) fn pop(&mut self) {
        let answer = self.cache.pop().map(|(key, value)| (*key, value.to_vec()));
        self.expire();
        if self.model.entries.iter().all(Entry::is_kept) {
            return assert_eq!(answer, None);
        }
        let expected = self.model.victim().map(|position| self.model.entries[position].key);
        let gone = self.departure(Cause::Removed);
        assert!(!gone.is_kept() && expected.is_none_or(|key| key == gone.key));
        assert!(answer == Some((gone.key, gone.value)));
    }

    pub(super) fn sweep(&mut self, divisor: u32, cause: Cause) {
        let picks = |key: &u32| key.is_multiple_of(divisor);
        let stayed = match cause {
            Cause::Cleared => self.cache.clear(),
            Cause::Removed => self.cache.retain(|key, _| !picks(key)),
            _ => self.cache.invalidate_where(picks),
        };
        self.expire();
        let picked: Vec<Entry> =
            self.model.entries.iter().filter(|entry| picks(&entry.key)).cloned().collect();
        picked.iter().for_each(|entry| self.model.cancel(entry.key));
        let (staying, going): (Vec<_>, Vec<_>) = (picked.iter().filter(|entry| entry.is_visible()))
            .partition(|entry| obstacle(entry, cause).is_some());
        for _ in going {
            let gone = self.departure(cause);
            assert!(picks(&gone.key) && obstacle(&gone, cause).is_none());
        }
        assert_eq!(stayed, staying.len());
    }

    pub(super) fn count_hold(&mut self, key: u32, call: Call) {
        let (answer, by) = match call {
            Call::Pin(_) => (self.cache.pin(&key).map(|()| None), 1),
            Call::Unpin(_) => (self.cache.unpin(&key).map(|()| None), -1),
            _ => (self.cache.lock(&key).map(|value| Some(value.to_vec())), 1),
        };
        self.expire();
        let expected = self.model.entry(key).ok_or(EntryError::Absent).and_then(|entry| {
            let is_lock = matches!(call, Call::Lock(_));
            let (count, field) =
                if is_lock { (&mut entry.locks, W::LOCKS) } else { (&mut entry.pins, W::PINS) };
            let new = count.checked_add_signed(by).ok_or(EntryError::NotHeld)?;
            *count = Some(new).filter(|&new| new <= field.max).ok_or(EntryError::TooManyHolds)?;
            Ok(is_lock.then(|| entry.value.clone()))
        });
        assert!(answer == expected, "{:?}, not {:?}", answer.err(), expected.err());
    }

    pub(super) fn unlock(&mut self, key: u32, named: Option<usize>) {
        let entries = &mut self.model.entries;
        let answer = match named {
            None => self.cache.unlock(&key),
            Some(named) => {
                let address = self.cache.table().value(Link::to(entries[named].slot)).as_ptr();
                self.cache.unlock_at(&key, address)
            }
        };
        let is_locked = |entry: &Entry| entry.key == key && entry.locks > 0;
        let locked: Vec<usize> = (0..entries.len()).filter(|&at| is_locked(&entries[at])).collect();
        if locked.is_empty() {
            let has_entry = self.model.position(key).is_some();
            return assert_eq!(answer.unwrap_err() == EntryError::NotHeld, has_entry);
        }
        assert_eq!(answer, Ok(()));
        let is_alone = |named: usize| {
            let is_twin = |at: &&Entry| at.key == key && at.offset == entries[named].offset;
            entries.iter().filter(is_twin).filter(|at| at.is_fixed() && !at.is_reserved()).count()
                == 1
        };
        let named = named.filter(|&named| locked.contains(&named) && is_alone(named));
        // Which of several hidden values loses the lock is the cache's choice.
        let has_lost = |&at: &usize| {
            self.cache.table().slots[usize::from(entries[at].slot)].read(W::LOCKS)
                < entries[at].locks
        };
        let loser = locked.iter().copied().find(has_lost).expect("no lock was undone");
        assert!(named.is_none_or(|named| named == loser));
        entries[loser].locks -= 1;
        if named.is_none() && locked.len() > 1 {
            assert!(!entries[loser].is_visible(), "the entry lost a lock that may be another's");
            entries[loser].life = Life::Pooled;
        }
        if !entries.iter().any(is_locked) {
            let pooled = entries.iter_mut().filter(|at| at.key == key && at.life == Life::Pooled);
            pooled.for_each(|entry| entry.life = Life::Hidden);
        }
        self.model.free_unread();
    }

    pub(super) fn mark(&mut self, key: u32, call: Call) {
        let now = self.model.now;
        let answer = match call {
            Call::MarkDirty(_) => self.cache.mark_dirty(&key).map(drop),
            Call::MarkClean(_) => self.cache.mark_clean(&key),
            Call::SetDeadline(_, delay) => self.cache.set_deadline(&key, now + delay),
            _ => {
                let mut scope = self.cache.scope();
                let held = scope
                    .hold(&key)
                    .map(|held| assert!(scope.peek(&key) == Some(scope.value(held))));
                core::mem::forget(scope);
                held
            }
        };
        self.expire();
        let Some(entry) = self.model.entry(key) else {
            return assert_eq!(answer, Err(EntryError::Absent));
        };
        assert_eq!(answer, Ok(()));
        match call {
            Call::MarkDirty(_) => {
                entry.life = Life::Dirty;
                self.model.cancel(key);
            }
            Call::MarkClean(_) => entry.life = Life::Clean,
            Call::SetDeadline(_, delay) => entry.deadline = Some(now + delay),
            _ => entry.is_held = true,
        }
    }

    pub(super) fn flush(&mut self, mut successes: usize) {
        let dirty = self.model.entries.iter().filter(|entry| entry.life == Life::Dirty).count();
        assert_eq!(self.cache.dirty_entries().count(), dirty);
        let expected = if successes < dirty { Err(()) } else { Ok(()) };
        let answer = self.cache.flush(|&key, value| {
            let entry = self.model.entry(key).unwrap();
            assert!(entry.life == Life::Dirty && entry.value == value);
            successes = successes.checked_sub(1).ok_or(())?;
            entry.life = Life::Clean;
            Ok(())
        });
        assert_eq!(answer, expected);
    }
}
