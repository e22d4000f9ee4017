//! Misses in the same real memory, on every row of a table of logs and memories.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cellcity_sizing::size::Policy;
use rayon::prelude::*;

use crate::log::Missed;
use crate::peers::{LruCrate, QuickCache, Schnellru};
use crate::{log, ours, tune};

const NAMES: [&str; 8] = [
    "Adaptive",
    "AdaptiveBytes",
    "our LRU",
    "our SIEVE",
    "lru",
    "schnellru",
    "quick_cache",
    "rlsf",
];
const FIRST_PEER: usize = 4;

/// A log's name, its memory and its requests, and libCacheSim's misses for LRU, SIEVE and S3-FIFO.
type Row = (String, usize, u64, u64, u64, u64);

pub fn compare(table: &Path) -> Result<()> {
    let mut reader = csv::Reader::from_path(table)?;
    let rows = reader
        .records()
        .map(|row| Ok(row?.deserialize::<Row>(None)?))
        .collect::<Result<Vec<_>>>()?;
    let results = rows.par_iter().map(|row| contend(table, row)).collect::<Result<Vec<_>>>()?;

    println!(
        "Misses in per cent, and in brackets the missed bytes over those of lru\nlog, memory, S3-FIFO, {}",
        NAMES.join(", ")
    );
    for ((name, ram, requests, .., s3_fifo), missed) in rows.iter().zip(&results) {
        let percent = |misses: u64| 100.0 * misses as f64 / *requests as f64;
        let cell = |one: &Missed| {
            format!(
                "{:.2} ({:.2})",
                percent(one.requests),
                one.bytes as f64 / missed[FIRST_PEER].bytes as f64
            )
        };
        let is_lost = missed[FIRST_PEER..].iter().any(|peer| peer.requests < missed[0].requests);
        let cells = missed.iter().map(cell).collect::<Vec<_>>().join(", ");
        println!(
            "{name}, {ram}, {:.2}, {cells}{}",
            percent(*s3_fifo),
            if is_lost { ", LOST" } else { "" }
        );
    }

    println!(
        "\nGeometric means: misses over S3-FIFO's, missed bytes over lru's; and the worst row over a free LRU's"
    );
    let mut means = Vec::new();
    for (index, name) in NAMES.iter().enumerate() {
        let each =
            || rows.iter().zip(&results).map(|(row, all)| (row, all[index], all[FIRST_PEER]));
        let mean = geometric_mean(each().map(|(row, own, _)| own.requests as f64 / row.5 as f64));
        let bytes = geometric_mean(each().map(|(_, own, lru)| own.bytes as f64 / lru.bytes as f64));
        let worst =
            each().map(|(row, own, _)| own.requests as f64 / row.3 as f64).fold(0.0, f64::max);
        println!("{name:14} {mean:.3} {bytes:.3} {worst:.2}");
        means.push(mean);
    }
    ensure!(
        means[FIRST_PEER..].iter().all(|&peer| means[0] < peer),
        "a peer misses less than Adaptive"
    );
    Ok(())
}

fn contend(table: &Path, (name, ram, ..): &Row) -> Result<Vec<Missed>> {
    let mut files = ["csv", "csv.gz"]
        .into_iter()
        .map(|ending| table.with_file_name(format!("{name}.{ending}")));
    let path = files
        .find(|path| path.exists())
        .with_context(|| format!("there is no log {name} beside the table"))?;
    let (ours, requests) = (ours::read(&path)?, log::read(&path)?);
    let mut missed = Vec::new();
    for policy in [Policy::Adaptive, Policy::AdaptiveBytes, Policy::Lru, Policy::Sieve] {
        let run = ours::sized(&ours, policy, *ram)?;
        missed.push(Missed { requests: run.misses, bytes: run.missed_bytes });
    }
    let peers = [tune::peer::<LruCrate>, tune::peer::<Schnellru>, tune::peer::<QuickCache>];
    missed.extend(peers.map(|tuned| tuned(&requests, *ram).1));
    missed.push(tune::rlsf(&requests, *ram));
    Ok(missed)
}

fn geometric_mean(ratios: impl Iterator<Item = f64>) -> f64 {
    let logarithms: Vec<f64> = ratios.map(f64::ln).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}
