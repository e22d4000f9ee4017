//! A reply is a run of f64s, which the binding reads in the order that they were written.
//!
//! An array or a string is two of them: its address, and its length in elements.

use cellcity_core::{Rejection, Telemetry};
use heapless::Vec;

/// More than the longest reply, which is to `jobs`.
const MAX_NUMBERS: usize = 32;

pub struct Reply(Vec<f64, MAX_NUMBERS>);

impl Reply {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn begin(&mut self) -> &mut Self {
        self.0.clear();
        self
    }

    pub fn address(&self) -> *const f64 {
        self.0.as_ptr()
    }

    /// 1 and what `write` adds, or 0 and the rejection.
    pub fn either<T>(
        &mut self,
        outcome: Result<T, Rejection>,
        write: impl FnOnce(&mut Self, T) -> &mut Self,
    ) -> *const f64 {
        self.begin().number(outcome.is_ok());
        match outcome {
            Ok(value) => write(self, value),
            Err(Rejection { code, field, index, value, limit, .. }) => self
                .text(code.name())
                .text(field.name())
                .number(index.map_or(-1.0, f64::from))
                .number(value)
                .number(limit),
        }
        .address()
    }

    pub fn number(&mut self, value: impl Into<f64>) -> &mut Self {
        let _ = self.0.push(value.into());
        self
    }

    /// An array for the binding to read.
    pub fn slice<T>(&mut self, values: &[T]) -> &mut Self {
        self.number(values.as_ptr().expose_provenance() as u32).number(values.len() as u32)
    }

    /// An array for the binding to write.
    pub fn buffer<T>(&mut self, values: &mut [T]) -> &mut Self {
        self.number(values.as_mut_ptr().expose_provenance() as u32).number(values.len() as u32)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.slice(text.as_bytes())
    }

    /// The 64-bit counters are exact up to 2⁵³, as any number in JavaScript is.
    pub fn telemetry(&mut self, telemetry: Telemetry) -> &mut Self {
        self.number(telemetry.id)
            .number(telemetry.capacity)
            .number(telemetry.ls)
            .number(telemetry.cache_bytes)
            .number(telemetry.metadata_bytes)
            .number(telemetry.peak)
            .number(telemetry.evict as f64)
            .number(telemetry.dma_in as f64)
            .number(telemetry.fallbacks as f64)
            .number(telemetry.unavailable)
            .number(telemetry.arena.size)
            .number(telemetry.arena.high_water)
            .number(telemetry.arena.peak)
    }
}
