//! Admission and eviction, compiled once for caches of every size.
//!
//! Each callback is made while the bookkeeping is whole, so a panic in one leaves a sound cache.

mod blocks;
mod books;
mod holds;
mod index;
mod resize;
mod room;
mod search;
mod store;
mod table;

pub(super) use blocks::{Alignment, Blocks};
pub(super) use books::Books;
pub(super) use room::Purpose;
pub(super) use store::Store;
pub(super) use table::Table;
