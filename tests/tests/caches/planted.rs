//! Faults planted in and round our own cache. Each must break the right rule, in a few calls.

use cellcity::cache_kit::{Failure, Kit, Order, Rule, Subject};
use cellcity_arena::{Fifo, Lru, Sieve};

use crate::ours::Ours;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    OneByteOverBudget,
    CountsIn16Bits,
    RemoveKeepsCounting,
    RemoveDoesNothing,
    ReplacementOfEqualLengthIsDropped,
    EvictionCorruptsTheNewcomer,
    PinDoesNothing,
    RefusalDropsTheOldValue,
    ExactFitEvicts,
    HitIsNoUse,
    WholeBudgetIsRefused,
    PanicsWhenCrowded,
    FillSeesOldBytes,
    PlaceholderIsServed,
    LockKeepsTheKey,
    DirtyDoesNothing,
    DeadlineIsIgnored,
}

struct Faulty {
    cache: Ours<Lru>,
    fault: Fault,
    leaked_bytes: usize,
}

impl Subject for Faulty {
    fn insert(&mut self, key: u32, value: &[u8]) -> bool {
        let cache = &mut self.cache.0;
        let old_len = cache.peek(&key).map(<[u8]>::len);
        match self.fault {
            Fault::ReplacementOfEqualLengthIsDropped if old_len == Some(value.len()) => {
                return cache.get(&key).is_some();
            }
            Fault::RefusalDropsTheOldValue => _ = cache.remove(&key),
            Fault::ExactFitEvicts if old_len.is_none() && value.len() == cache.free_bytes() => {
                let oldest = cache.iter().map(|(key, _)| *key).find(|key| !cache.is_pinned(key));
                let _ = oldest.map(|key| cache.remove(&key));
            }
            Fault::WholeBudgetIsRefused if value.len() == cache.capacity() => return false,
            Fault::PanicsWhenCrowded => assert!(cache.len() < 3, "no slot"),
            _ => {}
        }
        let evictions = cache.stats().evictions;
        let is_stored = cache.insert(key, value).is_ok();
        if self.fault == Fault::EvictionCorruptsTheNewcomer
            && cache.stats().evictions > evictions
            && let Some(byte) = cache.get_mut(&key).and_then(|value| value.last_mut())
        {
            *byte ^= 1;
        }
        is_stored
    }
    fn get(&mut self, key: u32) -> Option<Vec<u8>> {
        match self.fault {
            Fault::HitIsNoUse => self.cache.0.peek(&key).map(<[u8]>::to_vec),
            _ => self.cache.get(key),
        }
    }
    fn remove(&mut self, key: u32) {
        if self.fault != Fault::RemoveDoesNothing {
            let freed = self.cache.0.remove(&key).map_or(0, <[u8]>::len);
            self.leaked_bytes += if self.fault == Fault::RemoveKeepsCounting { freed } else { 0 };
        }
    }
    fn reported_bytes(&self) -> usize {
        let bytes = self.cache.reported_bytes() + self.leaked_bytes;
        if self.fault == Fault::CountsIn16Bits { bytes % 65_536 } else { bytes }
    }
    fn resident(&self) -> Vec<(u32, usize)> {
        self.cache.resident()
    }
    fn set_pinned(&mut self, key: u32, is_pinned: bool) -> bool {
        self.fault == Fault::PinDoesNothing || self.cache.set_pinned(key, is_pinned)
    }
    fn fill(&mut self, key: u32, len: usize, fill: &mut dyn FnMut(&mut [u8]) -> bool) {
        if self.fault == Fault::FillSeesOldBytes {
            fill(&mut vec![1; len]);
        } else {
            self.cache.fill(key, len, fill);
        }
    }
    fn reserve_and_abort(&mut self, key: u32, len: usize, meanwhile: &mut dyn FnMut(&mut Self)) {
        if self.fault == Fault::PlaceholderIsServed && self.cache.insert(key, &vec![0; len]) {
            meanwhile(self);
        }
    }
    fn set_locked(&mut self, key: u32, is_locked: bool) -> bool {
        self.fault == Fault::LockKeepsTheKey && self.cache.set_pinned(key, is_locked)
    }
    fn set_dirty(&mut self, _: u32, _: bool) -> bool {
        self.fault == Fault::DirtyDoesNothing
    }
    fn expire(&mut self, _: u32) -> bool {
        self.fault == Fault::DeadlineIsIgnored
    }
}

