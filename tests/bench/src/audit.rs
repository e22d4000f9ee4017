//! The audit's price.

use anyhow::Result;
use cellcity::city::City;
use cellcity::replay::replay;
use cellcity::trace::Trace;
use cellcity::worker::PRESETS;
use cellcity::{Audited, Driver, Native};

use crate::timing::{best_of, nanoseconds};
use crate::{KIB, Subject, shares};

/// All six workers' replays, one after another.
pub fn time_replays(
    mut driver: impl Driver,
    city: &City,
    trace: &Trace,
    capacity: u32,
) -> Result<f64> {
    nanoseconds(|| {
        for share in shares(capacity) {
            replay(&mut driver, city, share, trace.views())?;
        }
        Ok(())
    })
}

pub fn run(Subject { city, trace, .. }: &Subject) -> Result<()> {
    println!("KiB  bare ms  audited ms  ratio");
    for capacity in PRESETS {
        let mut worker = Native::new(capacity);
        let [bare, audited] = best_of(40, |_| {
            Ok([
                time_replays(&mut worker, city, trace, capacity)?,
                time_replays(Audited::new(&mut worker), city, trace, capacity)?,
            ])
        })?;
        println!(
            "{:3} {:8.2} {:11.2} {:6.2}",
            capacity / KIB,
            bare / 1e6,
            audited / 1e6,
            audited / bare
        );
    }
    Ok(())
}
