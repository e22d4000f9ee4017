//! `cellcity report`

use std::fs;
use std::path::Path;

use cellcity::city::City;
use cellcity::plan::{Limits, Plan};
use cellcity::report::Report;
use cellcity::trace::Trace;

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

    // Three counters, one timeline and two maps.
    assert_eq!(page.matches("<svg").count(), 6);
    assert_eq!(page.matches("<title>chunk ").count(), 2 * 233);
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
    let plan = Plan::new(&city, &trace, 1, &[0], Limits::default(), None).unwrap();
    let report = Report::new(&city, &trace, &plan);
    for text in [report.html().to_string(), report.sweep_svg().to_string()] {
        assert!(!text.contains("<script") && !text.contains('\u{1b}'));
        assert!(text.contains("© &lt;/title&gt;&lt;script&gt;alert(&apos; &amp;&quot;&apos;)"));
    }
}

#[test]
fn a_page_is_drawn_even_for_nothing() {
    let city = City::new("", 3.1, vec![], vec![]).unwrap();
    for trace in [Trace::new("", vec![]), Trace::still(&city)] {
        let plan = Plan::new(&city, &trace, 1, &[0], Limits::default(), None).unwrap();
        let report = Report::new(&city, &trace, &plan);
        assert!(!format!("{}{}", report.html(), report.sweep_svg()).contains("NaN"));
    }
    assert!(
        written("page.html", &["--workers", "1", "--capacity", "8k"]).contains("2 workers would")
    );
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
