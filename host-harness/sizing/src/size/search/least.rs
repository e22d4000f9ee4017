//! The least memory that misses no more than a given number of times.
//!
//! More memory does not always miss less, so nothing here is bisected but the lower bound, which does
//! only fall. The search walks up from where that allows an answer, and then down in finer steps.

use super::{Search, largest};
use crate::size::{Error, MAX_RAM_BYTES, Run};

/// The walk up adds one part in this many.
const UP_DIVISOR: u32 = 12;
/// The walk down takes one part in this many.
const DOWN_DIVISOR: u32 = 100;
/// The walk down ends after this many steps in a row that miss too often.
const PATIENCE: u32 = 3;
/// Every `size_of` is a multiple of this.
const GRAIN_BYTES: u32 = 8;

impl Search<'_> {
    /// If no memory will do, the run with the fewest misses.
    pub fn least_memory(&self, allowed: u64) -> Result<Run, Error> {
        let is_hopeless = |bytes| self.bound.misses(bytes) > allowed;
        let floor = largest(0, MAX_RAM_BYTES, is_hopeless).max(self.question.least_ram_bytes());
        let all = self.split(MAX_RAM_BYTES, self.choice_for_all());
        let ceiling = self.ram_bytes(all.bytes, all.entries);

        let mut ram = floor.min(ceiling);
        while ram < ceiling && self.guess(ram)?.1.misses > allowed {
            ram = (ram + (ram / UP_DIVISOR).max(GRAIN_BYTES)).min(ceiling);
        }
        let mut best = self.fewest_misses(ram, allowed)?;
        if best.misses > allowed {
            return Ok(best);
        }

        let (mut ram, mut failures) = (best.ram_bytes, 0);
        while failures < PATIENCE && ram > floor {
            ram = (ram - (ram / DOWN_DIVISOR).max(GRAIN_BYTES)).max(floor);
            let run = self.fewest_misses(ram, allowed)?;
            if run.misses <= allowed {
                (ram, failures, best) = (run.ram_bytes, 0, run);
            } else {
                failures += 1;
            }
        }
        Ok(best)
    }
}
