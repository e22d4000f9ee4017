use crate::{Arena, Directory};

/// An array of `BYTES` bytes with a directory for `BLOCKS` blocks, made to be a static.
#[derive(Debug)]
pub struct FixedArena<const BYTES: usize, const BLOCKS: usize> {
    bytes: [u8; BYTES],
    directory: Directory<BLOCKS>,
}

impl<const BYTES: usize, const BLOCKS: usize> FixedArena<BYTES, BLOCKS> {
    /// An empty arena, all zeroes.
    pub const fn new() -> Self {
        const { assert!(BYTES <= u32::MAX as usize, "an arena holds less than 4 GiB") };
        Self { bytes: [0; BYTES], directory: Directory::new() }
    }

    /// Borrows the arena at its full size, with the blocks that it held when last borrowed.
    pub fn arena(&mut self) -> Arena<'_> {
        Arena { bytes: &mut self.bytes, directory: &mut self.directory }
    }
}

impl<const BYTES: usize, const BLOCKS: usize> Default for FixedArena<BYTES, BLOCKS> {
    fn default() -> Self {
        Self::new()
    }
}
