//! Where each fault of the arena and the worker goes. `planted!(X)` stands for "is `Fault::X` switched on?", and
//! `narrow!(X, bits, value)` for the value, cut to so many bits if it is.

/// Replaces text that must occur exactly once in the file.
pub struct Patch {
    pub file: &'static str,
    pub find: &'static str,
    /// `@` stands for the text that was found.
    pub replace: &'static str,
}

const SWITCHES: &str = "@\ncellcity-tests = { path = \"../tests\" }";
const HOST_SWITCHES: &str = "@\ncellcity-tests = { path = \"../../tests\" }";
const MACRO: &str = "@
macro_rules! planted {
    ($fault:ident) => { cellcity_tests::is_planted(cellcity_tests::Fault::$fault) };
}
#[allow(unused_macros)]
macro_rules! narrow {
    ($fault:ident, $bits:literal, $value:expr) => {
        if planted!($fault) { $value & ((1 << $bits) - 1) } else { $value }
    };
}";
const REFUSAL_MACRO: &str = "@
macro_rules! refuse_if_told {
    ($needed:expr, $free:expr) => {{
        let (needed, free) = ($needed, $free);
        match cellcity_tests::next_refusal() {
            Some(cellcity_tests::Refuse::Full) => return Err(Refusal::Full { needed, free }),
            Some(_) => return Err(Refusal::NeverFits { needed, free, unpinned: free }),
            None => {}
        }
    }};
}";

