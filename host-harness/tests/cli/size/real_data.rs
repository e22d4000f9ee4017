//! The glyph and Twitter logs, against figures from elsewhere.

use std::fs;

use serde_json::Value;

use super::number;
use crate::{cellcity, json, real_data};

fn answer(log: &str, flags: &str) -> Value {
    let files = ["csv", "csv.gz"].map(|ending| real_data(&format!("logs/{log}.{ending}")));
    json(
        cellcity(&["size"])
            .arg(files.iter().find(|file| file.exists()).unwrap())
            .args(flags.split(' ')),
    )
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn exact_runs_equal_libcachesim() {
    let expected = fs::read_to_string(real_data("logs/expected.csv")).unwrap();
    let rows: Vec<Vec<&str>> =
        expected.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert_eq!(rows.len(), 18);
    for row in rows {
        let answer = answer(
            row[0],
            &format!("--policy {} --bytes {} --entries 8192 --exact", row[1], row[2]),
        );
        let found = ["requests", "misses"].map(|field| answer["runs"][0][field].to_string());
        assert_eq!(found, row[3..], "{row:?}");
    }
}

#[test]
#[ignore = "needs CELLCITY_DATA"]
fn glyphs_in_real_memory_meet_their_targets_beside_the_lower_bound() {
    for (kib, most_percent, bound) in [(16, 40.0, 29_623), (64, 18.5, 14_727), (256, 8.0, 5711)] {
        let answer = answer(
            "glyphs",
            &format!("--ram {kib}KiB --max-miss {most_percent}% --policy adaptive"),
        );
        let run = &answer["runs"][0];
        assert!(number(run, "misses") as f64 <= 160_230.0 * most_percent / 100.0, "{run}");
        assert!(
            number(run, "ramBytes") <= kib * 1024 && number(run, "worstMoveBytes") <= 4096,
            "{run}"
        );
        assert_eq!(number(&answer["lowerBounds"][0], "misses"), bound);
    }
}

/// libCacheSim's policies pay nothing for their index, and ours pays for every byte.
#[test]
#[ignore = "needs CELLCITY_DATA"]
fn adaptive_misses_less_than_s3_fifo_on_nine_logs() {
    let table = fs::read_to_string(real_data("logs/policies.csv")).unwrap();
    let ratios = table.lines().skip(1).map(|row| {
        let row: Vec<&str> = row.split(',').collect();
        let [lru, s3_fifo] = [row[3], row[5]].map(|misses| misses.parse::<f64>().unwrap());
        let misses = number(
            &answer(row[0], &format!("--policy adaptive --ram {}", row[1]))["runs"][0],
            "misses",
        );
        assert!(misses as f64 <= 1.5 * lru, "{row:?}: {misses}");
        (misses as f64 / s3_fifo).ln()
    });
    let ratios: Vec<f64> = ratios.collect();
    let mean = (ratios.iter().sum::<f64>() / 27.0).exp();
    assert!(ratios.len() == 27 && mean <= 0.99, "{mean}");
}
