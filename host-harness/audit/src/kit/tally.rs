use cellcity_core::Telemetry;
use serde::Serialize;

use super::model::{PRESETS_KIB, Partition};
use super::{Checked, Failure};
use crate::Driver;
use crate::protocol::{Command, Reply};

/// What a run exercised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Tally {
    /// Commands answered correctly.
    pub commands: u64,
    /// Those that were rightly rejected.
    pub rejected: u64,
    /// Those that left `ls` equal to the capacity.
    pub exact_fits: u64,
    /// Tables that could never fit.
    pub declined_tables: u64,
    /// Entries evicted.
    pub evictions: u64,
    /// Jobs whose detail could never fit.
    pub fallbacks: u64,
    /// Jobs lit from their windows.
    pub full_detail: u64,
    /// Jobs lit from their table.
    pub analytic: u64,
    /// Jobs whose table was missing.
    pub misses: u64,
    /// How many of the 14 presets had a request that found exactly its bytes free.
    pub presets_fitted_exactly: u32,
    /// How many had a request that found one byte too few.
    pub presets_missed_by_one: u32,
    /// How far the run went.
    #[serde(flatten)]
    pub largest: Largest,
    #[serde(skip)]
    last: Telemetry,
    /// A bit for each preset.
    #[serde(skip)]
    fitted_exactly: u16,
    #[serde(skip)]
    missed_by_one: u16,
}

/// The largest values that a worker reported rightly. A pass says nothing of larger ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Largest {
    /// Of `ls`.
    #[serde(rename = "largestLs")]
    pub ls: u64,
    /// Of one entry's bytes.
    #[serde(rename = "largestEntryBytes")]
    pub entry_bytes: u64,
    /// Of an entry's serial.
    #[serde(rename = "largestSerial")]
    pub serial: u64,
    /// Of `dmaIn`.
    #[serde(rename = "largestDmaIn")]
    pub dma_in: u64,
    /// Of `evict`.
    #[serde(rename = "largestEvict")]
    pub evict: u64,
    /// Of `fallbacks`.
    #[serde(rename = "largestFallbacks")]
    pub fallbacks: u64,
    /// Of `unavailable`.
    #[serde(rename = "largestUnavailable")]
    pub unavailable: u64,
    /// Of the number of entries.
    #[serde(rename = "largestEntryCount")]
    pub entry_count: u64,
    /// Of an entry's id.
    #[serde(rename = "largestEntryId")]
    pub entry_id: u64,
}

impl Largest {
    /// The model's entries are those that the worker has just listed.
    fn note(&mut self, now: &Telemetry, partition: &Partition) {
        let raise = |largest: &mut u64, value: u64| *largest = value.max(*largest);
        raise(&mut self.ls, now.ls.into());
        raise(&mut self.dma_in, now.dma_in);
        raise(&mut self.evict, now.evict);
        raise(&mut self.fallbacks, now.fallbacks);
        raise(&mut self.unavailable, now.unavailable.into());
        raise(&mut self.entry_count, partition.cache.len() as u64);
        for (&id, cached) in &partition.cache {
            raise(&mut self.entry_id, id.into());
            raise(&mut self.entry_bytes, cached.bytes());
            raise(&mut self.serial, cached.serial);
        }
    }
}

impl Tally {
    /// Sends each command in turn, and counts those that are answered correctly.
    pub(super) fn follow(
        &mut self,
        checked: &mut Checked<impl Driver>,
        commands: &[Command],
    ) -> Result<(), Failure> {
        for command in commands {
            let reply = checked.send(command)?;
            self.count(&reply);
            if let Some((now, partition)) = reply.telemetry().zip(checked.model().partition()) {
                self.largest.note(now, partition);
                if matches!(reply, Reply::Ack { .. } | Reply::Done(_)) {
                    self.note_fits(now.capacity, partition);
                }
            }
        }
        Ok(())
    }

    fn note_fits(&mut self, capacity: u32, partition: &Partition) {
        if let Some(preset) = PRESETS_KIB.iter().position(|kib| kib * 1024 == capacity) {
            self.fitted_exactly |= u16::from(partition.fits.exact) << preset;
            self.missed_by_one |= u16::from(partition.fits.one_byte_short) << preset;
            self.presets_fitted_exactly = self.fitted_exactly.count_ones();
            self.presets_missed_by_one = self.missed_by_one.count_ones();
        }
    }

    fn count(&mut self, reply: &Reply) {
        self.commands += 1;
        match reply {
            Reply::Rejected(_) => self.rejected += 1,
            Reply::Ready(telemetry) => self.last = *telemetry,
            Reply::Ack { admitted, .. } => self.declined_tables += u64::from(!admitted),
            Reply::Done(done) => {
                self.full_detail += u64::from(done.full_detail);
                self.analytic += u64::from(done.analytic);
                self.misses += done.misses.len() as u64;
            }
            Reply::Configured(_) | Reply::Inspected { .. } => {}
        }
        if let Some(&now) = reply.telemetry() {
            self.exact_fits += u64::from(now.ls == now.capacity);
            self.evictions += now.evict - self.last.evict;
            self.fallbacks += now.fallbacks - self.last.fallbacks;
            self.last = now;
        }
    }
}
