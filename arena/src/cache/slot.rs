//! The bookkeeping for one entry, in two widths.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::link::Link;
use crate::list::{Links, Listed};
use crate::order::Member;

/// The most entries that a cache can have.
pub const MAX_ENTRIES: usize = Slot::MAX_ENTRIES;

/// The bookkeeping for one entry, all but its key: 24 bytes on every target.
///
/// It serves 65,535 entries in 4 GiB. Each can have 128 MiB, 65,535 pins and 255 locks.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Slot {
    words: [u32; 5],
    by_use: Links,
}

/// A slot of 16 bytes, for a small cache. Choose it with [`config!`](crate::config).
///
/// It serves 1,023 entries in less than 128 KiB. Each can have 31 pins and 15 locks.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct NarrowSlot {
    words: [u32; 3],
    by_use: Links,
}

const _: () = assert!(size_of::<Slot>() == 24 && size_of::<NarrowSlot>() == 16);

/// [`Slot`] or [`NarrowSlot`]. It cannot be implemented elsewhere.
pub trait Width: Packed + Member {
    /// The most entries that a cache with such slots can have.
    const MAX_ENTRIES: usize = Self::CHAIN.max_usize();
    /// Its largest capacity.
    const MAX_BYTES: usize = Self::OFFSET.max_usize();
    /// Its largest value, with any key that is stored in the buffer.
    const MAX_LEN: usize = Self::LEN.max_usize();
}

/// Implements the traits of a slot whose fields lie at `word[first bit..end bit]`.
macro_rules! pack {
    ($slot:ident: $($field:ident = $word:literal[$bits:expr]),* $(,)?) => {
        impl $slot {
            /// A vacant slot, all zeroes.
            pub const EMPTY: Self = bytemuck::zeroed();
        }

        impl Width for $slot {}

        impl Packed for $slot {
            $(const $field: Field = Field::new($word, $bits);)*

            #[inline(always)]
            fn read(&self, field: Field) -> u32 {
                self.words.get(field.word).map_or(0, |word| word >> field.shift & field.max)
            }

            #[inline(always)]
            fn write(&mut self, field: Field, value: u32) {
                debug_assert!(value <= field.max, "broken invariant: a value fits its field");
                if let Some(word) = self.words.get_mut(field.word) {
                    *word = *word & !(field.max << field.shift) | value << field.shift;
                }
            }
        }

        impl Member for $slot {
            #[inline]
            fn links(&self) -> &Links {
                &self.by_use
            }

            #[inline]
            fn links_mut(&mut self) -> &mut Links {
                &mut self.by_use
            }

            #[inline]
            fn mark(&self) -> u8 {
                self.read(Self::MARK) as u8
            }

            #[inline]
            fn set_mark(&mut self, mark: u8) {
                self.write(Self::MARK, mark.into());
            }

            #[inline]
            fn is_pinned(&self) -> bool {
                self.is_kept()
            }
        }
    };
}

pack! {
    Slot:
    OFFSET = 0[0..32],
    LEN = 1[0..27], RESIZED = 1[27..28], HELD = 1[28..29], STATE = 1[29..32],
    BELOW = 2[0..16], ABOVE = 2[16..32],
    BUCKET = 3[0..16], CHAIN = 3[16..32],
    PINS = 4[0..16], LOCKS = 4[16..24], MARK = 4[24..32],
}

pack! {
    NarrowSlot:
    OFFSET = 0[0..17], BELOW = 0[17..27], PINS = 0[27..32],
    LEN = 1[0..17], ABOVE = 1[17..27], RESIZED = 1[27..28], HELD = 1[28..29], STATE = 1[29..32],
    BUCKET = 2[0..10], CHAIN = 2[10..20], LOCKS = 2[20..24], MARK = 2[24..32],
}

/// Some bits of one of a slot's words.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    word: usize,
    shift: u32,
    pub(crate) max: u32,
}

impl Field {
    const fn new(word: usize, bits: Range<u32>) -> Self {
        Self { word, shift: bits.start, max: u32::MAX >> (32 - (bits.end - bits.start)) }
    }

    const fn max_usize(self) -> usize {
        if self.max as u64 > usize::MAX as u64 { usize::MAX } else { self.max as usize }
    }
}

