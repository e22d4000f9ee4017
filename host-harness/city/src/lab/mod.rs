//! The browser lab, as files to serve or to export.

mod assets;
mod fixtures;
mod footprints;
mod guide;
mod server;
mod site;

pub use guide::Guide;
pub use server::Server;
pub use site::{FOLDER, Site};
