//! The switches of the planted faults.
//!
//! Neither arena nor core has a fault hook, under any feature. `plant-faults` patches copies of their
//! sources to consult these switches, and runs `tests/planted` against the copies.

use std::cell::Cell;

/// A deliberate mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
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
    static PLANTED: Cell<Option<Fault>> = const { Cell::new(None) };
    static DOOMED_REQUEST: Cell<Option<(u32, Refuse)>> = const { Cell::new(None) };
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
    DOOMED_REQUEST.set(Some((n, how)));
}

/// Whether that request is yet to come.
pub fn refusal_is_pending() -> bool {
    DOOMED_REQUEST.get().is_some()
}

/// Asked by the patched arena at each request.
pub fn next_refusal() -> Option<Refuse> {
    let (n, how) = DOOMED_REQUEST.take()?;
    DOOMED_REQUEST.set(n.checked_sub(1).map(|n| (n, how)));
    (n == 0).then_some(how)
}
