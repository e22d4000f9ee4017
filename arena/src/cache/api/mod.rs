//! The cache's methods, a job to a file.

mod deadlines;
mod dirty;
mod fill;
mod measures;
mod pins;
mod read;
mod remove;
mod reservation;
mod scope;
mod write;

pub use fill::Filled;
pub use reservation::{Access, Reservation, Ticket};
pub use scope::{Held, Scope};

use super::{Key, Storage};

/// A key, as a call that may store it takes it.
type KeyArg<'a, S> = <<S as Storage>::Key as Key>::Arg<'a>;
