//! The worker's state machine: after every command the audit passes, and the reply and the entries
//! are the model's, bands and rejection codes included.

use cellcity::kit::{Checked, Comparison, Scenarios};
use cellcity::worker::{DEFAULT_CAPACITY, Kernel};
use cellcity::{Driver, Native};

use crate::for_scenarios;
use crate::rig::Rig;

fn agrees<D: Driver>(cases: u32, open: impl Fn() -> D) {
    for_scenarios(cases, Scenarios::new(open().limits()), |commands| {
        Ok(Checked::new(open(), Comparison::Exact).run(&commands)?)
    });
}

#[test]
fn the_worker_agrees_with_the_model() {
    agrees(200, || Native::new(DEFAULT_CAPACITY));
}

#[test]
fn so_does_the_scalar_kernel() {
    agrees(100, || Native::new(64 * 1024).with_kernel(Kernel::SCALAR));
}

#[test]
fn so_does_a_worker_that_is_short_of_memory_and_slots() {
    // The scenarios are for a larger worker, so some commands exceed this one's limits.
    for_scenarios(100, Scenarios::new(Native::new(16 * 1024).limits()), |commands| {
        Ok(Checked::new(Rig::<5, 11>::new(8 * 1024), Comparison::Exact).run(&commands)?)
    });
}