/// Where a slot is in its [life](super#an-entrys-life).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State(pub(super) u32);

impl State {
    pub const VACANT: Self = Self(0);
    pub const CLEAN: Self = Self(1);
    pub const DIRTY: Self = Self(2);
    /// Reserved, and not yet committed.
    pub const FILLING: Self = Self(3);
    /// Reserved, but its key has since been written or removed. Its owner may still be writing.
    pub const CANCELLED: Self = Self(4);
    /// Gone, but for the locks and the scope that hold its bytes.
    pub const HIDDEN: Self = Self(5);
    /// Hidden, after an `unlock` that may have meant another value of its key. It stays until no
    /// value of that key is locked.
    pub const POOLED: Self = Self(6);
}

/// A set of states.
#[derive(Clone, Copy, Debug)]
pub struct States(u32);

impl States {
    /// Those in which the key leads to the value.
    pub const VISIBLE: Self = Self::of(State::CLEAN).or(State::DIRTY);
    pub const RESERVED: Self = Self::of(State::FILLING).or(State::CANCELLED);

    pub const fn of(state: State) -> Self {
        Self(1 << state.0)
    }

    pub const fn or(self, state: State) -> Self {
        Self(self.0 | Self::of(state).0)
    }
}

/// A slot's fields. Only the engine may write them.
pub trait Packed: Pod {
    /// Where the block begins.
    const OFFSET: Field;
    /// The block's length: any key that is stored there, then the value.
    const LEN: Field;
    /// Whether the user changed the length, which then no longer tells a stale value.
    const RESIZED: Field;
    /// Whether a scope holds it, or the call under way must not evict it.
    const HELD: Field;
    const STATE: Field;
    /// The neighbours in the buffer.
    const BELOW: Field;
    const ABOVE: Field;
    /// The first entry of the hash bucket with this slot's number. It is no part of this entry.
    const BUCKET: Field;
    /// The next entry in this one's bucket or, in a vacant slot, the next vacant one.
    const CHAIN: Field;
    const PINS: Field;
    const LOCKS: Field;
    /// The policy's own byte.
    const MARK: Field;

    fn read(&self, field: Field) -> u32;
    fn write(&mut self, field: Field, value: u32);

    #[inline(always)]
    fn has(&self, field: Field) -> bool {
        self.read(field) != 0
    }

    #[inline(always)]
    fn link(&self, field: Field) -> Link {
        Link(self.read(field) as u16)
    }

    #[inline(always)]
    fn set_link(&mut self, field: Field, link: Link) {
        self.write(field, link.0.into());
    }

    #[inline]
    fn offset(&self) -> usize {
        self.read(Self::OFFSET) as usize
    }

    #[inline]
    fn block_len(&self) -> usize {
        self.read(Self::LEN) as usize
    }

    #[inline]
    fn state(&self) -> State {
        State(self.read(Self::STATE))
    }

    #[inline]
    fn set_state(&mut self, state: State) {
        self.write(Self::STATE, state.0);
    }

    #[inline]
    fn is(&self, states: States) -> bool {
        states.0 >> self.read(Self::STATE) & 1 != 0
    }

    /// Whether someone may be reading its bytes.
    #[inline]
    fn has_readers(&self) -> bool {
        self.has(Self::LOCKS) || self.has(Self::HELD)
    }

    /// Whether eviction must pass over it.
    #[inline]
    fn is_kept(&self) -> bool {
        self.read(Self::STATE) > State::CLEAN.0 || self.has(Self::PINS) || self.has_readers()
    }

    /// Whether someone may have its address.
    #[inline]
    fn is_fixed(&self) -> bool {
        self.has(Self::LOCKS) || self.is(States::RESERVED.or(State::POOLED))
    }
}

#[derive(Clone, Debug)]
pub(super) enum ByAddress {}

impl<W: Packed> Listed<ByAddress> for W {
    #[inline]
    fn place(&self) -> Links {
        Links { previous: self.link(W::BELOW), next: self.link(W::ABOVE) }
    }

    #[inline]
    fn set_previous(&mut self, link: Link) {
        self.set_link(W::BELOW, link);
    }

    #[inline]
    fn set_next(&mut self, link: Link) {
        self.set_link(W::ABOVE, link);
    }
}
