//! `cellcity plan`

mod any_path;

use cellcity::city::{Building, City};
use cellcity::plan::{Counter, Limits, Plan};
use cellcity::trace::{Pose, Trace};
use cellcity::worker::{Capacity, Chunk, View, off_arena_bytes};
use serde_json::{Value, json};

use crate::{cellcity, failure, in_shibuya, on_shibuya, real_data, stdout};

/// An authored city with every chunk in one spot. A building's detail is 12 + 80 × 72 bytes.
fn towers(buildings_per_chunk: &[u32]) -> City {
    let mut total = 0;
    let chunk = |&building_count: &u32| {
        total += building_count;
        Chunk { first_building: total - building_count, building_count, ..Chunk::around(0.0, 0.0) }
    };
    let chunks = buildings_per_chunk.iter().map(chunk).collect();
    let tower = Building {
        x: 0.0,
        z: 0.0,
        height_m: 300.0,
        radius_m: 40.0,
        usage: 0,
        seed: 0,
        spare: [0; 2],
    };
    City::new("towers", 3.1, chunks, vec![tower; total as usize]).unwrap()
}

/// One worker's plan for a camera that sees everything from each of these distances.
fn plan(city: &City, distances_m: &[f64], limits: Limits, capacity: u32) -> Plan {
    let pose = |&x: &f64| Pose::with_planes(0.0, [x, 0.0, 0.0], View::OPEN_PLANES);
    let trace = Trace::new("", distances_m.iter().map(pose).collect());
    crate::plan_for(city, &trace, 1, &[0], limits, Some(Capacity::any(capacity)))
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn exact_bytes_are_enough_and_one_byte_less_is_not() {
    let plan = crate::json(&mut cellcity(&["plan"]));
    assert_eq!(plan["synthetic"], true);
    let mut ram = 0;
    for worker in plan["workers"].as_array().unwrap() {
        let (id, exact) = (worker["id"].to_string(), worker["exactBytes"].as_u64().unwrap());
        let trouble = |bytes: u64| {
            let mut replay = cellcity(&["replay", "--worker", &id, "--any-capacity", "--capacity"]);
            let run = &crate::json(replay.arg(bytes.to_string()))["workers"][0];
            run["evict"].as_u64().unwrap() + run["fallbacks"].as_u64().unwrap()
        };
        assert_eq!(trouble(exact), 0);
        assert!(trouble(exact - 1) > 0);
        ram += exact + off_arena_bytes(worker["chunks"].as_u64().unwrap() as usize) as u64;
    }
    assert_eq!(plan["exactRamBytes"], ram);
}

#[test]
fn exact_bytes_may_lie_beyond_the_presets() {
    let plan = plan(&towers(&[30, 30]), &[0.0], Limits::default(), 8192);
    assert_eq!(plan.workers[0].exact_bytes, Some(90 + 60 * (20 + 5772)));
    assert_eq!((plan.smallest_preset, plan.preset_ram_bytes), (None, None));
}

#[test]
fn a_capacity_gates_a_build() {
    let gate = |flags: &[&str]| cellcity(&[&["plan", "--worker", "0"], flags].concat());
    assert!(failure(&mut gate(&["--capacity", "16k"]), 1).contains("16 KiB does not meet"));
    failure(&mut gate(&["--capacity", "16k", "--json", "--max-evictions", "any"]), 1);
    stdout(&mut gate(&["--capacity", "16k", "--max-evictions", "any", "--max-no-updates", "9999"]));
    let text = stdout(&mut gate(&["--capacity", "256k"]));
    let scope = "256 KiB for worker 0 alone (the other 5 workers were not checked) is enough";
    assert!(text.starts_with(scope), "{text}");
    failure(&mut gate(&["--max-fallbacks", "few"]), 2);
}

#[test]
fn a_run_that_lights_nothing_gets_no_plan_and_no_page() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("far.csv"), "x,z\n9000,0").unwrap();
    let any = ["--max-evictions", "any", "--max-fallbacks", "any", "--max-no-updates", "any"];
    let no_room = [&any[..], &["--any-capacity", "--capacity", "1755"]].concat();
    for (flags, cause) in [
        (&["--trace", "far.csv"][..], "ever in view"),
        (&["--trace", "far.csv", "--capacity", "256k"], "ever in view"),
        (&["--trace", "still", "--trace", "far.csv"], "path 2 (far.csv)"),
        (&["--altitude", "900", "--pitch", "90", "--capacity", "256k"], "ever in view"),
        (&no_room, "has its table"),
    ] {
        for command in [&["plan"][..], &["plan", "--json"], &["report", "-o", "page.html"]] {
            let mut command = cellcity(&[command, &["--worker", "0"], flags].concat());
            let error = failure(command.current_dir(folder.path()), 2);
            assert!(error.contains("nothing was lit") && error.contains(cause), "{error}");
        }
    }
    assert!(!folder.path().join("page.html").exists());
    let idle = &mut cellcity(&["plan", "--workers", "300", "--worker", "299"]);
    assert!(failure(idle, 2).contains("worker 299 owns no chunk"));
}