pub const PATCHES: &[Patch] = &[
    Patch { file: "arena/Cargo.toml", find: "\n[dependencies]", replace: SWITCHES },
    Patch { file: "core/Cargo.toml", find: "\n[dependencies]", replace: SWITCHES },
    Patch { file: "host-harness/audit/Cargo.toml", find: "\n[dependencies]", replace: HOST_SWITCHES },
    Patch { file: "host-harness/audit/src/protocol/decode.rs", find: "use std::fmt;", replace: MACRO },
    Patch { file: "arena/src/lib.rs", find: "#![forbid(unsafe_code)]", replace: MACRO },
    Patch { file: "arena/src/lib.rs", find: "#![forbid(unsafe_code)]", replace: REFUSAL_MACRO },
    Patch { file: "core/src/lib.rs", find: "#![forbid(unsafe_code)]", replace: MACRO },
    Patch {
        file: "arena/src/arena.rs",
        find: "self.check_room(len)?;\n        let handle",
        replace: "refuse_if_told!(len, self.free_bytes()); @",
    },
    Patch {
        file: "arena/src/arena.rs",
        find: "let handle = directory.successor(0)",
        replace: "refuse_if_told!(len, size); @",
    },
    Patch {
        file: "arena/src/directory.rs",
        find: "self.high_water -= drop;",
        replace: "@
            if planted!(LeakedByte) && drop > 0 { self.high_water += 1; self.live_bytes += 1; }",
    },
    Patch {
        file: "arena/src/arena.rs",
        find: "self.directory.push(handle, len as u32);",
        replace: "@
            if planted!(WritePastHighWater)
                && let Some(byte) = self.bytes.get_mut(self.directory.high_water as usize)
            { *byte = 0x55; }",
    },
    Patch {
        file: "arena/src/arena.rs",
        find: "slide(self.bytes, run.from, run.to, run.len);",
        replace: "if !planted!(SkippedCopy) { @ }",
    },
    Patch {
        file: "core/src/store.rs",
        find: "self.ledger.charge(bytes);",
        replace: "if !planted!(AllocatingBeforeEvicting) { @ }",
    },
    Patch {
        file: "core/src/store.rs",
        find: "part: Part, bytes: u32) -> Result<Handle, Declined> {",
        replace: "@ if planted!(AllocatingBeforeEvicting) { self.ledger.charge(bytes); }",
    },
    Patch {
        file: "core/src/store.rs",
        find: "self.arena.unpin(table).debug_expect(LIVE)?;",
        replace: "@
            let band_bytes = 4 * self.chunk(slot)?.building_count.get();
            let uncounted = if planted!(UncountedBandCache) && granted.is_ok() { band_bytes } else { 0 };
            self.ledger.refund(uncounted);
            let bytes = bytes - uncounted;",
    },
    Patch {
        file: "core/src/store.rs",
        find: "self.arena.pin(table).debug_expect(LIVE)?;",
        replace: "@
            let band_bytes = 4 * self.chunk(slot)?.building_count.get();
            let bytes = if planted!(UnpricedBandCache) { bytes - band_bytes } else { bytes };",
    },
    Patch {
        file: "core/src/store.rs",
        find: "self.recency.order.victim(self.slots)",
        replace: "
            if planted!(OneVictimTooMany) && self.entries().count() > 2 && let Some(oldest) = @ {
                self.evict(oldest);
            }
            let lowest = self.slots.iter().position(|slot| slot.is_entry() && !slot.pinned);
            if planted!(WrongVictim) { lowest.map(|slot| slot as u16) } else { @ }",
    },
    Patch {
        file: "core/src/ledger.rs",
        find: "self.cache_bytes += bytes;",
        replace: "let bytes = if planted!(HalfInvoice) { bytes / 2 } else { bytes }; @",
    },
    Patch {
        file: "core/src/ledger.rs",
        find: "self.cache_bytes -= bytes;",
        replace: "let bytes = if planted!(HalfInvoice) { bytes / 2 } else { bytes }; @",
    },
    Patch {
        file: "core/src/worker/mod.rs",
        find: "store.arena.reset_peak();",
        replace: "if !planted!(StalePeak) { @ }",
    },
    Patch {
        file: "core/src/worker/mod.rs",
        find: "table::check(buildings, floats, bytes)?;",
        replace: "let early = if planted!(CountingBeforeChecking) { u64::from(price) } else { 0 };
            store.ledger.dma_in += early;
            @
            store.ledger.dma_in -= early;",
    },
    Patch {
        file: "core/src/ledger.rs",
        find: "self.metadata_bytes + self.cache_bytes",
        replace: "narrow!(Ls16, 16, @)",
    },
    Patch {
        file: "core/src/store.rs",
        find: "entry.pinned = false;",
        replace: "let bytes = narrow!(DetailSize16, 16, bytes); @",
    },
    Patch {
        file: "core/src/worker/mod.rs",
        find: "chunk.table_bytes()",
        replace: "narrow!(TableSize16, 16, @)",
    },
    Patch {
        file: "core/src/store.rs",
        find: "ledger.dma_in,",
        replace: "narrow!(DmaIn16, 16, ledger.dma_in),",
    },
    Patch {
        file: "core/src/store.rs",
        find: "ledger.evict,",
        replace: "narrow!(Evict8, 8, ledger.evict),",
    },
    Patch {
        file: "core/src/store.rs",
        find: "ledger.fallbacks,",
        replace: "narrow!(Fallbacks8, 8, narrow!(Fallbacks16, 16, ledger.fallbacks)),",
    },
    Patch {
        file: "core/src/store.rs",
        find: "ledger.unavailable,",
        replace: "narrow!(Unavailable8, 8, ledger.unavailable),",
    },
    Patch {
        file: "core/src/worker/mod.rs",
        find: "store.entries()",
        replace: "@.take(narrow!(EntryCount8, 8, @.count()))",
    },
    Patch {
        file: "core/src/store.rs",
        find: "self.recency.last_serial += 1;",
        replace: "@ self.recency.last_serial = narrow!(Serial12, 12, narrow!(Serial16, 16, self.recency.last_serial));",
    },
    Patch {
        file: "core/src/worker/mod.rs",
        find: "Metadata::new(id as u32, chunk)",
        replace: "Metadata::new(narrow!(Id8, 8, id as u32), chunk)",
    },
];
