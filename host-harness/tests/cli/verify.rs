//! The command's verify.
