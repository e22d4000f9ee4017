//! Which windows are lit. `docs/lighting.md` defines the function; its output never changes.

mod detail;
mod window;

pub(crate) use detail::Detail;
pub(crate) use window::Tick;

use crate::Sink;
use crate::table::Tenant;

/// How windows are computed. Every kernel gives the same bytes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Kernel {
    #[cfg(feature = "simd")]
    level: Option<fearless_simd::Level>,
}

impl Kernel {
    /// One window at a time, on any processor.
    pub const SCALAR: Self = Self {
        #[cfg(feature = "simd")]
        level: None,
    };

    /// Many windows at a time, with the instructions that `level` proves this processor has.
    #[cfg(feature = "simd")]
    pub const fn vector(level: fearless_simd::Level) -> Self {
        Self { level: Some(level) }
    }
}

/// Writes each building's expected brightness to all four of its bands.
pub(crate) fn analytic(_kernel: Kernel, tenants: &[Tenant], sink: &mut impl Sink) {
    const BUILDINGS_AT_ONCE: usize = 16;
    let mut piece = [[0; 4]; BUILDINGS_AT_ONCE];
    for tenants in tenants.chunks(BUILDINGS_AT_ONCE) {
        for (bands, &tenant) in piece.iter_mut().zip(tenants) {
            *bands = [window::Building::of(tenant).expected_brightness(); 4];
        }
        sink.bands(piece.get(..tenants.len()).unwrap_or_default().as_flattened());
    }
}
