//! Each planted fault is caught, and by the check that it should be.

use std::convert::Infallible;

use cellcity::kit::{Cause, Checked, Comparison, Verification};
use cellcity::protocol::Reply;
use cellcity::worker::{Event, Refusal};
use cellcity::{Audited, Check, Driver, Error, Native, Painted};
use cellcity_tests::{Fault, plant};

use crate::{MEMORY_BYTES, script};

/// The check that fails, without the model.
fn audit(fault: Option<Fault>, driver: impl Driver) -> Option<Check> {
    plant(fault);
    let mut audited = Audited::new(driver);
    match script().iter().try_for_each(|command| audited.send(command).map(drop)) {
        Ok(()) => None,
        Err(Error::Audit(mismatch)) => {
            println!("{fault:?}: {mismatch}");
            Some(mismatch.check)
        }
        Err(other) => panic!("{other}"),
    }
}

#[test]
#[ignore = "needs the patched copy"]
fn with_no_fault_switched_on_the_copy_passes() {
    assert_eq!(audit(None, Painted::new(MEMORY_BYTES)), None);
    Checked::new(Native::new(MEMORY_BYTES), Comparison::Exact).run(&script()).unwrap();
}

#[test]
#[ignore = "needs the patched copy"]
fn the_audit_names_each_fault() {
    let expected = [
        (Fault::LeakedByte, Check::HighWater),
        (Fault::UncountedBandCache, Check::HighWater),
        (Fault::UnpricedBandCache, Check::Price),
        (Fault::AllocatingBeforeEvicting, Check::Capacity),
        (Fault::WrongVictim, Check::Victim),
        (Fault::HalfInvoice, Check::HighWater),
        (Fault::StalePeak, Check::Peak),
        (Fault::CountingBeforeChecking, Check::Unchanged),
        (Fault::SkippedCopy, Check::Price),
    ];
    for (fault, check) in expected {
        assert_eq!(audit(Some(fault), Native::new(MEMORY_BYTES)), Some(check), "{fault:?}");
    }
}

#[test]
#[ignore = "needs the patched copy"]
fn only_the_paint_shows_a_write_past_the_high_water_mark() {
    let fault = Some(Fault::WritePastHighWater);
    assert_eq!(audit(fault, Native::new(MEMORY_BYTES)), None);
    assert_eq!(audit(fault, Painted::new(MEMORY_BYTES)), Some(Check::Paint));
}

#[test]
#[ignore = "needs the patched copy"]
fn only_the_model_shows_one_victim_too_many() {
    assert_eq!(audit(Some(Fault::OneVictimTooMany), Painted::new(MEMORY_BYTES)), None);
    let mut checked = Checked::new(Native::new(MEMORY_BYTES), Comparison::Contract);
    assert_eq!(checked.run(&script()).unwrap_err().cause, Cause::Model);
}

#[test]
#[ignore = "needs the patched copy"]
fn verify_finds_each_fault_unaided_and_shrinks_it() {
    use Fault::*;
    for fault in [
        LeakedByte,
        UncountedBandCache,
        UnpricedBandCache,
        AllocatingBeforeEvicting,
        WrongVictim,
        WritePastHighWater,
        HalfInvoice,
        StalePeak,
        CountingBeforeChecking,
        OneVictimTooMany,
        SkippedCopy,
    ] {
        plant(Some(fault));
        let mut verification = Verification::new(1, 2000);
        verification.comparison = Comparison::Exact;
        let open = || Ok::<_, Infallible>(Painted::new(8 * 1024));
        let Ok(verdict) = verification.run(open, |_| {});
        let found = verdict.counterexample.unwrap_or_else(|| panic!("{fault:?} got through"));
        let (first, shrunk) = (verdict.tally.commands + 1, found.transcript.len());
        println!("{fault:?}: found at command {first}, shrunk to {shrunk}");
        assert!(found.reproduced && shrunk <= 10);
    }
}

#[test]
#[ignore = "needs the patched copy"]
fn a_worker_whose_invoice_is_too_low_is_stopped_by_the_arena() {
    let run = |fault| {
        plant(fault);
        let mut native = Native::new(MEMORY_BYTES);
        let (mut events, mut overruled, mut believed_free) = (Vec::new(), 0, 0);
        for command in script() {
            let reply: Reply = native.run(&command, |event| {
                events.push(event);
                if let Event::Refused { refusal: Refusal::Full { needed, .. }, .. } = event {
                    overruled += u32::from(needed <= believed_free);
                }
            });
            if let Some(now) = reply.telemetry() {
                assert!(now.arena.peak <= now.capacity);
                believed_free = (now.capacity - now.ls) as usize;
            }
        }
        (overruled, events, native.memory().clone())
    };
    let (honest, cheat) = (run(None), run(Some(Fault::HalfInvoice)));
    assert!(cheat.0 > honest.0, "the arena never refused what the invoice allowed");
    assert_eq!(cheat.1, honest.1, "the invoice changed what was admitted or evicted");
    assert_eq!(cheat.2, honest.2, "the invoice changed which bytes were written");
}
