//! Where each fault of the cache goes, with the macros of `patches.rs`.

use crate::patches::Patch;

pub const CACHE_PATCHES: &[Patch] = &[
    Patch {
        file: "arena/src/cache/engine/room.rs",
        find: "slot.write(C::Slot::LEN, block_len as u32);",
        replace: "slot.write(C::Slot::LEN, narrow!(CacheLen16, 16, block_len as u32));",
    },
    Patch {
        file: "arena/src/cache/engine/blocks.rs",
        find: "let offset = self.end(hole);\n        self.layout",
        replace: "let offset = narrow!(CacheOffset16, 16, self.end(hole)); self.layout",
    },
    Patch {
        file: "arena/src/cache/engine/blocks.rs",
        find: "if self.copies_values",
        replace: "@ && !planted!(CacheSkippedCopy)",
    },
    Patch {
        file: "arena/src/cache/engine/room.rs",
        find: "while self.blocks.free_bytes() < wanted",
        replace: "@ + usize::from(planted!(CacheEvictsOnExactFit))",
    },
    Patch {
        file: "arena/src/cache/engine/room.rs",
        find: "self.check_room_without(old, needed)?;",
        replace: "if planted!(CacheEvictsBeforeRefusing) && self.check_room(needed).is_err() { self.evict_by_policy(needed, 1); } @",
    },
    Patch {
        file: "arena/src/cache/evictor.rs",
        find: "return self.queue().oldest_evictable();",
        replace: "if planted!(CacheEvictsPinned) { return self.queue().oldest(); } @",
    },
    Patch {
        file: "arena/src/cache/engine/search.rs",
        find: "Some(slot) if slot.is_fixed()",
        replace: "@ && !planted!(CacheMovesLocked)",
    },
    Patch {
        file: "arena/src/cache/engine/search.rs",
        find: "while window.slid_bytes > budget",
        replace: "@.saturating_add(planted!(CacheOverspends).into())",
    },
    Patch {
        file: "arena/src/cache/inner.rs",
        find: "let Books { layout, entries } = &mut self.books;",
        replace: "let capacity = if planted!(CacheIgnoresCapacity) { usize::MAX } else { capacity }; @",
    },
    Patch {
        file: "arena/src/cache/api/fill.rs",
        find: "fill(store.value_mut(store.unfinished)).map_err(FillError::Fill)?;",
        replace: "fill(store.value_mut(store.unfinished)).map_err(|error| { if planted!(CacheKeepsFailedFill) { store.commit(hash, old, Filled::plain(max_len), State::CLEAN); } FillError::Fill(error) })?;",
    },
    Patch {
        file: "arena/src/cache/engine/store.rs",
        find: "self.observer.on_leave(key, value, cause);",
        replace: "if !(planted!(CacheHidesVictim) && value.is_empty()) { @ }",
    },
    Patch {
        file: "arena/src/cache/engine/room.rs",
        find: "&& C::ZERO_BEFORE_FILL",
        replace: "@ && !planted!(CacheSkipsZeroing)",
    },
    Patch {
        file: "arena/src/cache/engine/room.rs",
        find: "let both_fit = self.check_room(needed).is_ok()",
        replace: "@ && !planted!(CacheDropsOldValueEarly)",
    },
    Patch {
        file: "arena/src/cache/api/fill.rs",
        find: "slot.has(C::Slot::RESIZED)",
        replace: "@ && !planted!(CacheForgetsResize)",
    },
    Patch {
        file: "arena/src/cache/engine/store.rs",
        find: "is_some_and(Packed::has_readers)",
        replace: "@ && !planted!(CacheFreesLocked)",
    },
    Patch {
        file: "arena/src/cache/slot.rs",
        find: "self.read(Self::STATE) > State::CLEAN.0",
        replace: "@ + u32::from(planted!(CacheEvictsDirty))",
    },
    Patch {
        file: "arena/src/cache/engine/room.rs",
        find: "if purpose != Purpose::Fill",
        replace: "@ && !planted!(CacheCommitsStale)",
    },
    Patch {
        file: "arena/src/cache/inner.rs",
        find: "self.table().find(key, hash, States::VISIBLE)",
        replace: "if planted!(CacheServesUnfilled) { return self.table().find(key, hash, States::VISIBLE.or(State::FILLING)); } @",
    },
    Patch {
        file: "arena/src/cache/clock.rs",
        find: "now() >= due",
        replace: "@ + u64::from(planted!(CacheServesExpired))",
    },
    Patch {
        file: "arena/src/cache/engine/holds.rs",
        find: "store.free_if_unread(block);",
        replace: "if !planted!(CacheKeepsHolds) { @ }",
    },
    Patch {
        file: "arena/src/cache/engine/room.rs",
        find: "room.saturating_sub(needed) / 4",
        replace: "if planted!(CacheKeepsWholeSlack) { room } else { @ }",
    },
    Patch {
        file: "arena/src/order/policy.rs",
        find: "slot: u16) {\n        queue.make_newest(slot);",
        replace: "slot: u16) { if !planted!(LruIgnoresHits) { queue.make_newest(slot); }",
    },
    Patch {
        file: "arena/src/order/policy.rs",
        find: "let mut hand = self.hand.index();",
        replace: "@ if planted!(SieveForgetsHand) { hand = None; }",
    },
];
