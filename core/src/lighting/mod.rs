//! Which windows are lit. The function's output is the same on every target, and never changes.

mod detail;
mod dimensions;
mod scalar;
#[cfg(feature = "simd")]
mod vector;
mod window;

pub(crate) use detail::Detail;
pub(crate) use window::Tick;

use self::dimensions::Dimensions;
use self::window::Building;
use crate::Sink;
use crate::table::Profile;

/// How windows are computed. Every kernel gives the same bytes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Kernel {
    #[cfg(feature = "simd")]
    level: Option<fearless_simd::Level>,
}

/// Evaluates `$body` with `$backend` bound to the kernel's [`Backend`].
macro_rules! with_backend {
    ($kernel:expr, $backend:ident => $body:expr) => {
        match $kernel {
            #[cfg(feature = "simd")]
            Kernel { level: Some(level) } => fearless_simd::dispatch!(level, simd => {
                let $backend = vector::Vector(simd);
                $body
            }),
            _ => {
                let $backend = scalar::Scalar;
                $body
            }
        }
    };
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
        // The vector code reads pairs of bytes as little-endian lanes.
        Self { level: if cfg!(target_endian = "little") { Some(level) } else { None } }
    }
}

impl Detail<'_> {
    /// Brings the windows and bands from the tick that they show, if any, to `now`.
    #[inline]
    pub fn light(&mut self, kernel: Kernel, shown: Option<Tick>, now: Tick) {
        if shown != Some(now) {
            relight(kernel, self, shown, now);
        }
    }
}

fn relight(kernel: Kernel, detail: &mut Detail<'_>, shown: Option<Tick>, now: Tick) {
    with_backend!(kernel, backend => detail.advance(backend, shown, now));
}

/// Writes each building's expected brightness to all four of its bands.
#[inline]
pub(crate) fn analytic(kernel: Kernel, profiles: &[Profile], sink: &mut impl Sink) {
    with_backend!(kernel, backend => backend.analytic(profiles, sink));
}

/// The loops that a kernel supplies.
///
/// `onward` is a building's windows followed by those of the later buildings, so that a vector
/// need not stop at the last window.
trait Backend: Copy {
    /// Up to this many ticks, visiting the windows that fell due is cheaper than lighting all anew.
    const MAX_STEP_TICKS: u32;

    /// A tick, with whatever is worth working out once for all of a chunk's buildings.
    type Moment;

    fn moment(self, now: Tick) -> Self::Moment;

    /// Lights the first `windows` bytes of `onward`, and may overwrite the rest.
    fn fill(now: &Self::Moment, building: Building, onward: &mut [u8], windows: usize);

    /// The mean of each quarter, rounded down.
    fn bands(self, dimensions: Dimensions, onward: &[u8]) -> [u8; 4];

    /// Visits every building by its index, but may leave out those with no window due at `only_at`.
    fn visit_due(
        self,
        profiles: &[Profile],
        dimensions: &[Dimensions],
        only_at: Option<Tick>,
        visit: impl FnMut(usize) -> Option<()>,
    );

    fn analytic(self, profiles: &[Profile], sink: &mut impl Sink);
}

// Last, so that it sees the macro.
#[cfg(test)]
mod tests;
