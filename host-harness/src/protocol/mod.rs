//! Commands and replies, and their JSON.

mod command;
mod decode;
mod message;
mod reply;

pub use command::Command;
pub use decode::Request;
pub use reply::{Done, Rejected, Reply};

/// The version of the JSON protocol, which `init` may carry.
pub const VERSION: u32 = 1;
