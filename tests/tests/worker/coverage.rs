//! The scenarios really reach the edges that they are aimed at, and keep within a port's limits.

use std::collections::{BTreeMap, HashSet};

use cellcity::Limits;
use cellcity::city::City;
use cellcity::kit::{Model, Scenarios};
use cellcity::protocol::{Command, Reply};
use cellcity::worker::{Chunk, Code, Event, Part, Refusal};
use cellcity::{Driver, Native};

/// How often each edge is met, by name.
#[derive(Default)]
struct Edges(BTreeMap<String, u32>);

impl Edges {
    fn note(&mut self, edge: impl Into<String>) {
        *self.0.entry(edge.into()).or_default() += 1;
    }

    fn note_event(&mut self, event: Event, free: &mut i64) {
        let kind = |part| if matches!(part, Part::Detail(_)) { "detail" } else { "table" };
        match event {
            Event::Admitted { part: Part::Metadata, .. } => {}
            Event::Admitted { part, bytes } => {
                *free -= i64::from(bytes);
                self.note(format!("{} of free - {free}", kind(part)));
                self.note(format!("{} of {bytes} bytes", kind(part)));
            }
            Event::Refused { part: Some(part), refusal: Refusal::Full { needed, free } } => {
                self.note(format!("{} of free + {}", kind(part), needed - free));
            }
            Event::Refused {
                part: Some(part),
                refusal: Refusal::NeverFits { needed, unpinned, .. },
            } => {
                self.note(format!("{} of all + {}", kind(part), needed - unpinned));
            }
            Event::Evicted { bytes, .. } | Event::Released { bytes, .. } => {
                *free += i64::from(bytes)
            }
            Event::Replaced { bytes, .. } => {
                *free += i64::from(bytes);
                self.note("resent table");
            }
            _ => {}
        }
    }

    fn note_distances(&mut self, chunks: &[Chunk], jobs: &[u32], [x, z]: [f64; 2]) {
        for chunk in jobs.iter().map(|&id| chunks[id as usize]) {
            let (dx, dz) = (f64::from(chunk.centre_x) - x, f64::from(chunk.centre_z) - z);
            for threshold in [560.0, 1050.0, 1150.0] {
                let beyond = (dx * dx + dz * dz).sqrt() - threshold;
                if beyond.abs() < 1e-9 {
                    self.note(format!("{:?} {threshold} m", beyond.total_cmp(&0.0)));
                }
            }
        }
    }
}

#[test]
fn scenarios_reach_every_edge() {
    let mut edges = Edges::default();
    for seed in 0..200 {
        let mut native = Native::new(32 * 1024);
        let (mut city, mut capacity, mut free) = (Vec::new(), 0, 0);
        for command in Scenarios::new(native.limits()).generate(seed) {
            let reply = native.run(&command, |event| edges.note_event(event, &mut free));
            match (&command, &reply) {
                (_, Reply::Rejected(rejected)) => {
                    edges.note(format!("{} {}", command.name(), rejected.code));
                    let words = rejected.message.split(' ');
                    words
                        .filter(|word| word.contains(['N', 'I']))
                        .for_each(|word| edges.note(word));
                }
                (Command::Init { chunks, .. }, _) => city = chunks.to_vec(),
                (Command::Configure(new), _) => {
                    edges.note(format!("{:?} capacity", new.bytes.cmp(&capacity)))
                }
                (Command::Jobs { view, jobs, .. }, _) => {
                    edges.note_distances(&city, jobs, [view.camera_x, view.camera_z]);
                }
                _ => {}
            }
            if let Some(now) = reply.telemetry() {
                (capacity, free) = (now.capacity, i64::from(now.capacity - now.ls));
            }
        }
    }
    let each = |firsts: &[&str], seconds: &[&str]| -> Vec<String> {
        firsts.iter().flat_map(|a| seconds.iter().map(move |b| format!("{a} {b}"))).collect()
    };
    let wanted = [
        each(
            &["table of", "detail of"],
            &["free - 1", "free - 0", "free + 1", "all + 1", "0 bytes"],
        ),
        each(&["Less", "Equal", "Greater"], &["560 m", "1050 m", "1150 m", "capacity"]),
        each(&["init", "table", "jobs"], &["out-of-range", "not-finite"]),
        each(&["init", "configure"], &["not-preset", "below-metadata"]),
        each(&["table", "jobs"], &["unknown-chunk", "not-owned"]),
        each(&["table", "jobs", "configure"], &["not-initialised"]),
        ["init inverted-bounds", "table wrong-length", "jobs duplicate-job"].map(Into::into).into(),
        ["resent table", "NaN", "Infinity", "-Infinity"].map(Into::into).into(),
    ];
    let mut rare = wanted.concat();
    rare.retain(|edge| edges.0.get(edge).is_none_or(|&times| times < 10));
    assert!(rare.is_empty(), "met fewer than ten times: {rare:?}");
}

#[test]
fn scenarios_keep_within_a_ports_limits() {
    let city = std::sync::Arc::new(City::synthetic());
    for (max_capacity, chunk_slots, table_buildings, batch_jobs) in
        [(8192, 40, 30, 12), (1000, 3, 2, 1), (44, 9, 0, 1)]
    {
        let mut limits = Limits::default();
        (limits.max_capacity, limits.chunk_slots) = (max_capacity, chunk_slots);
        (limits.table_buildings, limits.batch_jobs) = (table_buildings, batch_jobs);
        let generated = Scenarios::new(limits).starting_with_init();
        for (scenarios, seeds) in [(generated.clone().on_city(city.clone()), 5), (generated, 40)] {
            for commands in (0..seeds).map(|seed| scenarios.generate(seed)) {
                let mut model = Model::new(limits);
                assert_eq!(model.faults(&commands[0]), []);
                for command in &commands {
                    let faults: HashSet<Code> = model.faults(command).into_iter().collect();
                    // A port may give any reason, so one that is invalid anyway is no matter.
                    let only = |code| faults == [code].into();
                    assert!(!only(Code::AboveMemory) && !only(Code::TooManyChunks), "{command}");
                    match command {
                        Command::Table { floats, bytes, .. } => {
                            assert!(floats.len().max(bytes.len()) <= 4 * table_buildings as usize);
                        }
                        Command::Jobs { jobs, .. } => assert!(jobs.len() <= batch_jobs as usize),
                        _ => drop(model.answer(command)),
                    }
                }
            }
        }
    }
}
