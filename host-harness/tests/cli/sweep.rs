use crate::{cellcity, column, json, on_shibuya, real_data, replies_to, stdout};

const PRESETS_KIB: [u64; 14] = [8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 192, 256];

#[test]
fn each_row_is_the_replay_at_that_preset() {
    let presets = &json(&mut cellcity(&["sweep"]))["presets"];
    assert_eq!(column(presets, "capacity"), PRESETS_KIB.map(|kib| kib * 1024));
    let references = presets.as_array().unwrap().iter().filter(|row| row["reference"] == true);
    assert_eq!(references.map(|row| &row["capacity"]).collect::<Vec<_>>(), [262_144]);
    let replay = json(&mut cellcity(&["replay", "--capacity", "64KiB"]));
    assert_eq!(presets[5]["workers"], replay["workers"]);
}

#[test]
fn a_preset_below_the_metadata_is_a_row_that_says_so() {
    let text = stdout(&mut cellcity(&["sweep", "--workers", "1"]));
    assert_eq!(text.matches("too small for worker 0's 10,485 bytes").count(), 1, "{text}");
    assert!(text.contains("(reference)") && text.contains('█'), "{text}");
}

#[test]
fn the_transcript_holds_every_preset_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sweep.jsonl");
    let flags = ["sweep", "--workers", "100", "--worker", "7", "--transcript"];
    let sweep = json(cellcity(&flags).arg(&path));
    let replies = replies_to(&path);
    assert_eq!(sweep["audited"], replies.len());
    let ready = replies.into_iter().filter(|reply| reply["type"] == "ready").collect();
    assert_eq!(column(&ready, "capacity"), PRESETS_KIB.map(|kib| kib * 1024));
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn real_data_shibuya_gives_the_expected_counters() {
    let expected = std::fs::read_to_string(real_data("shibuya-tour.expected.csv")).unwrap();
    let found = stdout(on_shibuya(&mut cellcity(&["sweep", "--csv"])));
    assert_eq!(found.lines().count(), 1 + 6 * PRESETS_KIB.len());
    assert_eq!(found.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}
