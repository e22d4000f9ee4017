//! The command's devices.
