//! One command with all that can be seen around it, for the tests that need no model.

use std::cell::Cell;

use cellcity::Driver;
use cellcity::kit::Scenarios;
use cellcity::protocol::{Command, Reply};
use cellcity::worker::{Entry, Event, Part, Placement, Telemetry};

use crate::for_scenarios;
use crate::rig::Rig;

const MEMORY_BYTES: usize = 24 * 1024;
const SCENARIOS: u32 = 80;
const FEWEST_WITNESSES: usize = 20;

pub type Subject = Rig<24, 49>;

pub struct Step<'a> {
    pub command: &'a Command,
    pub reply: Reply,
    pub events: Vec<Event>,
    pub before: &'a Snapshot,
    pub after: &'a Snapshot,
}

/// Before the first `init`, its figures are all zero.
pub struct Snapshot {
    pub rig: Subject,
    pub telemetry: Telemetry,
    pub entries: Vec<Entry>,
    pub layout: Vec<Placement>,
}

impl Snapshot {
    /// Inspects a copy, so that a fault in `inspect` cannot hide itself.
    fn of(rig: &Subject) -> Self {
        let (mut copy, mut entries) = (rig.clone(), Vec::new());
        let telemetry = copy.worker().inspect(|entry| entries.push(entry)).unwrap_or_default();
        Self { rig: rig.clone(), telemetry, entries, layout: copy.layout() }
    }

    pub fn entry(&self, id: u32) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn block(&self, part: Part) -> Option<&[u8]> {
        let placement = self.layout.iter().find(|placement| placement.part == part)?;
        Some(&self.rig.memory[placement.offset as usize..][..placement.bytes as usize])
    }
}

impl Step<'_> {
    pub fn is_new_init(&self) -> bool {
        matches!(self.reply, Reply::Ready(_))
    }

    pub fn victims(&self) -> Vec<u32> {
        let victim = |event: &Event| match *event {
            Event::Evicted { id, .. } => Some(id),
            _ => None,
        };
        self.events.iter().filter_map(victim).collect()
    }

    /// The ids of the jobs that got bands, in order.
    pub fn updated(&self) -> Vec<u32> {
        let Reply::Done(done) = &self.reply else { return Vec::new() };
        done.jobs().iter().filter(|job| job[3] >= 0).map(|job| job[0] as u32).collect()
    }
}

/// Shows `check` each step of the scenarios, with a memory `M` that lasts for one scenario.
///
/// `check` asserts, and tells whether the step put its rule to the test. Too few such steps is a failure.
pub fn for_steps_with<M: Default>(check: impl Fn(&Step, &mut M) -> bool) {
    let witnesses = Cell::new(0);
    for_scenarios(SCENARIOS, Scenarios::new(Subject::new(MEMORY_BYTES).limits()), |commands| {
        let (mut rig, mut memory) = (Subject::new(MEMORY_BYTES), M::default());
        let mut before = Snapshot::of(&rig);
        for command in &commands {
            let mut events = Vec::new();
            let reply = rig.run(command, |event| events.push(event));
            let after = Snapshot::of(&rig);
            let step = Step { command, reply, events, before: &before, after: &after };
            witnesses.set(witnesses.get() + usize::from(check(&step, &mut memory)));
            before = after;
        }
        Ok(())
    });
    println!("{} steps put the rule to the test", witnesses.get());
    assert!(witnesses.get() >= FEWEST_WITNESSES);
}

pub fn for_steps(check: impl Fn(&Step) -> bool) {
    for_steps_with(|step, (): &mut ()| check(step));
}
