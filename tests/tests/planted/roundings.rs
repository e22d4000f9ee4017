//! A default run catches each wrong rounding, whatever its seed.

use std::convert::Infallible;
use std::time::Duration;

use cellcity::Native;
use cellcity::kit::{Cause, Program, Verification};
use cellcity::worker::DEFAULT_CAPACITY;
use cellcity_tests::Fault::{self, *};
use cellcity_tests::{SWITCH, plant};

const SEEDS: u64 = 50;

#[rustfmt::skip]
const IN_FORMULAS: [Fault; 24] = [
    Hypot, FusedX, FusedZ, DistanceF32, CameraF32, Squared560, Squared1050, Squared1150,
    PlaneF32, PlaneFromRight, PlaneInPairs, PlaneFromD, PlaneTolerance, PlaneByExtents,
    FloorsF32, FloorHeightF32, FloorsByReciprocal, FloorsHalfEven,
    ColumnsF32, ColumnFactorF32, ColumnsHalfEven,
    TimeF32, TickByDivision, TickExact,
];

#[rustfmt::skip]
const IN_READING_JSON: [Fault; 7] = [
    CentreMisrounded, BoundMisrounded, TableMisrounded, PlaneMisrounded,
    TieAwayFromZero, OverflowBeforeRounding, DefaultBeforeRounding,
];

/// The start of a default run of `verify --exec`, which compares no bands with ours.
fn first(commands: u64, seed: u64) -> Verification {
    let mut verification = Verification::new(seed, commands);
    verification.shrinking_time = Duration::ZERO;
    verification
}

fn program(fault: Fault) -> Program {
    Program::new(format!("{SWITCH}={fault:?} \"$PLANTED_SESSION\""))
}

#[test]
#[ignore = "needs the patched copy"]
fn each_in_a_formula_is_caught_on_every_seed() {
    for fault in IN_FORMULAS {
        plant(Some(fault));
        for seed in 0..SEEDS {
            let open = || Ok::<_, Infallible>(Native::new(DEFAULT_CAPACITY));
            let Ok(verdict) = first(600, seed).run(open, |_| {});
            assert!(verdict.counterexample.is_some(), "{fault:?} got through on seed {seed}");
        }
    }
}

#[test]
#[ignore = "needs the patched copy"]
fn each_in_a_formula_is_caught_in_a_small_program() {
    for (seed, fault) in (SEEDS..).zip(IN_FORMULAS) {
        let mut program = program(fault);
        (program.limits.max_capacity, program.limits.table_buildings) = (8192, 20);
        let verdict = program.verify(&first(700, seed), |_| {}).unwrap();
        let found = verdict.counterexample.unwrap_or_else(|| panic!("{fault:?} got through"));
        println!("{fault:?}: at command {}: {}", verdict.tally.commands + 1, found.failure.detail);
        assert!(found.reproduced && found.failure.cause != Cause::Reply, "{found:?}");
    }
}

/// The lines that show these follow the generated commands, however few those are.
#[test]
#[ignore = "needs the patched copy"]
fn each_in_reading_json_is_caught_on_every_seed() {
    for fault in IN_READING_JSON {
        for seed in 0..SEEDS {
            let found = program(fault).verify(&first(5, seed), |_| {}).unwrap().counterexample;
            let cause = found.map(|found| found.failure.cause);
            assert_eq!(cause, Some(Cause::Syntax), "{fault:?} on seed {seed}");
        }
    }
}
