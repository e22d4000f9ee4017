//! A cache's options, under one name.

use bytemuck::Zeroable;

use super::{Evictor, Mode, Slot, Timing, Width};

/// A cache's options. Write one with [`config!`](crate::config). A policy, such as
/// [`Adaptive`](super::Adaptive), is also a configuration, with the defaults for all else.
pub trait Config {
    /// What chooses victims.
    type Policy: Evictor;
    /// The width of the bookkeeping.
    type Slot: Width;
    /// What is kept beside each value. It is all zeroes until it is set.
    type Meta: Copy + Zeroable + 'static;
    /// What watches the cache.
    type Observer;
    /// A type whose alignment each value of a [`FixedCache`](super::FixedCache) has.
    type Align;
    /// What tells the time, if entries can expire.
    type Clock: Timing;
    /// The mode that the cache starts in.
    const MODE: Mode;
    /// Whether bytes are zeroed before they are lent out to be filled.
    const ZERO_BEFORE_FILL: bool;
    /// A simulation that never reads a value need not copy one.
    #[doc(hidden)]
    const COPIES_VALUES: bool = true;
}

impl<P: Evictor> Config for P {
    type Policy = P;
    type Slot = Slot;
    type Meta = ();
    type Observer = ();
    type Align = u8;
    type Clock = ();
    const MODE: Mode = Mode::Exact;
    const ZERO_BEFORE_FILL: bool = true;
}

pub(super) type GhostOf<C> = <<C as Config>::Policy as Evictor>::Ghost;
pub(super) type DeadlineOf<C> = <<C as Config>::Clock as Timing>::Deadline;

/// Declares a [`Config`]. Give the options that you need, in any order.
///
/// | Option | Default | Sets |
/// | --- | --- | --- |
/// | `policy` | [`Lru`](crate::Lru) | What chooses victims |
/// | `mode` | [`Mode::Exact`] | The mode that the cache starts in |
/// | `slot` | [`Slot`] | [`NarrowSlot`](crate::NarrowSlot) saves 8 bytes an entry in a small cache |
/// | `meta` | `()` | A `Copy + Zeroable` type to keep beside each value |
/// | `align` | 1 | The alignment of each value, in bytes |
/// | `observer` | `()` | An [`Observer`](crate::cache::Observer) |
/// | `clock` | none | A [`Clock`](crate::cache::Clock), so that entries can expire |
/// | `zero_before_fill` | `true` | With `false`, a fill is faster, and sees the bytes of earlier entries |
///
/// ```
/// use cellcity_arena::{Adaptive, FixedCache, Mode, NarrowSlot, config};
///
/// config! {
///     /// Glyphs of up to 512 bytes, each with its width and height.
///     struct Glyphs {
///         policy: Adaptive,
///         mode: Mode::bounded_for(8192, 512),
///         slot: NarrowSlot,
///         meta: [u8; 2],
///         align: 4,
///     }
/// }
///
/// let mut glyphs = FixedCache::<char, 8192, 64, Glyphs>::new();
/// glyphs.insert('i', &[0xFF; 3])?;
/// glyphs.set_meta(&'i', [1, 3])?;
/// assert_eq!((glyphs.meta(&'i'), glyphs.used_bytes()), (Some([1, 3]), 4));
/// assert_eq!(glyphs.mode(), Mode::bounded_for(8192, 512));
/// # Ok::<(), cellcity_arena::AdmitError>(())
/// ```
#[macro_export]
macro_rules! config {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($options:tt)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name;

        const _: () = {
            // Each option defines an item, which shadows the default of the same name.
            #[allow(unused_imports)]
            use $crate::cache::defaults::*;
            $crate::config!(@ $($options)*,);

            impl $crate::Config for $name {
                type Policy = CellcityOptionPolicy;
                type Slot = CellcityOptionSlot;
                type Meta = CellcityOptionMeta;
                type Observer = CellcityOptionObserver;
                type Align = CellcityOptionAlign;
                type Clock = CellcityOptionClock;
                const MODE: $crate::Mode = CELLCITY_OPTION_MODE;
                const ZERO_BEFORE_FILL: bool = CELLCITY_OPTION_ZEROING;
            }
        };
    };
    (@ $(,)?) => {};
    (@ policy: $type:ty, $($rest:tt)*) => { type CellcityOptionPolicy = $type; $crate::config!(@ $($rest)*); };
    (@ slot: $type:ty, $($rest:tt)*) => { type CellcityOptionSlot = $type; $crate::config!(@ $($rest)*); };
    (@ meta: $type:ty, $($rest:tt)*) => { type CellcityOptionMeta = $type; $crate::config!(@ $($rest)*); };
    (@ clock: $type:ty, $($rest:tt)*) => { type CellcityOptionClock = $type; $crate::config!(@ $($rest)*); };
    (@ observer: $type:ty, $($rest:tt)*) => {
        type CellcityOptionObserver = $type;
        $crate::config!(@ $($rest)*);
    };
    (@ align: $bytes:tt, $($rest:tt)*) => {
        #[derive(Debug)]
        #[repr(align($bytes))]
        pub struct CellcityOptionAlign;
        $crate::config!(@ $($rest)*);
    };
    (@ mode: $mode:expr, $($rest:tt)*) => {
        const CELLCITY_OPTION_MODE: $crate::Mode = $mode;
        $crate::config!(@ $($rest)*);
    };
    (@ zero_before_fill: $zeroes:expr, $($rest:tt)*) => {
        const CELLCITY_OPTION_ZEROING: bool = $zeroes;
        $crate::config!(@ $($rest)*);
    };
}

/// The options that [`config!`](crate::config) was not given.
#[doc(hidden)]
pub mod defaults {
    use super::{Config, Mode};
    use crate::Lru;

    pub type CellcityOptionPolicy = Lru;
    pub type CellcityOptionSlot = <Lru as Config>::Slot;
    pub type CellcityOptionMeta = <Lru as Config>::Meta;
    pub type CellcityOptionObserver = <Lru as Config>::Observer;
    pub type CellcityOptionAlign = <Lru as Config>::Align;
    pub type CellcityOptionClock = <Lru as Config>::Clock;
    pub const CELLCITY_OPTION_MODE: Mode = Lru::MODE;
    pub const CELLCITY_OPTION_ZEROING: bool = Lru::ZERO_BEFORE_FILL;
}
