//! The folder of `--save-witnesses`: ordinary traces, and an index of what each shows.

use std::fs;
use std::path::Path;

use cellcity::plan::{AnyPathPlan, Guarantee};
use cellcity_files::{Error, FolderKind};
use serde_json::json;

pub const FOLDER: FolderKind = FolderKind {
    name: "a folder of witnesses",
    marker: "index.json",
    format: "cellcity-witnesses",
    holds: |file| file == "index.json" || is_trace_name(file),
};

fn is_trace_name(file: &str) -> bool {
    let stem = file.strip_prefix("worker-").and_then(|rest| rest.strip_suffix(".json"));
    stem.and_then(|stem| stem.split_once('-')).is_some_and(|(id, name)| {
        id.parse::<u32>().is_ok() && Guarantee::ALL.iter().any(|known| known.name() == name)
    })
}

pub fn save(path: &Path, force: bool, plan: &AnyPathPlan) -> Result<(), Error> {
    FOLDER.write(path, force, |folder| {
        let mut traces = Vec::new();
        for worker in &plan.workers {
            for &guarantee in Guarantee::ALL {
                let (trace, bytes) = (worker.any_path.trace(guarantee), worker.any_path.bytes(guarantee));
                if !trace.poses().is_empty() {
                    let file = format!("worker-{}-{}.json", worker.id, guarantee.name());
                    fs::write(folder.join(&file), format!("{}\n", json!({"version": 1, "poses": trace.poses()})))?;
                    traces.push(json!({"file": file, "worker": worker.id, "guarantee": guarantee, "bytes": bytes}));
                }
            }
        }
        let index = json!({"format": FOLDER.format, "version": 1, "workerCount": plan.worker_count, "traces": traces});
        fs::write(folder.join(FOLDER.marker), format!("{index:#}\n"))
    })
}
