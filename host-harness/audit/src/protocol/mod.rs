//! Commands and replies, and their JSON.

mod command;
mod decode;
mod message;
mod reply;

pub use command::{Command, VERSION};
pub use decode::Request;
pub use reply::{Done, Rejected, Reply};