#[test]
fn chunks_that_are_too_large_are_blamed_and_not_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let city = "x,z,height,radius\n10,10,30,5\n-10,-10,30,5";
    std::fs::write(folder.path().join("two.csv"), city).unwrap();
    std::fs::write(folder.path().join("here.csv"), "x,z\n0,20").unwrap();
    let run = |command: &[&str], chunk_size: &str| {
        let mut command = cellcity(command);
        command.args(["--city", "two.csv", "--chunk-size", chunk_size]).current_dir(&folder);
        command
    };
    let on_path = ["plan", "--trace", "here.csv"];
    let errors = failure(&mut run(&on_path, "5000"), 2);
    let error = errors.lines().last().unwrap();
    assert!(error.contains("smaller --chunk-size") && !error.contains("path"), "{errors}");

    // The centres are in range for tables, and never for detail.
    for command in [&on_path[..], &["plan", "--any-path"]] {
        let warning = crate::json(&mut run(command, "1000"))["warnings"][0].take();
        assert!(warning.as_str().unwrap().contains("may get no detail"), "{warning}");
        assert_eq!(crate::json(&mut run(command, "700"))["warnings"], json!([]));
    }
    let page = stdout(&mut run(&["report", "--any-path", "-o", "-"], "5000"));
    assert!(page.contains("may get no light"));
}

#[test]
fn the_remedy_for_one_chunk_that_never_fits_is_not_more_workers() {
    let trace = Trace::new("", vec![Pose::with_planes(0.0, [0.0; 3], View::OPEN_PLANES)]);
    for (chunks, remedy) in [(&[50][..], "cut smaller chunks"), (&[25, 25], "add workers")] {
        let plan = crate::plan_for(&towers(chunks), &trace, 1, &[0], Limits::default(), None);
        assert!(plan.verdict().answer.contains(remedy), "{:?}", plan.verdict());
    }
}

