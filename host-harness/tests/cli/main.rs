//! The `cellcity` command, as a user runs it.

mod cities;
mod devices;
mod fixture;
mod invoice;
mod lab;
mod outputs;
mod paths;
mod plan;
mod record;
mod replay;
mod report;
mod session;
mod size;
mod sweep;
mod usage;
mod verify;

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use cellcity::city::City;
use cellcity::plan::{Limits, Plan};
use cellcity::trace::Trace;
use cellcity::worker::Capacity;
use serde_json::Value;

fn cellcity(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cellcity"));
    command.args(args);
    command
}

/// The standard output of a command that must succeed.
fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn json(command: &mut Command) -> Value {
    serde_json::from_str(&stdout(command.arg("--json"))).unwrap()
}

/// The standard error of a command that must exit with `status`.
fn failure(command: &mut Command, status: i32) -> String {
    String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap()
}

/// A file of the workspace's `tests` folder.
fn shared_test_file(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(file)
}

/// A file of the real data, whose folder `CELLCITY_DATA` names.
fn real_data(file: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("CELLCITY_DATA").expect("CELLCITY_DATA names the folder of real data"),
    )
    .join(file)
}

/// Adds the flags that choose Shibuya.
fn in_shibuya(command: &mut Command) -> &mut Command {
    command.arg("--city").arg(real_data("cities/shibuya.geojson"));
    command.args(["--origin", "35.65945,139.70056", "--half-extent", "1050"])
}

/// Adds the flags that choose Shibuya and its tour.
fn on_shibuya(command: &mut Command) -> &mut Command {
    in_shibuya(command).arg("--trace").arg(shared_test_file("data/shibuya-tour.csv"))
}

/// One field of each object in a JSON array, as numbers.
fn column(rows: &Value, field: &str) -> Vec<u64> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_u64().unwrap()).collect()
}

/// What `cellcity session` answers to a file of commands.
fn replies_to(transcript: &Path) -> Vec<Value> {
    let replies = stdout(cellcity(&["session"]).pipe_stdin(transcript).unwrap());
    replies.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The flags of each answer that a refusal offers.
fn offered_flags(message: &str) -> Vec<&str> {
    let answers =
        message.lines().filter_map(|line| line.trim().strip_prefix("If ")?.split_once(": "));
    answers.map(|(_, flags)| flags).filter(|flags| flags.starts_with("--")).collect()
}

/// Plans for one path, in this process.
fn plan_for(
    city: &City,
    trace: &Trace,
    workers: u32,
    ids: &[u32],
    limits: Limits,
    budget: Option<Capacity>,
) -> Plan {
    Plan::for_paths(city, std::slice::from_ref(trace), workers, ids, limits, budget, |_, _| {})
        .unwrap()
}
