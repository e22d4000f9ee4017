//! Columns, and what they mean. A JSON member or a GPX element is a column too.

pub mod cell;
pub mod clock;
pub mod compound;
pub mod flags;
pub mod layout;
pub mod name;
pub mod overrides;
pub mod role;
pub mod source;
pub mod table;
pub mod timestamp;
pub mod unit;
