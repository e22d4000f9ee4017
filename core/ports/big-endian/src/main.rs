//! The worker as a big-endian, 64-bit Linux process that speaks the link on standard input and output.

#![no_std]
#![no_main]

#[path = "../../../../arena/trials/linux/linux.rs"]
mod linux;
#[path = "../../../../arena/trials/linux/memory.rs"]
mod memory;

use cellcity_core::link::{self, Board, Crash, Response};
use cellcity_core::{DEFAULT_CAPACITY, State, Worker, blocks_for};

const CHUNK_SLOTS: usize = 256;
const TABLE_BUILDINGS: usize = 512;

struct Process {
    input: [u8; 4096],
    unread: core::ops::Range<usize>,
    lap_began_ns: u64,
}

impl Board for Process {
    const CLOCK_HZ: u32 = 1_000_000_000;

    fn read(&mut self) -> Option<u8> {
        if self.unread.is_empty() {
            self.unread = 0..linux::read(&mut self.input);
        }
        self.input.get(self.unread.next()?).copied()
    }

    fn write(&mut self, frame: &[u8]) {
        linux::write_all(frame);
    }

    fn lap_ticks(&mut self) -> u32 {
        let now = linux::monotonic_ns();
        (now - core::mem::replace(&mut self.lap_began_ns, now)) as u32
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut memory = [0; DEFAULT_CAPACITY as usize];
    let mut state = State::<CHUNK_SLOTS, { blocks_for(CHUNK_SLOTS) }>::new();
    let mut buffer = [0; link::buffer_bytes(CHUNK_SLOTS, TABLE_BUILDINGS)];
    let mut process = Process { input: [0; _], unread: 0..0, lap_began_ns: 0 };
    link::serve(&mut Worker::new(&mut memory, &mut state), &mut buffer, &mut process);
    linux::exit(0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    link::send(&Response::Crash(Crash::Panic), linux::write_all);
    linux::exit(1)
}
