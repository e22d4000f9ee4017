//! Tests of a worker with planted faults. They pass only in the patched copy of the workspace:
//! `cargo run -p cellcity-tests --bin plant-faults`.

mod named;
mod narrow;
mod refusals;
mod roundings;

use cellcity::city::Building;
use cellcity::protocol::Command;
use cellcity::worker::{Capacity, Chunk, Config, View};

const MEMORY_BYTES: u32 = 2048;

/// An authored run in which every planted fault has its chance. Each of four chunks has a table of
/// 40 bytes and 104 bytes of detail.
fn script() -> Vec<Command> {
    let building = Building {
        x: 0.0,
        z: 0.0,
        height_m: 31.0,
        radius_m: 1.0,
        usage: 0,
        seed: 1,
        spare: [0; 2],
    };
    let room_for = |bytes: u32| Capacity::any(4 * 45 + bytes);
    let init = Command::Init {
        config: Config { worker_count: 1, capacity: room_for(370), ..Config::new(0) },
        chunks: [Chunk { building_count: 2, ..Chunk::around(0.0, 0.0) }; 4].into(),
    };
    let table = |id: u32| Command::table(id, &[Building { usage: id as u8, ..building }; 2]);
    let batch = |camera_x, jobs: &[u32]| Command::Jobs {
        frame: 0,
        view: View { time_s: 0.0, planes: View::OPEN_PLANES, camera_x, camera_z: 0.0 },
        jobs: jobs.into(),
    };
    let mut script = vec![init.clone(), table(3), table(2), table(1), table(0)];
    script.extend([batch(0.0, &[0, 1]), Command::table(0, &[building]), batch(0.0, &[2])]);
    script.extend([
        batch(600.0, &[0, 1, 2, 3]),
        table(3),
        batch(1200.0, &[1]),
        batch(0.0, &[3, 1]),
    ]);
    script.extend([Command::Configure(room_for(143)), table(0), batch(0.0, &[0]), table(2)]);
    script.extend([init, table(1), batch(0.0, &[1])]);
    script
}