fn kit(fault: Fault) -> Kit<impl Fn(usize) -> Faulty> {
    let excess = usize::from(fault == Fault::OneByteOverBudget);
    Kit::new(move |budget| Faulty { cache: Ours::new(budget + excess), fault, leaked_bytes: 0 })
}

#[track_caller]
fn assert_caught(failure: Failure, rule: Option<Rule>, max_calls: usize) {
    assert_eq!(failure.rule, rule, "{failure}");
    assert!(failure.calls.len() <= max_calls, "{failure}");
}

#[test]
fn each_fault_breaks_its_rule_whatever_the_seed() {
    let faults = [
        (Fault::OneByteOverBudget, Some(Rule::Budget)),
        (Fault::CountsIn16Bits, Some(Rule::Accounting)),
        (Fault::RemoveKeepsCounting, Some(Rule::Accounting)),
        (Fault::RemoveDoesNothing, Some(Rule::LastStored)),
        (Fault::ReplacementOfEqualLengthIsDropped, Some(Rule::LastStored)),
        (Fault::EvictionCorruptsTheNewcomer, Some(Rule::LastStored)),
        (Fault::PinDoesNothing, Some(Rule::Pins)),
        (Fault::RefusalDropsTheOldValue, Some(Rule::Refusal)),
        (Fault::ExactFitEvicts, Some(Rule::Victims)),
        (Fault::HitIsNoUse, Some(Rule::Order)),
        (Fault::WholeBudgetIsRefused, Some(Rule::Admission)),
        (Fault::PanicsWhenCrowded, None),
        (Fault::FillSeesOldBytes, Some(Rule::Fill)),
        (Fault::PlaceholderIsServed, Some(Rule::Reservations)),
        (Fault::LockKeepsTheKey, Some(Rule::Locks)),
        (Fault::DirtyDoesNothing, Some(Rule::Dirty)),
        (Fault::DeadlineIsIgnored, Some(Rule::Deadlines)),
    ];
    assert!(Rule::ALL.iter().all(|&rule| faults.iter().any(|fault| fault.1 == Some(rule))));
    for (fault, rule) in faults {
        for seed in 0..4 {
            let failure =
                kit(fault).order(Order::Lru).seed(seed).run().expect_err(&format!("{fault:?}"));
            // After three inserts, the panic may strike in the kit's closing calls, which are listed too.
            assert_caught(failure, rule, if rule.is_some() { 5 } else { 7 });
        }
    }
}

#[test]
fn each_policy_is_told_from_the_other_two() {
    for failure in [
        Kit::new(Ours::<Lru>::new).order(Order::Fifo).run(),
        Kit::new(Ours::<Lru>::new).order(Order::Sieve).run(),
        Kit::new(Ours::<Fifo>::new).order(Order::Lru).run(),
        Kit::new(Ours::<Fifo>::new).order(Order::Sieve).run(),
        Kit::new(Ours::<Sieve>::new).order(Order::Lru).run(),
        Kit::new(Ours::<Sieve>::new).order(Order::Fifo).run(),
    ] {
        assert_caught(failure.unwrap_err(), Some(Rule::Order), 8);
    }
}

#[test]
fn opting_out_of_the_broken_rule_leaves_the_others_checked() {
    for (fault, rule) in [
        (Fault::OneByteOverBudget, Rule::Budget),
        (Fault::RemoveDoesNothing, Rule::LastStored),
        (Fault::RefusalDropsTheOldValue, Rule::Refusal),
        (Fault::ExactFitEvicts, Rule::Victims),
    ] {
        let report =
            kit(fault).order(Order::Lru).without(rule).without(Rule::Fill).sequences(32).assert();
        assert!(report.not_promised[0] == rule && report.held.len() == 7, "{report}");
    }
}

#[test]
fn a_failure_reads_as_a_test_to_write() {
    assert_eq!(
        kit(Fault::OneByteOverBudget).budget(100).run().unwrap_err().to_string(),
        "Rule::Budget (never over budget) is broken: it reports 101 bytes, and its entries take 101\n\
         With a budget of 100 bytes, from seed 0:\n  insert(0, &[_; 101])"
    );
}

#[test]
#[should_panic = "never held an entry"]
fn a_cache_that_stores_nothing_does_not_pass() {
    Kit::new(Ours::<Lru, 0>::new).sequences(4).assert();
}
