//! The memory that a city and a path need.
