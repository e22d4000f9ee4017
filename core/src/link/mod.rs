//! A worker at the far end of a byte stream, such as a UART.
//!
//! Firmware that has other work feeds a [`Server`], which never blocks. Firmware that has none
//! implements [`Board`] and calls [`serve`], as below. A host sends each [`Request`] through
//! [`encode`], and reads each [`Response`] through a [`Deframer`] and [`decode`].
//! A frame is a postcard message and its CRC-32, in COBS, and then a zero.
//!
//! ```
//! use cellcity_core::link::{self, Board};
//! use cellcity_core::{State, Worker, blocks_for};
//!
//! struct Uart;
//! impl Board for Uart {
//!     fn read(&mut self) -> Option<u8> {
//!         None // On a board: wait for a byte.
//!     }
//!     fn write(&mut self, _frame: &[u8]) {}
//! }
//!
//! let mut memory = [0; 8192];
//! let mut state = State::<40, { blocks_for(40) }>::new();
//! let mut buffer = [0; link::buffer_bytes(40, 140)];
//! link::serve(&mut Worker::new(&mut memory, &mut state), &mut buffer, &mut Uart);
//! ```

mod board;
mod buffer;
mod frame;
mod hooks;
#[cfg(any(feature = "embedded-io", feature = "embedded-io-async"))]
mod io;
mod message;
mod server;
#[cfg(test)]
mod tests;

pub use board::{Board, serve};
pub use buffer::buffer_bytes;
pub use frame::{Deframer, decode, encode, scratch_bytes, send};
pub use hooks::Hooks;
pub use message::{
    CHUNKS_PER_FRAME, ChunkLe, Crash, Fault, Greeting, PIECE_BYTES, Request, Response, VERSION,
};
pub use server::Server;
