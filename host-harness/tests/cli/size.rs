//! `cellcity size`: its questions and answers.

mod declaration;
mod faults;
mod logs;
mod observer;
mod real_data;
mod recording;

use std::collections::VecDeque;
use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json as value};

use crate::{cellcity, column, failure, json, stdout};

/// A key and a size.
type Request = (u64, u32);

fn csv(log: &[Request]) -> String {
    log.iter().fold("key,size\n".into(), |text, (key, size)| text + &format!("{key},{size}\n"))
}

/// The command with these flags, and this file on its standard input.
fn size(file: impl Into<Vec<u8>>, flags: &str) -> Command {
    let mut command = cellcity(&["size", "-"]);
    command.args(flags.split_whitespace()).write_stdin(file);
    command
}

fn best(log: &[Request], flags: &str) -> Value {
    json(&mut size(csv(log), flags))["runs"][0].take()
}

fn number(object: &Value, field: &str) -> u64 {
    object[field].as_u64().unwrap_or_else(|| panic!("no {field} in {object}"))
}

/// Low keys are the most in demand. Now and then a key's size changes, or is very large.
fn skewed_log(requests: usize) -> Vec<Request> {
    let mut state = 1u64;
    let mut below = move |bound: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % bound
    };
    let request = |_| {
        let key = below(15) * below(15) * below(3) + below(4);
        let size = match below(200) {
            0 => 99_999,
            1 => below(300),
            _ => key * 37 % 200,
        };
        (key, 1 + size as u32)
    };
    (0..requests).map(request).collect()
}

/// The misses and missed bytes of an ideal LRU or FIFO cache.
fn ideal(log: &[Request], is_lru: bool, bytes: u32, entries: usize) -> [u64; 2] {
    let (mut queue, mut missed) = (VecDeque::<Request>::new(), [0, 0]);
    for &request @ (key, size) in log {
        if let Some(at) = queue.iter().position(|&entry| entry == request) {
            if is_lru {
                queue.remove(at);
                queue.push_back(request);
            }
            continue;
        }
        missed = [missed[0] + 1, missed[1] + u64::from(size)];
        if size <= bytes {
            // The old value stays beside the new one until that is filled, if both fit.
            queue.retain(|old| old.0 != key || old.1 + size <= bytes && entries > 1);
            while queue.len() >= entries
                || size + queue.iter().map(|entry| entry.1).sum::<u32>() > bytes
            {
                queue.remove(queue.iter().position(|entry| entry.0 != key).unwrap());
            }
            queue.retain(|old| old.0 != key);
            queue.push_back(request);
        }
    }
    missed
}

#[test]
fn exact_runs_miss_as_an_ideal_cache_does() {
    let log = skewed_log(3000);
    for (policy, bytes, entries) in
        [("lru", 2000, 500), ("fifo", 2000, 500), ("lru", 9000, 20), ("fifo", 150, 3)]
    {
        let run =
            best(&log, &format!("--policy {policy} --bytes {bytes} --entries {entries} --exact"));
        let found = ["misses", "missedBytes"].map(|field| number(&run, field));
        assert_eq!(found, ideal(&log, policy == "lru", bytes, entries), "{run}");
        assert_eq!((&run["policy"], &run["requests"]), (&value!(policy), &value!(3000)));
    }
    // Without --entries, there are as many as the bytes can use, and no more.
    let run = best(&log, "--policy lru --bytes 2000 --exact");
    assert_eq!(number(&run, "misses"), ideal(&log, true, 2000, 500)[0]);
    assert!(number(&run, "entries") < 60, "{run}");
}

#[test]
fn a_value_that_never_fits_evicts_nothing_and_is_named() {
    let file = "key,size\na,60\n<b>\u{1b},500\na,60\n<b>\u{1b},500\nc,101\n";
    let answer = json(&mut size(file, "--bytes 100 --exact --key-bytes 4"));
    assert_eq!(column(&answer["runs"], "misses"), [4; 4]);
    assert_eq!(column(&answer["runs"], "evictions"), [0; 4]);
    assert_eq!(
        answer["neverFit"],
        value!([{ "key": "<b>\u{1b}", "size": 500, "requests": 2 }, { "key": "c", "size": 101, "requests": 1 }])
    );
    let text = stdout(&mut size(file, "--bytes 100 --key-bytes 4"));
    assert!(
        text.contains(
            r#"2 keys can never fit in 100 bytes of values: "<b>\u{1b}" (500 bytes), "c""#
        ),
        "{text}"
    );
    let page = stdout(&mut size(file, "--bytes 100 -o -"));
    assert!(page.contains("&lt;b&gt;") && !page.contains('\u{1b}'));
}

