//! The browser lab.
