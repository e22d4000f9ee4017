//! The worker's state machine: after every command the audit passes, and the reply and the entries
//! are the model's, bands and rejection codes included.

use cellcity::city::Building;
use cellcity::kit::{Checked, Comparison, Scenarios};
use cellcity::protocol::Command;
use cellcity::worker::{Chunk, Config, DEFAULT_CAPACITY, Kernel, View};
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

#[test]
fn a_chunk_first_lit_at_the_turn_of_a_period_agrees_too() {
    let tower = Building {
        x: 0.0,
        z: 0.0,
        height_m: 99.0,
        radius_m: 9.0,
        usage: 0,
        seed: 1,
        spare: [0; 2],
    };
    let chunks = [Chunk { building_count: 1, ..Chunk::around(0.0, 0.0) }].into();
    let mut commands = vec![Command::Init { config: Config::new(0), chunks }];
    for time_s in [51.05, 51.15, 51.25, 51.35] {
        let view = View { time_s, planes: View::OPEN_PLANES, camera_x: 0.0, camera_z: 0.0 };
        commands
            .extend([Command::table(0, &[tower]), Command::Jobs { frame: 0, view, jobs: vec![0] }]);
    }
    Checked::new(Native::new(DEFAULT_CAPACITY), Comparison::Exact).run(&commands).unwrap();
}
