//! The command's record.
