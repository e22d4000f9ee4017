//! Every state that a fixed set of commands can reach in a tiny city, and every command from each.
//!
//! A state is the worker's own: capacity, peak, the entries in order of use, where each block lies,
//! every live byte, and the time that each detail shows. Counters that only grow are left out.

use std::collections::{HashSet, VecDeque};

use cellcity::Driver;
use cellcity::city::Building;
use cellcity::kit::Model;
use cellcity::protocol::{Command, Reply};
use cellcity::worker::{Capacity, Chunk, Config, Part, View};

use crate::rig::Rig;

/// Far enough for the step-by-step relighting to switch windows, near enough for it to be used.
const TIMES_S: [f64; 2] = [0.0, 6.0];

struct Town {
    name: &'static str,
    /// For each chunk, each building's floors. All have four columns.
    chunks: &'static [&'static [u8]],
    /// Beyond the metadata.
    cache_bytes: &'static [u32],
    times_s: &'static [f64],
}

#[derive(Clone)]
struct Node {
    rig: Rig<4, 9>,
    model: Model,
    shown_s: [f64; 4],
    /// The commands that led here, by their position in the set.
    path: Vec<u8>,
}

impl Town {
    fn commands(&self) -> Vec<Command> {
        let ids = 0..self.chunks.len() as u32;
        let metadata_bytes = 45 * ids.end;
        let chunk = |(id, floors): (u32, &&[u8])| Chunk {
            building_count: floors.len() as u32,
            ..Chunk::around(100.0 * id as f32, 0.0)
        };
        let capacity = Capacity::any(metadata_bytes + self.cache_bytes[0]);
        let config = Config { id: 0, worker_count: 1, capacity, floor_height_m: 1.0 };
        let chunks = ids.clone().zip(self.chunks).map(chunk).collect();
        let batch = |camera_x, time_s, planes, jobs| Command::Jobs {
            frame: 0,
            view: View { time_s, planes, camera_x, camera_z: 0.0 },
            jobs,
        };
        let (open, shut) = (View::OPEN_PLANES, [[0.0, 0.0, 0.0, -1.0]; 6]);

        let mut commands = vec![Command::Init { config, chunks }];
        for (id, floors) in ids.clone().zip(self.chunks) {
            let building = |&floors: &u8| Building {
                x: 0.0,
                z: 0.0,
                height_m: floors.into(),
                radius_m: 1.0,
                usage: id as u8,
                seed: floors,
                spare: [0; 2],
            };
            commands.push(Command::table(id, &floors.iter().map(building).collect::<Vec<_>>()));
            let x = 100.0 * f64::from(id);
            commands.extend(self.times_s.iter().map(|&time_s| batch(x, time_s, open, vec![id])));
            let distances_m = [560.0, 1050.0, 1150.0, 1151.0];
            commands.extend(distances_m.map(|metres| batch(x + metres, 0.0, open, vec![id])));
        }
        let configure = |bytes| Command::Configure(Capacity::any(bytes));
        commands.extend(self.cache_bytes.iter().map(|bytes| configure(metadata_bytes + bytes)));
        commands.extend([
            batch(0.0, 0.0, open, ids.clone().collect()),
            batch(0.0, 0.0, open, ids.clone().rev().collect()),
            batch(700.0, 0.0, open, ids.clone().collect()),
            batch(1200.0, 0.0, shut, ids.clone().collect()),
            batch(0.0, 0.0, open, vec![0, 1, 0]),
            Command::table(ids.end, &[]),
            configure(metadata_bytes - 1),
        ]);
        commands
    }

    /// The numbers of states and transitions.
    fn search(&self) -> (usize, usize) {
        let commands = self.commands();
        let most_bytes = 45 * self.chunks.len() + *self.cache_bytes.iter().max().unwrap() as usize;
        let rig = Rig::new(most_bytes);
        let start = Node { model: Model::new(rig.limits()), rig, shown_s: [0.0; 4], path: vec![] };
        let mut seen = HashSet::from([Vec::new()]);
        let (mut frontier, mut transitions) = (VecDeque::from([start]), 0);
        while let Some(node) = frontier.pop_front() {
            for (index, command) in commands.iter().enumerate() {
                let mut next = node.clone();
                next.path.push(index as u8);
                let reply = next.compare(command);
                transitions += 1;
                if let (Command::Jobs { view, .. }, Reply::Done(done)) = (command, reply) {
                    for job in done.jobs().iter().filter(|job| job[3] >= 0 && job[2] < 560) {
                        next.shown_s[job[0] as usize] = view.time_s;
                    }
                }
                if seen.insert(next.state()) {
                    frontier.push_back(next);
                }
            }
        }
        println!(
            "{}: {} commands, {} states, {transitions} transitions",
            self.name,
            commands.len(),
            seen.len()
        );
        (seen.len(), transitions)
    }
}

impl Node {
    fn compare(&mut self, command: &Command) -> Reply {
        let found = self.rig.run(command, ());
        match (&found, self.model.answer(command)) {
            (Reply::Rejected(found), Reply::Rejected(expected)) => {
                assert_eq!(found.code, expected.code, "after commands {:?}", self.path);
            }
            (found, expected) => assert_eq!(*found, expected, "after commands {:?}", self.path),
        }
        found
    }

    /// Empty before `init`.
    fn state(&mut self) -> Vec<u8> {
        let Reply::Inspected { mut entries, telemetry } = self.compare(&Command::Inspect) else {
            return Vec::new();
        };
        let mut state = [telemetry.capacity, telemetry.peak].map(u32::to_le_bytes).concat();
        entries.sort_by_key(|entry| entry.serial);
        state.push(entries.len() as u8);
        state.extend(entries.iter().map(|entry| entry.id as u8));
        for block in self.rig.layout() {
            state.extend(match block.part {
                Part::Table(id) => [1, id as u8, 0],
                Part::Detail(id) => [2, id as u8, self.shown_s[id as usize] as u8],
                _ => [0; 3],
            });
        }
        state.extend_from_slice(&self.rig.memory[..telemetry.ls as usize]);
        state
    }
}

// A table costs 20 bytes a building, and detail 12 + 4 a floor. The counts are pinned, so that a
// search which stops early fails.

#[test]
fn two_chunks() {
    let town = Town {
        name: "two chunks",
        chunks: &[&[1], &[2, 9]],
        cache_bytes: &[144, 143, 108, 107, 60, 39],
        times_s: &TIMES_S,
    };
    assert_eq!(town.search(), (327, 9156));
}

#[test]
fn three_chunks_of_which_one_is_empty() {
    let town = Town {
        name: "three chunks, one empty",
        chunks: &[&[1], &[], &[2]],
        cache_bytes: &[60, 40, 0],
        times_s: &[0.0],
    };
    assert_eq!(town.search(), (1536, 44_544));
}

#[test]
#[ignore = "slow without --release"]
fn three_chunks_at_two_times() {
    let town = Town {
        name: "three chunks, two times",
        chunks: &[&[1], &[5], &[2, 9]],
        cache_bytes: &[196, 195, 144, 108, 107, 39],
        times_s: &TIMES_S,
    };
    assert_eq!(town.search(), (33_206, 1_162_210));
}

#[test]
#[ignore = "slow without --release"]
fn four_chunks() {
    let town = Town {
        name: "four chunks",
        chunks: &[&[1], &[2], &[], &[1, 1]],
        cache_bytes: &[80, 71, 39],
        times_s: &[0.0],
    };
    assert_eq!(town.search(), (10_221, 357_735));
}
