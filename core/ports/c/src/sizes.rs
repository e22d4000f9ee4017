//! The numbers in the header's `_STATE_BYTES` macros. The header's generator prints them, and each
//! object checks its own against its layout when the library is built.

/// Bytes of state: a fixed part, for pointers of 32 and of 64 bits, and a part for each item.
#[derive(Clone, Copy)]
pub struct Formula {
    pub fixed: [usize; 2],
    pub per_item: usize,
}

pub const WORKER: Formula = Formula { fixed: [208, 240], per_item: 48 };
pub const INIT_STREAM: Formula = Formula { fixed: [72, 80], per_item: 45 };
pub const CACHE: Formula = Formula { fixed: [272, 384], per_item: 32 };
pub const NAMED_CACHE: Formula = Formula { fixed: [248, 336], per_item: 26 };
pub const ARENA: Formula = Formula { fixed: [56, 80], per_item: 12 };

/// What a cache's options add.
pub const ADAPTIVE: Formula = Formula { fixed: [450; 2], per_item: 4 };
pub const META: Formula = Formula { fixed: [0; 2], per_item: 16 };
pub const DEADLINE: Formula = Formula { fixed: [0; 2], per_item: 8 };

/// A link's items are the bytes of its buffer, which must hold the longer of two requests.
pub const LINK: Formula = Formula { fixed: [448, 512], per_item: 1 };
pub const LINK_INIT: Formula = Formula { fixed: [330; 2], per_item: 45 };
pub const LINK_TABLE: Formula = Formula { fixed: [20; 2], per_item: 20 };
