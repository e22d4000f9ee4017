/// A cache's counters, since it was made or they were reset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Stats {
    /// Look-ups that found their value. `peek` and `contains_key` are not counted.
    pub hits: u64,
    /// Look-ups that did not.
    pub misses: u64,
    /// Entries dropped to make room.
    pub evictions: u64,
    /// Those of them that the policy did not choose, and that went because they were in the way.
    /// If there are many, raise `max_move` or the slack.
    pub out_of_turn_evictions: u64,
    /// Bytes copied to close holes.
    pub moved_bytes: u64,
    /// The most of those that one call copied.
    pub worst_move_bytes: u32,
    /// The most bytes that have been in use at once.
    pub peak_bytes: u32,
}

impl Stats {
    pub(super) const ZERO: Self = Self {
        hits: 0,
        misses: 0,
        evictions: 0,
        out_of_turn_evictions: 0,
        moved_bytes: 0,
        worst_move_bytes: 0,
        peak_bytes: 0,
    };
}
