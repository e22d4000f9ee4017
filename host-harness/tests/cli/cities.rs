//! The command's cities.
