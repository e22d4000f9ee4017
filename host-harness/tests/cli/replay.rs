//! The command's replay.
