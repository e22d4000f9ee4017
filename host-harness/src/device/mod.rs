//! Boards, emulated or real, as drivers.
