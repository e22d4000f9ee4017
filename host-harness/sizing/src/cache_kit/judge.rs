//! Plays one sequence, and checks the rules after each call.
//!
//! The model follows what the cache really holds, so a rule that is not promised disturbs no other.

use super::model::{Entry, Model};
use super::outcome::{Call, Report};
use super::rule::{Order, Rule};
use super::sequence::{Aim, Sequence, Step};
use super::states;
use super::subject::Subject;

/// The rule that is broken, and what was seen.
pub type Broken = (Rule, String);

pub struct Judge<'a, S> {
    cache: S,
    budget: usize,
    model: Model,
    calls: &'a mut Vec<Call>,
    /// The rules in its `held` are those to check.
    report: &'a mut Report,
}

impl<'a, S: Subject> Judge<'a, S> {
    pub fn play(
        cache: S,
        sequence: &Sequence,
        order: Option<Order>,
        calls: &'a mut Vec<Call>,
        report: &'a mut Report,
    ) -> Result<(), Broken> {
        let mut judge =
            Self { cache, budget: sequence.budget, model: Model::new(order), calls, report };
        for &step in &sequence.steps {
            judge.step(step, sequence.replaces)?;
        }
        let keys: Vec<u32> = judge.model.entries.iter().map(|entry| entry.key).collect();
        keys.into_iter().try_for_each(|key| judge.get(key))?;
        states::judge(&mut judge.cache, judge.budget, judge.calls, judge.report)
    }

    fn step(&mut self, step: Step, replaces: bool) -> Result<(), Broken> {
        let is_pinned = |key| self.model.get(key).map(|entry| entry.is_pinned);
        match step {
            Step::Insert(key, _) | Step::Remove(key) if is_pinned(key) == Some(true) => Ok(()),
            Step::Insert(key, aim) => {
                if !replaces && is_pinned(key).is_some() {
                    self.remove(key)?;
                }
                self.insert(key, self.length(key, aim))
            }
            Step::Get(key) => self.get(key),
            Step::Remove(key) => self.remove(key),
            Step::TogglePin(key) => is_pinned(key).map_or(Ok(()), |was| self.set_pinned(key, !was)),
        }
    }

    /// The shortest value that is charged at least what `aim` says.
    fn length(&self, key: u32, aim: Aim) -> usize {
        let others = self.model.entries.iter().filter(|entry| entry.key != key);
        let (pinned, unpinned): (Vec<_>, Vec<_>) = others.partition(|entry| entry.is_pinned);
        let beside = |kept: &[&Entry], offset: i8| {
            let taken = pinned.iter().chain(kept).map(|entry| entry.charge).sum();
            self.budget.saturating_sub(taken).saturating_add_signed(offset.into())
        };
        let charge = match aim {
            Aim::Share(share) => ((self.budget as u64 * u64::from(share)) >> 16) as usize,
            Aim::Free(gone, offset) => beside(unpinned.get(gone.into()..).unwrap_or(&[]), offset),
            Aim::Unpinned(offset) => beside(&[], offset),
            Aim::Budget(offset) => self.budget.saturating_add_signed(offset.into()),
        };
        let (mut low, mut high) = (0, charge);
        while low < high {
            match low.midpoint(high) {
                len if self.cache.charge(len) < charge => low = len + 1,
                len => high = len,
            }
        }
        low
    }

    fn insert(&mut self, key: u32, len: usize) -> Result<(), Broken> {
        self.calls.push(Call::Insert(key, len));
        let entry = self.entry(key, len);
        let replaced = self.model.get(key).map_or(0, |old| old.charge);
        let wanted = self.model.used() - replaced + entry.charge;
        self.report.reach.exact_fits += u64::from(wanted == self.budget);
        self.report.reach.one_byte_over += u64::from(wanted == self.budget + 1);

        if !self.cache.insert(key, &entry.value()) {
            return self.judge_refusal(&entry);
        }
        if self.model.remove(key).is_some() {
            self.model.order.take_if(|order| *order != Order::Lru);
        }
        let resident = self.cache.resident();
        self.check(Rule::LastStored, resident.contains(&(key, len)), || {
            format!("key {key} was accepted, but the resident keys and lengths are {resident:?}")
        })?;
        self.judge_victims(&entry, &resident)?;
        self.report.reach.value_bytes = self.report.reach.value_bytes.max(len);
        self.model.entries.push(entry);
        self.judge_state(Rule::Victims)
    }

    fn judge_refusal(&mut self, refused: &Entry) -> Result<(), Broken> {
        let pinned_bytes: usize = self.model.pinned().map(|entry| entry.charge).sum();
        let can_fit = self.fits(pinned_bytes + refused.charge, self.model.pinned().count() + 1);
        self.check(Rule::Admission, !can_fit, || {
            format!("{} bytes were refused, with {pinned_bytes} pinned", refused.charge)
        })?;
        let (before, mut after) = (self.expected(), self.cache.resident());
        after.sort_unstable();
        self.check(Rule::Refusal, before == after, || {
            format!("the resident keys and lengths were {before:?}, and are {after:?}")
        })?;
        self.judge_state(Rule::Refusal)
    }

