//! The worker as firmware, without a heap. A feature chooses the board.

#![no_std]
#![no_main]

#[cfg_attr(feature = "m0", path = "board/m0.rs")]
#[cfg_attr(feature = "m4", path = "board/m4.rs")]
#[cfg_attr(feature = "rv32", path = "board/rv32.rs")]
mod board;
#[cfg(feature = "faults")]
mod faults;
mod log;
#[path = "../../../../arena/trials/src/bin/trial/register.rs"]
mod register;
mod stack;
mod wire;

use core::mem::MaybeUninit;

use cellcity_core::link::{self, Crash, Response};
use cellcity_core::{Rejection, State, Worker, blocks_for};

include!(concat!(env!("OUT_DIR"), "/sizes.rs"));
const BUFFER_BYTES: usize = link::buffer_bytes(CHUNK_SLOTS, TABLE_BUILDINGS);

#[unsafe(no_mangle)]
#[unsafe(link_section = ".arena")]
static mut ARENA: MaybeUninit<[u8; ARENA_BYTES]> = MaybeUninit::uninit();
static mut STATE: State<CHUNK_SLOTS, { blocks_for(CHUNK_SLOTS) }> = State::new();
static mut BUFFER: [u8; BUFFER_BYTES] = [0; BUFFER_BYTES];

fn arena_address() -> u32 {
    (&raw const ARENA).expose_provenance() as u32
}

#[board::entry]
fn main() -> ! {
    stack::paint();
    board::start();
    let mut board = Board { input: wire::open(), lap_began: 0 };
    let arena = (&raw mut ARENA).cast::<[u8; ARENA_BYTES]>();
    let (state, buffer) = (&raw mut STATE, &raw mut BUFFER);
    // SAFETY: `main` runs once, nothing else borrows these, and the arena's bytes are written first.
    let (arena, state, buffer) = unsafe {
        arena.write_bytes(0, 1);
        (&mut *arena, &mut *state, &mut *buffer)
    };
    link::serve(&mut Worker::new(arena, state).observed_by(log::event), buffer, &mut board);
    halt()
}

struct Board {
    input: wire::Input,
    lap_began: u32,
}

impl link::Board for Board {
    const CLOCK_HZ: u32 = board::CLOCK_HZ;

    fn read(&mut self) -> Option<u8> {
        self.input.read()
    }

    fn write(&mut self, frame: &[u8]) {
        wire::write(frame);
    }

    fn lap_ticks(&mut self) -> u32 {
        let now = board::ticks();
        now.wrapping_sub(core::mem::replace(&mut self.lap_began, now))
    }

    #[cfg(not(feature = "m0"))]
    fn guard(&mut self, arena_bytes: u32) {
        board::guard(arena_bytes);
    }

    fn set_logging(&mut self, enabled: bool) {
        log::set_enabled(enabled);
    }

    fn rejected(&mut self, rejection: &Rejection) {
        log::rejection(rejection);
        #[cfg(feature = "faults")]
        faults::provoke(rejection);
    }

    fn stack_bytes(&mut self) -> Option<u32> {
        Some(stack::deepest_bytes())
    }
}

/// Tells the host of a trap. `address` is that of the load or store, if a guard refused one.
fn trapped(pc: u32, address: Option<u32>) -> ! {
    match address.map(|address| address.wrapping_sub(arena_address())) {
        Some(offset) if offset < GUARDED_BYTES => crash(Crash::Guard { offset }),
        _ => crash(Crash::Trap { pc }),
    }
}

/// The span, from the arena's first byte, in which a board with a guard keeps nothing else.
const GUARDED_BYTES: u32 = 1 << 20;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    crash(Crash::Panic)
}

fn crash(crash: Crash) -> ! {
    link::send(&Response::Crash(crash), wire::write);
    halt()
}

fn halt() -> ! {
    loop {
        board::wfi();
    }
}
