#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod arena;
pub mod cache;
mod directory;
mod error;
mod expect;
mod fixed;
mod invariant;
mod link;
mod list;
pub mod order;
mod slide;
mod width;

pub use arena::Arena;
pub use cache::{
    Adaptive, AdaptiveBytes, AdmitError, Cache, Config, EntryError, FillError, FixedCache, Mode,
    NarrowSlot, SetupError,
};
pub use directory::{Block, Directory, DirectoryView, Handle, MAX_BLOCKS, Move, directory_bytes};
pub use error::{Damage, HandleError, Refusal};
#[doc(hidden)]
pub use expect::DebugExpect;
pub use fixed::FixedArena;
pub use order::{Fifo, Lru, Policy, Sieve};
