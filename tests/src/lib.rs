//! The switches of the planted faults.
//!
//! Neither arena nor core has a fault hook, under any feature. `plant-faults` patches copies of their
//! sources to consult these switches, and runs tests against the copies.
//!
//! To add a fault, name it here, patch it in one of the `patches` files, and say which test must
//! catch it: in `tests/planted` for the worker, or in `CAUGHT_BY_ARENA` for the arena and the cache.

use std::cell::Cell;

/// The variable that names a fault to switch on for a whole process.
pub const SWITCH: &str = "PLANTED_FAULT";

macro_rules! faults {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A deliberate mistake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fault {
            $($(#[$doc])* $name,)*
        }

        impl Fault {
            fn named(name: &str) -> Self {
                match name {
                    $(stringify!($name) => Self::$name,)*
                    _ => panic!("no fault is called {name}"),
                }
            }
        }
    };
}

faults! {
    /// A compaction gives back one byte too few.
    LeakedByte,
    /// The band cache is stored, and left off the worker's invoice.
    UncountedBandCache,
    /// The band cache is left out of the request as well, so the worker and the arena agree.
    UnpricedBandCache,
    /// A block is taken into account first, and room is made afterwards.
    AllocatingBeforeEvicting,
    /// The victim is the entry with the lowest id.
    WrongVictim,
    /// An allocation writes the byte after its block.
    WritePastHighWater,
    /// The worker charges itself half of each price.
    HalfInvoice,
    /// A change of capacity leaves the arena's peak as it was.
    StalePeak,
    /// A table is added to `dmaIn` before it is checked.
    CountingBeforeChecking,
    /// Each refusal costs two entries.
    OneVictimTooMany,
    /// A compaction does not copy the bytes.
    SkippedCopy,
    /// `ls` wraps at 16 bits.
    Ls16,
    /// The size of an entry's detail is kept in 16 bits.
    DetailSize16,
    /// The size of a table is worked out in 16 bits.
    TableSize16,
    /// `dmaIn` wraps at 16 bits.
    DmaIn16,
    /// `evict` wraps at 8 bits.
    Evict8,
    /// `fallbacks` wraps at 8 bits.
    Fallbacks8,
    /// `fallbacks` wraps at 16 bits.
    Fallbacks16,
    /// `unavailable` wraps at 8 bits.
    Unavailable8,
    /// `inspect` counts the entries in 8 bits.
    EntryCount8,
    /// Serials wrap at 12 bits.
    Serial12,
    /// Serials wrap at 16 bits.
    Serial16,
    /// The metadata keeps a chunk's id in 8 bits.
    Id8,
    /// A distance comes from `hypot`.
    Hypot,
    /// The square of dx is fused with the sum.
    FusedX,
    /// The square of dz is fused with the sum.
    FusedZ,
    /// A distance is worked out in f32.
    DistanceF32,
    /// The camera's position is rounded to f32.
    CameraF32,
    /// The square of a distance is compared with that of 560 m.
    Squared560,
    /// The square of a distance is compared with that of 1,050 m.
    Squared1050,
    /// The square of a distance is compared with that of 1,150 m.
    Squared1150,
    /// A plane's sum is worked out in f32.
    PlaneF32,
    /// A plane's terms are added from the right.
    PlaneFromRight,
    /// A plane's terms are added in two pairs.
    PlaneInPairs,
    /// A plane's sum begins with d, as a chain of fused multiply-adds does.
    PlaneFromD,
    /// A plane hides only what is more than a picometre outside it.
    PlaneTolerance,
    /// The farthest corner is found from the middle of the bounds and half their size.
    PlaneByExtents,
    /// Floors are worked out in f32.
    FloorsF32,
    /// `floorH` is rounded to f32.
    FloorHeightF32,
    /// A height is multiplied by the reciprocal of `floorH`.
    FloorsByReciprocal,
    /// Half a floor is rounded to the even number.
    FloorsHalfEven,
    /// Columns are worked out in f32.
    ColumnsF32,
    /// The 2.2 of the columns is an f32.
    ColumnFactorF32,
    /// Half a column is rounded to the even number.
    ColumnsHalfEven,
    /// The time is rounded to f32.
    TimeF32,
    /// The time is divided by 0.1.
    TickByDivision,
    /// The tick is the floor of the exact product, not of the rounded one.
    TickExact,
    /// A centre that is no f32 is read as the farther of the two beside it.
    CentreMisrounded,
    /// So is a bound.
    BoundMisrounded,
    /// So is a table's value.
    TableMisrounded,
    /// So is a plane's value.
    PlaneMisrounded,
    /// A value halfway between two f32s goes away from zero.
    TieAwayFromZero,
    /// A value is checked for overflow before it is rounded.
    OverflowBeforeRounding,
    /// A default bound is worked out before its centre is rounded.
    DefaultBeforeRounding,
    /// The cache keeps a value's length in 16 bits.
    CacheLen16,
    /// The cache keeps a value's offset in 16 bits.
    CacheOffset16,
    /// The cache records a move, and does not copy the bytes.
    CacheSkippedCopy,
    /// The cache evicts for a value that fits exactly.
    CacheEvictsOnExactFit,
    /// The cache evicts before it finds that the pins leave no room.
    CacheEvictsBeforeRefusing,
    /// The cache's policy may choose a pinned entry.
    CacheEvictsPinned,
    /// The cache's gap slides a locked value.
    CacheMovesLocked,
    /// A bounded cache copies one byte more than `max_move`.
    CacheOverspends,
    /// The cache uses the buffer above its capacity.
    CacheIgnoresCapacity,
    /// A fill that fails leaves its entry.
    CacheKeepsFailedFill,
    /// The observer is not shown a victim that is empty.
    CacheHidesVictim,
    /// A fill is lent the bytes of earlier entries.
    CacheSkipsZeroing,
    /// A refresh drops the old value before its fill, though both fit.
    CacheDropsOldValueEarly,
    /// An entry that was resized counts as stale.
    CacheForgetsResize,
    /// A removed value is freed while it is locked.
    CacheFreesLocked,
    /// A dirty entry can be evicted.
    CacheEvictsDirty,
    /// A write does not cancel the reservation of its key.
    CacheCommitsStale,
    /// A look-up finds a value that is on its way.
    CacheServesUnfilled,
    /// An entry outlives its deadline.
    CacheServesExpired,
    /// A hidden value is not freed when its scope ends.
    CacheKeepsHolds,
    /// The slack does not shrink with the room.
    CacheKeepsWholeSlack,
    /// A hit does not renew an LRU entry.
    LruIgnoresHits,
    /// SIEVE's hand starts again from the oldest entry.
    SieveForgetsHand,
}

/// The arena's two reasons to refuse bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refuse {
    /// "Full now".
    Full,
    /// "Can never fit".
    NeverFits,
}

thread_local! {
    static PLANTED: Cell<Option<Fault>> =
        Cell::new(std::env::var(SWITCH).ok().map(|name| Fault::named(&name)));
    static REFUSED_REQUEST: Cell<Option<(u32, Refuse)>> = const { Cell::new(None) };
}

/// Switches one fault on for this thread, or none.
pub fn plant(fault: Option<Fault>) {
    PLANTED.set(fault);
}

/// Asked by the patched code.
pub fn is_planted(fault: Fault) -> bool {
    PLANTED.get() == Some(fault)
}

/// Has the arena refuse this thread's request number `n` from now, counted from 0.
pub fn refuse_request(n: u32, how: Refuse) {
    REFUSED_REQUEST.set(Some((n, how)));
}

/// Whether that request is yet to come.
pub fn refusal_is_pending() -> bool {
    REFUSED_REQUEST.get().is_some()
}

/// Asked by the patched arena at each request.
pub fn next_refusal() -> Option<Refuse> {
    let (n, how) = REFUSED_REQUEST.take()?;
    REFUSED_REQUEST.set(n.checked_sub(1).map(|n| (n, how)));
    (n == 0).then_some(how)
}