#[test]
fn a_changed_size_is_a_miss_and_replaces_the_entry() {
    let log = [(1, 10), (1, 20), (1, 20), (1, 10)];
    let answer = json(&mut size(csv(&log), "--bytes 100 --entries 4 --policy sieve"));
    assert_eq!(["misses", "missedBytes"].map(|field| number(&answer["runs"][0], field)), [3, 40]);
    assert_eq!(["firstRequests", "sizeChanges"].map(|field| number(&answer, field)), [1, 2]);
}

#[test]
fn runs_are_bounded_unless_exact() {
    let log = skewed_log(3000);
    let worst = |flags: &str| {
        let run = best(&log, &format!("--policy lru --bytes 8000 --entries 200 {flags}"));
        number(&run, "worstMoveBytes")
    };
    assert!(worst("--exact") > 4096);
    assert!((1000..=2400).contains(&worst("--slack 0")));
    assert!((1..=300).contains(&worst("--max-move 300")));
    assert_eq!(worst("--max-move 0"), 0);
}

#[test]
fn the_split_for_a_memory_fits_it_and_is_near_the_best_of_all() {
    let log = skewed_log(3000);
    let answer = json(&mut size(csv(&log), "--ram 4KiB --exact --policy fifo,lru"));
    assert!(column(&answer["runs"], "ramBytes").iter().all(|&ram| ram <= 4096));
    assert!(column(&answer["runs"], "misses").is_sorted());
    let run = &answer["runs"][0];
    let fixed = number(run, "ramBytes") - number(run, "bytes") - 20 * number(run, "entries");
    let each = (1..100)
        .map(|entries| ideal(&log, true, 4096 - fixed as u32 - 20 * entries, entries as usize)[0]);
    let (found, fewest) = (number(run, "misses"), each.min().unwrap());
    assert!(found * 100 <= fewest * 101, "{found} and {fewest}");
    assert!(number(&answer["lowerBounds"][0], "misses") <= fewest);
}

#[test]
fn memory_that_gains_nothing_is_not_declared() {
    let run = best(&[(1, 100), (2, 60), (1, 100)], "--ram 1024MiB");
    assert_eq!(["bytes", "entries", "misses"].map(|field| number(&run, field)), [160, 2, 2]);
}

/// Ten small values in a loop, between long ones that are never asked for again. A cache of 2,000 bytes
/// keeps the loop, and one of 8,000 loses it to each long value.
fn log_where_more_memory_misses_more() -> Vec<Request> {
    let round = |round: u64| (0..10).map(|key| (key, 100)).chain([(100 + round, 7500)]);
    (0..100).flat_map(round).collect()
}

#[test]
fn less_memory_is_found_where_more_misses_more() {
    let log = log_where_more_memory_misses_more();
    assert_eq!(best(&log, "--policy lru --bytes 7700 --exact")["misses"], 1100);
    assert_eq!(best(&log, "--policy lru --ram 8KiB")["misses"], 110);
    let least = best(&log, "--policy lru --max-miss 10%");
    assert_eq!(["misses", "entries"].map(|field| number(&least, field)), [110, 10]);
    assert!((1000..1080).contains(&number(&least, "bytes")), "{least}");
}

#[test]
fn the_least_memory_passes_its_own_check_and_less_does_not() {
    let file = csv(&skewed_log(2000));
    let answer = json(&mut size(&*file, "--max-miss 30%"));
    assert!(column(&answer["runs"], "misses").iter().all(|&misses| misses <= 600));
    let rams = column(&answer["runs"], "ramBytes");
    assert!(rams.is_sorted());
    let checked = |ram: u64| size(&*file, &format!("--max-miss 30% --ram {ram}"));
    assert_eq!(json(&mut checked(rams[0]))["meetsMaxMiss"], true);
    assert!(failure(&mut checked(rams[0] * 97 / 100), 1).contains("over 30%"));
}

#[test]
fn a_limit_is_met_exactly_or_the_status_is_1() {
    let file = csv(&(0..1000).map(|at| (at % 7, 10)).collect::<Vec<_>>());
    assert_eq!(json(&mut size(&*file, "--max-miss 0.7%"))["runs"][0]["misses"], 7);
    let output = size(&*file, "--max-miss 0.69%").assert().code(1).get_output().clone();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("No memory was found") && text.contains("any cache, are 0.70%"),
        "{text}"
    );
}

