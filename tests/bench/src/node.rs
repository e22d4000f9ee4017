//! The Node process that runs the JavaScript baseline and the wasm module.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use cellcity::city::City;
use cellcity::worker::View;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// How long some lighting took, and what it gave.
#[derive(Default, Deserialize)]
pub struct Timing {
    /// The nanoseconds of each pass or batch.
    pub laps: Vec<f64>,
    pub checksum: u32,
}

impl Timing {
    pub fn nanoseconds(&self) -> f64 {
        self.laps.iter().sum()
    }

    /// FNV-1a, as in `peer.js`.
    pub fn fold(&mut self, bands: &[u8]) {
        self.checksum = bands
            .iter()
            .fold(self.checksum, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    }
}

/// The chunks for the baseline to light at one tick.
#[derive(Serialize)]
pub struct Pass {
    pub tick: u64,
    pub detailed: Vec<u32>,
    pub analytic: Vec<u32>,
}

pub fn tick(view: &View) -> u64 {
    (view.time_s * 10.0) as u64
}

pub struct Node {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Node {
    pub fn start(city: &City) -> Result<Self> {
        let mut child = Command::new("node")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/js/peer.js"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start node")?;
        let (requests, replies) =
            child.stdin.take().zip(child.stdout.take()).context("node has no pipes")?;
        let mut node = Self { child, requests, replies: BufReader::new(replies) };
        let tables: Vec<_> = city.owned_by(0, 1).map(|id| city.table(id)).collect();
        node.ask(&json!({ "tables": tables, "floorH": city.floor_height_m() }))?;
        Ok(node)
    }

    pub fn baseline(&mut self, passes: &[Pass]) -> Result<Timing> {
        self.ask(&json!({ "passes": passes }))
    }

    pub fn wasm(
        &mut self,
        commands_by_worker: &[Vec<cellcity::protocol::Command>],
    ) -> Result<Timing> {
        self.ask(&json!({ "wasm": commands_by_worker }))
    }

    fn ask(&mut self, request: &Value) -> Result<Timing> {
        self.requests.write_all(format!("{request}\n").as_bytes())?;
        let mut reply = String::new();
        self.replies.read_line(&mut reply)?;
        serde_json::from_str(&reply).context("node gave no timing")
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
