//! The parts of the JSON Lines protocol that no typed command can reach.

use cellcity_core::{Code, Config};
use serde_json::{Value, json};

use super::process::Process;
use crate::kit::verify::line_of;
use crate::kit::{Cause, Checked, Comparison, Counterexample, Tally, Verdict, rules};
use crate::protocol::{Command, Rejected, Reply, Request};
use crate::{Driver, Error, Limits};

const PLANES: [u8; 24] = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];

const SHOWN_CHARS: usize = 160;

pub(super) fn check(process: Process, lines: &[String], comparison: Comparison) -> Verdict {
    let verbatim = Verbatim { process, lines: lines.iter(), inspection_is_next: false };
    let (mut checked, mut tally) = (Checked::new(verbatim, comparison), Tally::default());
    let counterexample = lines.iter().enumerate().find_map(|(index, line)| {
        // An unreadable line must act as any invalid command does.
        let invalid = Command::Init { config: Config::new(u32::MAX), chunks: [].into() };
        let command = Request::parse(line.as_bytes()).command.unwrap_or(invalid);
        let mut failure = tally.follow(&mut checked, std::slice::from_ref(&command)).err()?;
        if *line != line_of(&command) {
            failure.command = format!("{:.SHOWN_CHARS$}", line.trim());
            if failure.cause != Cause::Reply {
                (failure.cause, failure.rule) = (Cause::Syntax, Some(rules::SYNTAX));
            }
        }
        Some(Counterexample { transcript: lines[..=index].to_vec(), failure, reproduced: true })
    });
    Verdict { tally, counterexample }
}

/// Sends the next line in place of each command. The audit's inspections go as they are.
struct Verbatim<'a> {
    process: Process,
    lines: std::slice::Iter<'a, String>,
    inspection_is_next: bool,
}

impl Driver for Verbatim<'_> {
    fn send(&mut self, command: &Command) -> Result<Reply, Error> {
        self.inspection_is_next = !self.inspection_is_next;
        let line = if self.inspection_is_next { self.lines.next() } else { None };
        let Some(line) = line.filter(|&line| *line != line_of(command)) else {
            return self.process.send(command);
        };
        let is_readable = Request::parse(line.as_bytes()).command.is_ok();
        Ok(match self.process.exchange(line.clone(), None)? {
            // The model has no code for what it cannot be sent.
            Reply::Rejected(rejected) if !is_readable && !rejected.code.is_empty() => {
                Reply::Rejected(Rejected::new(Code::OutOfRange, rejected.message))
            }
            reply => reply,
        })
    }

    fn limits(&self) -> Limits {
        self.process.limits()
    }
}

pub(super) fn lines(limits: Limits) -> Vec<String> {
    let chunk =
        json!({"cx": 0, "cz": 0, "xMin": null, "yMin": 0, "yMax": 9, "bBase": 0, "bCount": 1});
    let mut init =
        json!({"type": "init", "id": 0, "floorH": null, "chunks": [chunk], "extra": [{}]});
    if limits.max_capacity < Limits::default().max_capacity {
        init["capacity"] = limits.max_capacity.into();
        init["anyCapacity"] = true.into();
    }
    let table =
        json!({"type": "table", "chunkId": 0.0, "f32": [0, 0, 13.95, 4], "u8": [1.0, 2, 0, 0]});
    let jobs = json!({
        "type": "jobs", "frame": 1.0, "time": 0, "planes": PLANES, "camX": 0, "camZ": 0, "jobs": [0]
    });
    let with = |command: &Value, field: &str, value: Value| {
        let mut command = command.clone();
        command[field] = value;
        command.to_string()
    };
    let first_plane = |plane: Value| {
        let mut planes = json!(PLANES);
        (0..4).for_each(|index| planes[index] = plane[index].clone());
        with(&jobs, "planes", planes)
    };
    let init_with = |fields: Value| {
        let mut init = init.clone();
        for (name, value) in fields.as_object().into_iter().flatten() {
            init["chunks"][0][name] = value.clone();
        }
        with(&init, "floorH", json!(3))
    };
    // Each value lies just off an f32 that is on a threshold, so only rounding puts it there.
    let (under, over) = (|value: f64| value * (1.0 - 1e-9), |value: f64| value * (1.0 + 1e-9));
    let (low, high) = (over(5.0), under(7.0));
    let touching = |[from, to]: [f64; 2], [up, down]: [f64; 2]| {
        let along = |axis: usize, normal: f64, d: f64| {
            let mut plane = [0.0, 0.0, 0.0, d];
            plane[axis] = normal;
            plane
        };
        let planes = [0, 1, 2].map(|axis| [along(axis, -down, from), along(axis, up, -to)]);
        with(&jobs, "planes", json!(planes.as_flattened().as_flattened()))
    };
    vec![
        init.to_string(),
        format!("\n{table}"),
        jobs.to_string(),
        first_plane(json!([1, 0, 0, -82])),
        first_plane(json!([1, 0, 0, -82.5])),
        first_plane(json!([1e39, 0, 0, 0])),
        "{not json".into(),
        "[]".into(),
        r#"{"type":"sing"}"#.into(),
        r#"{"type":"configure"}"#.into(),
        with(&init, "id", json!(0.5)),
        with(&init, "chunks", json!(7)),
        with(&table, "chunkId", json!("0")),
        with(&table, "chunkId", json!(-1)),
        with(&table, "u8", json!([256, 0, 0, 0])),
        with(&table, "u8", json!([0.5, 0, 0, 0])),
        with(&jobs, "frame", json!(1u64 << 32)),
        with(&jobs, "planes", json!(PLANES[1..])),
        with(&jobs, "jobs", json!([false])),
        with(&jobs, "camX", Value::Null),
        with(&init, "version", json!(1)),
        // Centres, bounds, planes and tables are used as f32s, and a tie goes to the even one.
        init_with(json!({"cx": under(100.0)})),
        jobs.to_string(),
        init_with(json!({"cz": under(100.0)})),
        jobs.to_string(),
        init_with(json!({"cx": (1 << 24) + 1})),
        jobs.to_string(),
        init_with(json!({
            "xMin": low, "xMax": high, "yMin": low, "yMax": high, "zMin": low, "zMax": high
        })),
        touching([5.0, 7.0], [1.0, 1.0]),
        touching([under(5.0), over(7.0)], [under(1.0), over(1.0)]),
        with(&table, "f32", json!([0, 0, under(4.5 * 3.0), under(7.5)])),
        jobs.to_string(),
        // A default bound comes from the rounded centre, and is itself rounded.
        init_with(json!({"cx": over(82.0), "cz": 0.1})),
        first_plane(json!([-1, 0, 0, 0])),
        first_plane(json!([0, 0, -1, f64::from(-81.9_f32)])),
        // The checks see the rounded values too.
        init_with(json!({"yMin": over(9.0)})),
        with(&table, "f32", json!([over(f32::MAX.into()), 0, -1e-60, 0])),
        with(&table, "f32", json!([1e39, 0, 0, 0])),
        init_with(json!({"yMax": 1e39})),
    ]
}
