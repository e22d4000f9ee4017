//! The arena refuses its Nth request for a block, for every N, though it may have the room.

use std::collections::BTreeMap;

use cellcity::kit::Scenarios;
use cellcity::protocol::{Command, Reply};
use cellcity::worker::{Code, Event, Part, Telemetry};
use cellcity::{Audited, Driver, Error, Native};
use cellcity_tests::{Refuse, refusal_is_pending, refuse_request};

use crate::{MEMORY_BYTES, script};

/// Keeps the events that the forced refusal begins.
struct Watched {
    native: Native,
    aftermath: Vec<Event>,
}

impl Driver for Watched {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        let was_pending = refusal_is_pending();
        Ok(self.native.run(command, |event| {
            self.aftermath.extend((was_pending && !refusal_is_pending()).then_some(event));
        }))
    }
}

/// Names the outcome, having checked that it is one of the four that are defined.
fn outcome(how: Refuse, aftermath: &[Event], before: Telemetry, reply: &Reply) -> &'static str {
    match (aftermath, reply) {
        ([Event::Refused { part: Some(Part::Metadata), .. }], Reply::Rejected(rejected)) => {
            assert!(rejected.is(Code::BelowMetadata));
            "rejected init"
        }
        ([Event::Refused { .. }, Event::Evicted { .. }, ..], _) if how == Refuse::Full => {
            assert!(reply.telemetry().unwrap().evict > before.evict);
            "eviction"
        }
        (
            [Event::Refused { .. }, Event::Declined { part: Part::Table(_), .. }, ..],
            Reply::Ack { admitted: false, telemetry },
        ) => {
            assert!(telemetry.unavailable > 0);
            "unavailable flag"
        }
        (
            [Event::Refused { .. }, Event::Declined { part: Part::Detail(_), .. }, ..],
            Reply::Done(done),
        ) => {
            assert!(done.analytic > 0 && done.telemetry.fallbacks > before.fallbacks);
            "fallback"
        }
        _ => panic!("no outcome is defined for {aftermath:?} and {reply:?}"),
    }
}

/// `None` if the commands make no request number `n`.
fn run_refusing(n: u32, how: Refuse, commands: &[Command]) -> Option<&'static str> {
    refuse_request(n, how);
    let mut audited =
        Audited::new(Watched { native: Native::new(MEMORY_BYTES), aftermath: vec![] });
    let (mut before, mut named) = (Telemetry::default(), None);
    for command in commands {
        let reply = audited.send(command).unwrap_or_else(|error| panic!("{how:?} at {n}: {error}"));
        if named.is_none() && !refusal_is_pending() {
            named = Some(outcome(how, &audited.inner().aftermath, before, &reply));
        }
        before = reply.telemetry().copied().unwrap_or(before);
    }
    named
}

#[test]
#[ignore = "needs the patched copy"]
fn refusing_any_one_request_has_a_defined_outcome_and_passes_the_audit() {
    let scenarios = Scenarios::new(Native::new(MEMORY_BYTES).limits());
    let mut outcomes = BTreeMap::<&str, u32>::new();
    for commands in (0..30).map(|seed| scenarios.generate(seed)).chain([script()]) {
        for how in [Refuse::Full, Refuse::NeverFits] {
            for name in (0..).map_while(|n| run_refusing(n, how, &commands)) {
                *outcomes.entry(name).or_default() += 1;
            }
        }
    }
    println!("{} refusals: {outcomes:?}", outcomes.values().sum::<u32>());
    assert_eq!(outcomes.len(), 4);
}
