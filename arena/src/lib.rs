#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod arena;
mod directory;
mod error;
mod fixed;
mod invariant;

pub use arena::Arena;
pub use directory::{Block, Directory, DirectoryView, Handle, MAX_BLOCKS, Move, directory_bytes};
pub use error::{HandleError, Refusal};
pub use fixed::FixedArena;
pub use invariant::Damage;
