//! Watching the cache at work.

use cellcity_arena::Refusal;

/// What a block of the arena holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Part {
    /// The metadata of every owned chunk.
    Metadata,
    /// The table of the chunk with this id.
    Table(u32),
    /// The dimensions, band cache and windows of the chunk with this id.
    Detail(u32),
}

/// Where a [`Part`] lies in the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Placement {
    /// What it holds.
    pub part: Part,
    /// Its first byte.
    pub offset: u32,
    /// Its length.
    pub bytes: u32,
}

/// One step of the cache, in the order that they happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Event {
    /// The arena granted a block, on top of all the others. Metadata begins an empty arena.
    Admitted {
        /// What it is for.
        part: Part,
        /// Its length.
        bytes: u32,
    },
    /// The arena turned a request down. An eviction, a decline or a rejection follows.
    Refused {
        /// What it was for, or `None` if it was to shrink the arena.
        part: Option<Part>,
        /// The arena's reason, with the bytes needed and free.
        refusal: Refusal,
    },
    /// The worker gave a request up: a fallback for detail, an unavailable flag for a table.
    Declined {
        /// What it was for.
        part: Part,
        /// Its length.
        bytes: u32,
    },
    /// A whole entry was dropped to make room.
    Evicted {
        /// The chunk's id.
        id: u32,
        /// Its table and detail together.
        bytes: u32,
    },
    /// A whole entry was dropped because its table came again. This is no eviction.
    Replaced {
        /// The chunk's id.
        id: u32,
        /// Its table and detail together.
        bytes: u32,
    },
    /// A distant chunk's detail was dropped. This is no eviction.
    Released {
        /// The chunk's id.
        id: u32,
        /// Its detail.
        bytes: u32,
    },
    /// A compaction slid neighbouring blocks down.
    Moved {
        /// Where they began.
        from: u32,
        /// Where they begin now.
        to: u32,
        /// Their length together.
        bytes: u32,
    },
}

/// Sees each [`Event`]. A closure will do; the default, `()`, compiles to nothing.
pub trait Observer {
    /// Called as the event happens.
    fn observe(&mut self, event: Event);
}

impl Observer for () {
    #[inline]
    fn observe(&mut self, _: Event) {}
}

impl<F: FnMut(Event)> Observer for F {
    #[inline]
    fn observe(&mut self, event: Event) {
        self(event);
    }
}
