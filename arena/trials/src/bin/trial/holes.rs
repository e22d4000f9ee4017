//! What it costs to close a hole, beside one plain copy of the same bytes.

use core::hint::black_box;

use cellcity_arena::{Arena, Directory};

use crate::digest::{Digest, write_pattern};
use crate::{measure, report};

const HOLES: [usize; 16] = [1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 32, 64, 255, 1024, 4095, 4096];

#[inline(never)]
pub fn run(memory: &mut [u8]) {
    let longest_hole = (memory.len() / 4).min(4096);
    let len = (memory.len() - longest_hole).min(24 << 10);
    for hole in HOLES.into_iter().filter(|&hole| hole <= longest_hole) {
        let (mut freed, mut copied) = (Digest::NEW, Digest::NEW);

        write_pattern(memory, 0);
        let mut directory = Directory::<2>::new();
        let mut arena = Arena::new(memory, &mut directory);
        let (Ok(low), Ok(high)) = (arena.alloc(hole), arena.alloc(len)) else { unreachable!() };
        let (_, free) = measure::instructions(|| black_box(&mut arena).free(low));
        freed.bytes(arena.get(high).unwrap_or_default());

        write_pattern(memory, 0);
        let from = black_box(hole..hole + len);
        let (_, copy) = measure::instructions(|| black_box(&mut *memory).copy_within(from, 0));
        copied.bytes(&memory[..len]);

        assert!(freed.value() == copied.value(), "the block changed as it moved");
        let figures = [
            ("hole", hole as u64),
            ("below", len as u64),
            ("free", free.into()),
            ("copy", copy.into()),
        ];
        report::line(&[], &figures);
    }
}
