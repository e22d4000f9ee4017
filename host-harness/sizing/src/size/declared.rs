//! The cache's configuration, for options that are chosen at run time.

use std::marker::PhantomData;

use cellcity_arena::cache::{Clock, Evictor, Timing, Width};
use cellcity_arena::{Config, Mode};

/// A cache with policy `P`, slots `W`, clock `T` and observer `O`, which neither writes nor copies values.
pub struct Declared<P, W, T, O = ()>(PhantomData<(P, W, T, O)>);

impl<P: Evictor, W: Width, T: Timing, O> Config for Declared<P, W, T, O> {
    type Policy = P;
    type Slot = W;
    type Meta = ();
    type Observer = O;
    type Align = u8;
    type Clock = T;
    const MODE: Mode = Mode::Exact;
    const ZERO_BEFORE_FILL: bool = false;
    const COPIES_VALUES: bool = false;
}

/// Shows the time that it was last set to.
pub struct SetClock(pub u64);

impl Clock for SetClock {
    const NEW: Self = Self(0);

    fn now(&self) -> u64 {
        self.0
    }
}
