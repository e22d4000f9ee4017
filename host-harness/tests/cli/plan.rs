//! The command's plan.
