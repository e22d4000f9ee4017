//! The command's paths.