    fn judge_victims(&mut self, new: &Entry, resident: &[(u32, usize)]) -> Result<(), Broken> {
        let victims = self.missing(resident);
        let keys = |entries: &[Entry]| entries.iter().map(|entry| entry.key).collect::<Vec<_>>();
        self.report.reach.victims = self.report.reach.victims.max(victims.len());
        // Without an order, any victim may have been the last, so the largest has the benefit of the doubt.
        let Some(mut last) = victims.iter().max_by_key(|victim| victim.charge).cloned() else {
            return Ok(());
        };
        self.judge_pins(&victims)?;

        if self.model.order.is_some() {
            let due: Vec<Entry> = victims.iter().map_while(|_| self.model.evict()).collect();
            let is_due = victims.iter().all(|victim| self.model.get(victim.key).is_none());
            self.check(Rule::Order, is_due, || {
                format!("the keys {:?} went, where {:?} were due", keys(&victims), keys(&due))
            })?;
            last = due.last().cloned().unwrap_or(last);
        }
        self.model.remove_all(&victims);
        let with_last = self.model.used() + new.charge + last.charge;
        self.check(Rule::Victims, !self.fits(with_last, self.model.entries.len() + 2), || {
            format!("key {} went, though with it there would be {with_last} bytes", last.key)
        })
    }

    fn judge_pins(&mut self, gone: &[Entry]) -> Result<(), Broken> {
        if self.model.pinned().next().is_none() {
            return Ok(());
        }
        let pinned: Vec<u32> =
            gone.iter().filter(|entry| entry.is_pinned).map(|entry| entry.key).collect();
        self.check(Rule::Pins, pinned.is_empty(), || format!("the pinned keys {pinned:?} went"))
    }

    fn get(&mut self, key: u32) -> Result<(), Broken> {
        self.calls.push(Call::Get(key));
        let (found, stored) = (self.cache.get(key), self.model.get(key).map(Entry::value));
        if found.is_some() || stored.is_some() {
            self.check(Rule::LastStored, found == stored, || match (&found, &stored) {
                (None, _) => format!("key {key} is resident, but missed"),
                (_, None) => format!("key {key} is not resident, but hit"),
                (Some(_), Some(_)) => format!("key {key} has other bytes than were stored"),
            })?;
        }
        self.model.touch(key);
        self.judge_state(Rule::Victims)
    }

    fn remove(&mut self, key: u32) -> Result<(), Broken> {
        self.calls.push(Call::Remove(key));
        self.cache.remove(key);
        self.model.remove(key);
        self.judge_state(Rule::Victims)
    }

    fn set_pinned(&mut self, key: u32, is_pinned: bool) -> Result<(), Broken> {
        self.calls.push(Call::SetPinned(key, is_pinned));
        if self.cache.set_pinned(key, is_pinned) {
            self.model.set_pinned(key, is_pinned);
        }
        self.judge_state(Rule::Victims)
    }

    /// What must hold after any call. An entry that has gone unexplained breaks `if_lost`.
    fn judge_state(&mut self, if_lost: Rule) -> Result<(), Broken> {
        let mut resident = self.cache.resident();
        resident.sort_unstable();
        let lost = self.missing(&resident);
        if let Some(first) = lost.first() {
            self.judge_pins(&lost)?;
            self.check(if_lost, false, || format!("key {} went, to make no room", first.key))?;
            self.model.remove_all(&lost);
        }
        let expected = self.expected();
        if resident != expected {
            self.check(Rule::LastStored, false, || {
                format!("the resident keys and lengths are {resident:?}, and not {expected:?}")
            })?;
            let adopt = |&(key, len): &(u32, usize)| {
                let is_pinned = self.model.get(key).is_some_and(|entry| entry.is_pinned);
                Entry { is_pinned, ..self.entry(key, len) }
            };
            let entries = resident.iter().map(adopt).collect();
            self.model = Model::new(None);
            self.model.entries = entries;
        }

        let (reported, sum) = (self.cache.reported_bytes(), self.model.used());
        let detail = || format!("it reports {reported} bytes, and its entries take {sum}");
        self.check(Rule::Accounting, reported == sum, detail)?;
        self.check(Rule::Budget, reported.max(sum) <= self.budget, detail)?;

        let reach = &mut self.report.reach;
        reach.entries = reach.entries.max(resident.len());
        reach.pinned = reach.pinned.max(self.model.pinned().count());
        Ok(())
    }

    fn check(
        &mut self,
        rule: Rule,
        holds: bool,
        detail: impl FnOnce() -> String,
    ) -> Result<(), Broken> {
        match self.report.held.get_mut(&rule) {
            Some(times) if holds => *times += 1,
            Some(_) => return Err((rule, detail())),
            None => {}
        }
        Ok(())
    }

    fn entry(&self, key: u32, len: usize) -> Entry {
        let (charge, serial) = (self.cache.charge(len), self.calls.len());
        Entry { key, len, charge, serial, is_pinned: false, is_marked: false }
    }

    fn fits(&self, bytes: usize, entries: usize) -> bool {
        bytes <= self.budget && entries <= self.cache.max_entries()
    }

    fn expected(&self) -> Vec<(u32, usize)> {
        let mut entries: Vec<_> =
            self.model.entries.iter().map(|entry| (entry.key, entry.len)).collect();
        entries.sort_unstable();
        entries
    }

    fn missing(&self, resident: &[(u32, usize)]) -> Vec<Entry> {
        let is_gone = |entry: &&Entry| resident.iter().all(|&(key, _)| key != entry.key);
        self.model.entries.iter().filter(is_gone).cloned().collect()
    }
}