#[test]
fn the_verdict_names_the_gravest_cause() {
    let cause = |chunks: &[u32], distances_m: &[f64], capacity| {
        plan(&towers(chunks), distances_m, Limits::default(), capacity).verdict().cause
    };
    for (found, expected) in [
        (cause(&[1, 1], &[0.0], 89), "cannot start"),
        (
            cause(&[2, 500], &[0.0], 8192),
            "dark, because the 500 buildings of one square (chunk 1) fit only in a capacity of 10,090",
        ),
        (
            cause(&[1, 2], &[0.0], 8192),
            "the 11,520 windows of one square (chunk 1) fit only in a capacity of 11,674",
        ),
        (cause(&[1, 1], &[0.0], 8192), "one view needs 11,674 bytes"),
        (cause(&[1, 1], &[0.0], 16_384), "never holds more than 11,674 bytes"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn several_paths_get_the_budget_that_suits_each() {
    let plan = |traces: &[&str]| {
        let flags = traces.iter().flat_map(|&name| ["--trace", name]);
        crate::json(cellcity(&["plan", "--worker", "1"]).args(flags))
    };
    let (still, orbit, both) = (plan(&["still"]), plan(&["orbit"]), plan(&["still", "orbit"]));
    let exact = |plan: &Value| plan["workers"][0]["exactBytes"].as_u64().unwrap();
    assert!(exact(&still) < exact(&orbit));
    assert_eq!((exact(&both), &both["workers"][0]["exactPath"]), (exact(&orbit), &json!(1)));
    assert_eq!(each(&both["paths"], "exactBytes"), json!([exact(&still), exact(&orbit)]));
    assert_eq!(both["smallestPreset"], orbit["smallestPreset"]);
    let [found, expected] = [&both, &orbit].map(|plan| &plan["budget"]["workers"][0]);
    assert_eq!((&found["path"], &found["replay"]), (&json!(1), &expected["replay"]));
}

#[test]
fn the_preset_for_several_paths_may_exceed_that_of_each() {
    // From afar the tables need 16 KiB. Close up the towers fall back in peace at 8 KiB, but evict
    // each other at 16.
    let mut chunks = towers(&[2, 2, 300, 300]).chunks().to_vec();
    chunks[2..].iter_mut().for_each(|chunk| chunk.centre_x = 5000.0);
    let city = City::new("", 3.1, chunks, towers(&[604]).buildings().to_vec()).unwrap();
    let still =
        |x| Trace::new("", vec![Pose::with_planes(0.0, [x, 0.0, 0.0], View::OPEN_PLANES); 9]);
    let mut limits = Limits::default();
    (limits.evict, limits.fallbacks, limits.no_update) = (Some(4), None, None);
    let plan = Plan::for_paths(&city, &[0.0, 4300.0].map(still), 1, &[0], limits, None, |_, _| {})
        .unwrap();
    let presets: Vec<_> = plan.paths.iter().map(|path| path.smallest_preset).collect();
    assert_eq!((presets, plan.smallest_preset), (vec![Some(8192), Some(16_384)], Some(24_576)));
}

#[test]
fn chunks_that_can_never_fit_are_listed_with_what_they_need() {
    let plan = plan(&towers(&[1, 2, 500]), &[0.0, 700.0], Limits::default(), 8192);
    let worker = json!(plan.budget.workers[0]);
    assert_eq!(
        worker["neverTable"],
        json!([{"id": 2, "count": 500, "needsBytes": 135 + 10_000, "jobs": 4}])
    );
    assert_eq!(
        worker["neverDetail"],
        json!([{"id": 1, "count": 11_520, "needsBytes": 135 + 2 * 5792, "jobs": 2}])
    );
    assert_eq!(worker["broken"], json!(["fallbacks", "noUpdate"]));
    let text = plan.diagnosis().concat().join("\n");
    assert!(text.contains("#2 needs 10,135 (4 no-updates)") && text.contains("#1 needs 11,719"));
}

#[test]
fn a_still_camera_thrashes_only_where_its_view_cannot_fit() {
    let (city, distances_m) = (towers(&[1, 1]), [700.0, 0.0, 100.0, 2000.0, 0.0]);
    let thrashing = |capacity| {
        json!(plan(&city, &distances_m, Limits::default(), capacity).budget.workers[0].thrashing)
    };
    assert_eq!(each(&thrashing(11_673), "poses"), json!([[1, 2], [4, 4]]));
    assert_eq!(each(&thrashing(11_673), "needsBytes"), json!([11_674, 11_674]));
    assert_eq!(thrashing(11_674), json!([]));
}

#[test]
fn detail_that_is_no_longer_needed_can_keep_a_still_camera_thrashing() {
    // All three tables fit. So do the lone tower's detail and one large table, and at 700 m the
    // order of the jobs decides whether that detail is ever the victim.
    let capacity = 135 + 5792 + 2000;
    let outcomes = [[100, 100, 1], [100, 1, 100], [1, 100, 100]].map(|chunks| {
        let waiting = |poses: usize| {
            let distances_m = [vec![0.0; 2], vec![700.0; poses]].concat();
            plan(&towers(&chunks), &distances_m, Limits::default(), capacity)
                .budget
                .workers
                .remove(0)
        };
        let evictions = |poses| waiting(poses).replay.unwrap().telemetry.evict;
        let is_listed = waiting(1).thrashing.last().is_some_and(|stretch| stretch.poses[1] == 2);
        assert_eq!(is_listed, evictions(20) > evictions(10), "{chunks:?}");
        is_listed
    });
    assert!(outcomes.contains(&true) && outcomes.contains(&false), "{outcomes:?}");
}

#[test]
fn a_larger_preset_that_breaks_the_limits_is_pointed_out() {
    // At 8 KiB both chunks fall back in peace. At 16 KiB either fits, and they evict each other.
    let mut limits = Limits::default();
    limits.fallbacks = None;
    let plan = plan(&towers(&[2, 2]), &[0.0], limits, 8192);
    let worker = &plan.workers[0];
    assert_eq!(
        (worker.smallest_preset, &worker.larger_presets_that_fail[..]),
        (Some(8192), &[16_384][..])
    );
    let setback = worker.worse_with_more[0];
    assert_eq!((setback.counter, setback.capacities), (Counter::Evict, [8192, 16_384]));
    assert!(plan.advice().concat().contains("It breaks the limits again at 16 KiB"));
}

#[test]
fn too_much_metadata_is_answered_with_a_number_of_workers() {
    // 8 KiB holds the metadata of 182 chunks, or of 137 beside a table of 100 buildings.
    let city = towers(&[&[0; 5999][..], &[100]].concat());
    let crowded = plan(&city, &[0.0], Limits::default(), 8192);
    assert_eq!((crowded.workers[0].exact_bytes, crowded.budget.meets_limits), (None, false));
    assert!(
        crowded.diagnosis()[1][0].contains("33 workers would hold it, and 44 would leave room")
    );
    assert_eq!(plan(&city, &[0.0], Limits::default(), 44).budget.workers_for_metadata, None);
}

#[test]
fn a_worker_that_owns_nothing_needs_nothing() {
    let city = towers(&[1]);
    let plan = crate::plan_for(&city, &Trace::still(&city), 2, &[0, 1], Limits::default(), None);
    assert_eq!(
        (plan.workers[1].exact_bytes, plan.workers[1].smallest_preset),
        (Some(0), Some(8192))
    );
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_shibuya_s_plan_agrees_with_the_separate_model() {
    let plan = crate::json(on_shibuya(&mut cellcity(&["plan"])));
    let of = |field| each(&plan["workers"], field);
    assert_eq!(of("exactBytes"), json!([133_950, 140_175, 149_901, 167_680, 162_115, 137_914]));
    assert_eq!(of("upperBound"), json!([231_165, 229_895, 243_276, 236_979, 251_381, 212_397]));
    assert_eq!(of("smallestPreset"), json!([144, 144, 160, 192, 160, 144].map(|kib| kib * 1024)));
    assert_eq!(each(&of("worseWithMore")[4], "counts"), json!([[385, 438], [350, 408]]));
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_the_yamanote_line_needs_less_than_the_tour() {
    let mut command =
        cellcity(&["plan", "--worker", "3", "--line", "1", "--speed", "15", "--fps", "1"]);
    in_shibuya(&mut command).arg("--trace").arg(real_data("paths/yamanote-line.geojson"));
    assert_eq!(crate::json(&mut command)["workers"][0]["exactBytes"], 145_836);
}
