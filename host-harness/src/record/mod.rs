//! The saved record of a sweep.
