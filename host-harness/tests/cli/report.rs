//! `cellcity report`

use std::fs;
use std::path::Path;

use cellcity::city::{Building, City};
use cellcity::plan::{AnyPathPlan, Guarantee, Limits};
use cellcity::report::Report;
use cellcity::trace::{Pose, Trace};
use cellcity::worker::{Capacity, Chunk};

use crate::{cellcity, failure, stdout};

fn written(name: &str, flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    stdout(cellcity(&["report", "-o"]).arg(&path).args(flags));
    fs::read_to_string(path).unwrap()
}

#[test]
fn the_page_has_the_plan_the_charts_and_the_maps_and_needs_nothing_else() {
    let flags = ["--capacity", "8k", "--worker", "1"];
    let page = written("page.html", &flags);
    let plan = cellcity(&["plan"]).args(flags).output().unwrap().stdout;
    let plan = String::from_utf8(plan).unwrap();
    let details: Vec<&str> =
        plan.lines().filter_map(|line| line.strip_prefix("  worker")).collect();
    assert_eq!(details.len(), 3, "{plan}");
    assert!(details.iter().all(|detail| page.contains(detail)));

    let lead: Vec<_> = plan.lines().take(2).map(|sentence| page.find(sentence).unwrap()).collect();
    assert!(lead.iter().all(|&at| Some(at) < page.find("<section")));

    // Three counters, one timeline and three maps.
    assert_eq!(page.matches("<svg").count(), 7);
    assert_eq!(page.matches("<title>chunk ").count(), 3 * 233);
    assert!(page.contains("Synthetic") && page.contains(r#"<g class="no-detail">"#));
    for foreign in ["<script", "src=", "href=", "url(", "@import", "NaN"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

#[test]
fn names_and_credits_stay_text() {
    let markup = "</title><script>alert('\u{1b}&\"')</script>";
    let mut record =
        cellcity::record::Record::load(&crate::record::sample("record-v1.json")).unwrap();
    (record.city.label, record.city.credit) = (markup.into(), Some(format!("© {markup}")));
    let city = record.city.restore().unwrap().unwrap();
    let trace = Trace::new(markup, record.poses);
    let plan = crate::plan_for(&city, &trace, 1, &[0], Limits::default(), None);
    let report = Report::for_paths(&city, &plan);
    for text in [report.html().to_string(), report.sweep_svg().to_string()] {
        assert!(!text.contains("<script") && !text.contains('\u{1b}'));
        assert!(text.contains("© &lt;/title&gt;&lt;script&gt;alert(' &amp;&quot;')"));
    }
}

#[test]
fn a_page_is_drawn_even_for_nothing() {
    let city = City::new("", 3.1, vec![], vec![]).unwrap();
    for trace in [Trace::new("", vec![]), Trace::still(&city)] {
        let plan = crate::plan_for(&city, &trace, 1, &[0], Limits::default(), None);
        let report = Report::for_paths(&city, &plan);
        assert!(!format!("{}{}", report.html(), report.sweep_svg()).contains("NaN"));
    }
    assert!(
        written("page.html", &["--workers", "1", "--capacity", "8k"]).contains("2 workers would")
    );
}

#[test]
fn the_page_shows_the_figures_for_any_path_and_where_the_worst_view_lies() {
    let plan = crate::json(&mut cellcity(&["plan", "--any-path", "--worker", "3"]));
    let figures = &plan["workers"][0]["anyPath"];
    let [x, z] = ["x", "z"].map(|axis| figures["anyViewWitness"]["pose"][axis].as_f64().unwrap());
    let bytes = figures["anyViewBytes"].as_u64().unwrap();
    let view =
        format!("{},{:03} bytes for the view from x = {x}, z = {z}", bytes / 1000, bytes % 1000);
    for (flags, has_path) in
        [(&["--worker", "3", "--any-path"][..], false), (&["--worker", "3"], true)]
    {
        let page = written("page.html", flags);
        assert!(page.contains(&view) && page.contains("Map of the worst view"));
        assert_eq!(page.contains("standard tour"), has_path);
    }
    assert!(
        failure(&mut cellcity(&["report", "--any-path", "-o", "none.svg"]), 2).contains("--trace")
    );
}

#[test]
fn a_page_stays_small_however_large_the_city_or_the_path() {
    // Synthetic towers, whose detail can never fit. 1,200 is the most that are drawn one by one.
    let tower = Building {
        x: 0.0,
        z: 0.0,
        height_m: 300.0,
        radius_m: 40.0,
        usage: 0,
        seed: 0,
        spare: [0; 2],
    };
    for (chunks, workers, poses) in [(1200_u32, 12, 2), (30_000, 300, 1), (2, 1, 20_000)] {
        let chunk = |id: u32| {
            let [x, z] = [id / 150, id % 150].map(|cell| cell as f32 * 400.0);
            Chunk { building_count: 1, ..Chunk::around(x, z) }
        };
        let city =
            City::new("x".repeat(3 << 20), 3.1, (0..chunks).map(chunk).collect(), vec![tower])
                .unwrap();
        // Time runs backwards, so each pose is a line of its own.
        let pose = |index: u32| {
            let x = if index == 0 { 0.0 } else { 1e4 + f64::from(index) };
            Pose::looking((poses - index).into(), [x, 500.0, 0.0], 0.0, -90.0)
        };
        let trace = Trace::new("", (0..poses).map(pose).collect());
        let ids: Vec<u32> = (0..workers).collect();
        let capacity = Some(Capacity::any(5000));
        let plan = crate::plan_for(&city, &trace, workers, &ids, Limits::default(), capacity);
        let any_path =
            AnyPathPlan::new(&city, workers, &ids[..1], Guarantee::AnyView, None, |_, _| {});
        let page = Report::for_paths(&city, &plan).with_any_path(&any_path).html().to_string();
        assert!(
            page.contains("that can never fit") && page.len() < 1_000_000,
            "{chunks}: {}",
            page.len()
        );
    }
}

#[test]
fn a_page_is_replaced_only_by_force() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(failure(cellcity(&["report", "-o"]).arg(file.path()), 2).contains("--force"));
    assert_eq!(fs::read(&file).unwrap(), b"");
}

#[test]
fn the_chart_in_the_docs_is_current() {
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/sweep.svg");
    let committed = fs::read_to_string(committed).unwrap();
    assert!(committed.contains("synthetic"));
    assert!(
        committed.lines().eq(written("sweep.svg", &[]).lines()),
        "run: cargo run -- report -o docs/sweep.svg --force"
    );
}