#[test]
fn without_a_file_the_curves_are_of_a_synthetic_log() {
    let text = stdout(&mut cellcity(&["size", "--policy", "sieve"]));
    for part in ["Synthetic log", "flattens", "█", "belongs to this log", "FixedCache<u32, "] {
        assert!(text.contains(part), "{text}");
    }
    let answer = json(&mut cellcity(&["size"]));
    let (best, curves) = (&answer["runs"][0], answer["curves"].as_array().unwrap());
    assert_eq!(answer["synthetic"], true);
    assert!(number(best, "evictions") > 0, "the declared cache holds the whole log");
    assert_eq!(curves.last().unwrap()["runs"][0]["misses"], answer["firstRequests"]);
    for (point, bound) in curves.iter().zip(answer["lowerBounds"].as_array().unwrap()) {
        assert!(
            column(&point["runs"], "misses")
                .iter()
                .all(|&misses| misses >= number(bound, "misses"))
        );
    }
}

#[test]
fn a_policy_has_one_figure_at_one_memory_and_the_best_is_marked() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("curves.SVG");
    let answer = json(size(csv(&skewed_log(3000)), "--ram 4KiB -o").arg(&picture));
    let point = answer["curves"]
        .as_array()
        .unwrap()
        .iter()
        .find(|point| point["ramBytes"] == 4096)
        .unwrap();
    let runs = answer["runs"].as_array().unwrap();
    assert!(
        runs.len() == 4 && runs.iter().all(|run| point["runs"].as_array().unwrap().contains(run))
    );
    assert!(fs::read_to_string(picture).unwrap().starts_with("<svg xmlns"));

    let page = stdout(&mut size(csv(&skewed_log(3000)), "--ram 4KiB -o -"));
    for part in
        ["(best)", "<dt>Slack</dt>", "<dt>Moved bytes</dt>", "take a changed size for a miss"]
    {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn the_page_has_every_curve_and_replaces_nothing_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let (log, page) = (folder.path().join("log.csv"), folder.path().join("page.html"));
    fs::write(&log, csv(&skewed_log(500))).unwrap();
    let write = |to| {
        let mut command = cellcity(&["size", "--ram", "3000", "-o"]);
        command.args([to, &log]);
        command
    };
    stdout(&mut write(&page));
    let html = fs::read_to_string(&page).unwrap();
    // Four policies in two charts, the lower bound and what always misses.
    assert_eq!(html.matches("<polyline").count(), 10);
    assert!(
        html.contains("FixedCache&lt;u32") && !html.contains("NaN") && !html.contains("<script")
    );
    assert!(failure(&mut write(&page), 2).contains("--force"));
    assert!(failure(write(&log).arg("--force"), 2).contains("is an input"));
}

#[test]
fn an_impossible_question_is_refused_with_its_cause() {
    let file = csv(&(0..600).map(|key| (key % 300, 1)).collect::<Vec<_>>());
    for (flags, cause) in [
        ("--ram 64", "too little"),
        ("--ram 4KiB --bytes 4KiB", "too little"),
        ("--ram 1KiB --entries 100", "too little"),
        ("--ram 1025MiB", "limited to 1,024 MiB"),
        ("--bytes 4095MiB", "limited to 1,024 MiB"),
        ("--ram 64KB", "KiB"),
        ("--bytes 0", "at least 1"),
        ("--bytes 100 --align 8", "a multiple of --align"),
        ("--align 3", "power of two"),
        ("--bytes 100 --slack 100", "less than --bytes"),
        ("--entries 65536", "65535"),
        ("--max-miss 0.1", "such as 10%"),
        ("--max-miss 101%", "0% to 100%"),
        ("--exact --max-move 10", "cannot be used with"),
        ("--key-bytes 1", "300 keys cannot be told apart in 1 byte"),
    ] {
        let error = failure(&mut size(&*file, flags), 2);
        assert!(error.contains(cause), "{flags}: {error}");
    }
}

#[test]
fn every_combination_of_flags_is_obeyed_on_odd_logs() {
    let flags =
        ["--ram 2000", "--max-miss 100%", "--bytes 700", "--entries 5", "--slack 50", "-o -"];
    for log in [&[(0, 1)][..], &[(0, u32::MAX), (0, u32::MAX), (1, 9)], &skewed_log(60)] {
        for chosen in 0..1 << flags.len() {
            let has = |index: usize| chosen >> index & 1 == 1;
            let given = (0..flags.len()).filter(|&index| has(index)).map(|index| flags[index]);
            let given = given.collect::<Vec<_>>().join(" ");
            if has(5) {
                assert!(!stdout(&mut size(csv(log), &given)).contains("NaN"), "{given}");
                continue;
            }
            for run in json(&mut size(csv(log), &given))["runs"].as_array().unwrap() {
                assert!(!has(0) || number(run, "ramBytes") <= 2000, "{given}: {run}");
                for (index, field, due) in [(2, "bytes", 700), (3, "entries", 5), (4, "slack", 50)]
                {
                    assert!(!has(index) || number(run, field) == due, "{given}: {run}");
                }
            }
        }
    }
}
