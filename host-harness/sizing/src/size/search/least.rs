//! The least memory that misses no more than a given number of times.
//!
//! More memory does not always miss less, so the search comes from below. It climbs from the least memory
//! that the lower bound allows, bisects its last step, and then walks down while a full search still succeeds.

use super::{Search, largest};
use crate::size::{Error, MAX_RAM_BYTES, Run};

/// The climb adds one part in this many.
const UP_DIVISOR: u32 = 3;
/// The answer is found to one part in this many.
const FINE_DIVISOR: u32 = 80;
/// Every `size_of` is a multiple of this.
const GRAIN_BYTES: u32 = 8;

impl Search<'_> {
    /// If no memory will do, the run with the fewest misses.
    pub fn least_memory(&self, allowed: u64) -> Result<Run, Error> {
        let is_hopeless = |bytes| self.bound.misses(bytes) > allowed;
        let floor = largest(0, MAX_RAM_BYTES, is_hopeless).max(self.least_ram_bytes());
        let ceiling = self.ram_for_all();
        let step =
            |ram: u32, divisor: u32| (ram / divisor).next_multiple_of(GRAIN_BYTES).max(GRAIN_BYTES);
        let fails = |ram| Ok::<_, Error>(self.guess(ram)?.1.misses > allowed);

        let mut high = floor.next_multiple_of(GRAIN_BYTES).min(ceiling);
        let mut low = high;
        while high < ceiling && fails(high)? {
            (low, high) = (high, (high + step(high, UP_DIVISOR)).min(ceiling));
        }
        while high - low > step(high, FINE_DIVISOR) {
            let middle = low + step(high - low, 2);
            *(if fails(middle)? { &mut low } else { &mut high }) = middle;
        }

        let mut best = self.fewest_misses(high, allowed)?;
        // Each success doubles the stride, and a failure goes back to the finest.
        let mut strides = 1;
        while best.misses <= allowed && best.ram_bytes > floor {
            let ram = best.ram_bytes.saturating_sub(strides * step(best.ram_bytes, FINE_DIVISOR));
            match self.fewest_misses(ram.max(floor), allowed)? {
                run if run.misses <= allowed => (best, strides) = (run, (2 * strides).min(16)),
                _ if strides > 1 => strides = 1,
                _ => break,
            }
        }
        Ok(best)
    }
}
