use crate::{cellcity, column, failure, json, replies_to, stdout};

#[test]
fn the_second_chunks_detail_evicts_the_first() {
    let fixture = json(&mut cellcity(&["fixture", "admission"]));
    let steps = &fixture["steps"];
    assert_eq!(column(steps, "ls"), [90, 210, 330, 34_962, 34_842]);
    assert_eq!(column(steps, "inspectedSum"), column(steps, "ls"));
    assert_eq!(column(steps, "evict"), [0, 0, 0, 0, 1]);
    assert_eq!(column(&steps[4]["entries"], "id"), [1]);
}

#[test]
fn two_visits_to_600_m_give_the_same_bands_from_different_bytes() {
    let fixture = json(&mut cellcity(&["fixture", "distance"]));
    let steps = fixture["steps"].as_array().unwrap();
    let visits: Vec<_> = steps.iter().filter(|step| step["label"] == "600 m").collect();
    let [there, back] = visits[..] else { panic!("{} visits", visits.len()) };
    assert_eq!([&there["lighting"], &back["lighting"]], ["analytic"; 2]);
    assert_eq!(there["bands"], back["bands"]);
    assert!(there["ls"].as_u64() < back["ls"].as_u64());
    assert_eq!(steps.last().unwrap()["ls"], there["ls"], "beyond 1,150 m the detail is released");
}

#[test]
fn detail_is_kept_whole_up_to_78_floors_and_not_at_all_above() {
    for (height, requested, retained) in
        [("241.8", 259_853, 259_853), ("244.9", 263_165, 965), ("248", 266_477, 965)]
    {
        let fixture = json(&mut cellcity(&["fixture", "height", "--height", height]));
        assert_eq!([&fixture["requestedBytes"], &fixture["retainedBytes"]], [requested, retained]);
    }
}

#[test]
fn every_fixture_says_that_it_is_authored() {
    for name in ["admission", "distance", "height"] {
        assert!(stdout(&mut cellcity(&["fixture", name])).starts_with("Authored fixture"));
        assert_eq!(json(&mut cellcity(&["fixture", name]))["authored"], true);
    }
}

#[test]
fn a_fixtures_transcript_runs_in_session() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("admission.jsonl");
    cellcity(&["fixture", "admission", "--transcript"]).arg(&path).assert().success();
    assert_eq!(replies_to(&path).last().unwrap()["ls"], 34_842);
}

#[test]
fn a_height_must_be_finite_and_not_negative() {
    for height in ["-1", "NaN", "inf", "1e39"] {
        let message = failure(&mut cellcity(&["fixture", "height", "--height", height]), 2);
        assert!(message.contains("is not a height"), "{message}");
    }
}
