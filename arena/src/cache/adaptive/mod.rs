//! A policy that learns from its own requests, after LHD (Beckmann, Chen and Cidon, 2018).

mod history;
mod table;

use bytemuck::Zeroable;

pub use self::history::Ghost;
use self::history::History;
use self::table::Table;
use super::hash::spread;
use super::{Evictor, Roster, Width};

/// The slots that are compared for each victim, beside the newest entry.
const DRAWS: u16 = 20;
/// The clock ticks this often in as many requests as there are entries.
const TICKS_PER_ROUND: u16 = 32;
const REQUESTS_PER_SAMPLE: u8 = 5;
/// The ghosts among which a key's own may lie.
const GHOSTS_PER_SET: usize = 4;
/// About what an entry takes beside its value.
const OVERHEAD_BYTES: u32 = 24;

/// Learns from the cache's own requests which entries will be wanted soonest, and needs no tuning.
///
/// It sorts entries by how often and how lately they were used, and counts for each kind how long the
/// next use took to come. It evicts the entry that is expected to take up the most bytes for the
/// longest time before its next hit. So it acts like LRU on a moving map, goes by frequency on text, and
/// keeps part of a loop that is larger than the cache.
///
/// It costs 4 bytes a slot, to remember keys that have left, and about 450 bytes. A newcomer is always
/// admitted. It uses only integers, and chooses the same victims on every target.
///
/// It prefers small values, which saves the most requests. If a miss costs in proportion to its bytes,
/// use [`AdaptiveBytes`].
///
/// ```
/// use cellcity_arena::{Adaptive, Config, FixedCache, Lru};
///
/// fn hits_on_a_loop<C: Config<Observer = ()>>() -> u64 {
///     let mut cache = FixedCache::<u32, 100, 100, C>::new();
///     for sector in (0..120).cycle().take(12_000) {
///         cache.get_or_insert_with(sector, 1, |_| Ok::<(), ()>(())).unwrap();
///     }
///     cache.stats().hits
/// }
///
/// assert_eq!(hits_on_a_loop::<Lru>(), 0);
/// assert!(hits_on_a_loop::<Adaptive>() > 9_000);
/// ```
#[derive(Clone, Debug, Zeroable)]
pub struct Adaptive<const SAVES_BYTES: bool = false> {
    table: Table,
    now: u16,
    requests_until_tick: u16,
    /// Counts requests, and wraps.
    turn: u8,
    /// The slots that have ever held an entry.
    used_slots: u16,
    newest: u16,
    /// The last slot that was drawn, and the last whose age was sampled.
    hand: u16,
    probe: u16,
    /// The extra slots that were drawn since the last admission, for want of an evictable one.
    wasted_draws: u16,
}

/// [`Adaptive`] for the fewest missed bytes, as when values come over a slow link. It ignores sizes.
pub type AdaptiveBytes = Adaptive<true>;

impl<const SAVES_BYTES: bool> Default for Adaptive<SAVES_BYTES> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const SAVES_BYTES: bool> Evictor for Adaptive<SAVES_BYTES> {
    const EMPTY: Self = bytemuck::zeroed();
    type Ghost = Ghost;

    #[inline]
    fn keeps_queue(&self) -> bool {
        false
    }

    fn admit(&mut self, roster: &mut Roster<'_, impl Width, Ghost>, slot: u16, hash: u32) {
        (self.newest, self.used_slots) = (slot, self.used_slots.max(slot.saturating_add(1)));
        self.wasted_draws = 0;
        let tag = ((hash >> 8) as u8).max(1);
        let mut set = ghost_set(roster.ghosts(), hash).iter_mut();
        match set.find(|ghost| History::from_bits(ghost.0).tag == tag).map(core::mem::take) {
            Some(Ghost(history)) => {
                roster.set_history(slot, history);
                self.touch(roster, slot);
            }
            None => {
                roster.set_history(slot, History::first_use(self.now, tag).to_bits());
                self.pass_time(roster);
            }
        }
        self.table.refresh_next();
    }

    #[inline]
    fn touch(&mut self, roster: &mut Roster<'_, impl Width, Ghost>, slot: u16) {
        let history = History::from_bits(roster.history(slot));
        self.table.count_reuse(history.cell(self.now), memory(roster.entries()));
        roster.set_history(slot, history.reused(self.now, self.turn).to_bits());
        self.pass_time(roster);
    }

    fn release(&mut self, roster: &mut Roster<'_, impl Width, Ghost>, slot: u16, hash: u32) {
        let history = roster.history(slot);
        let set = ghost_set(roster.ghosts(), hash).iter_mut();
        if let Some(ghost) = set.max_by_key(|ghost| History::from_bits(ghost.0).staleness(self.now))
        {
            *ghost = Ghost(history);
        }
    }

    /// Draws the slots in turn, which spreads the draws more evenly than chance would.
    fn choose(&mut self, roster: &mut Roster<'_, impl Width, Ghost>) -> Option<u16> {
        // Crossing the kept entries again for each victim would not be linear. The cache's own search is.
        if self.wasted_draws >= self.used_slots {
            return None;
        }
        let (mut victim, mut most) = (None, 0);
        let (mut slot, mut hand) = (self.newest, self.hand);
        for drawn in 0..u32::from(self.used_slots) + 1 {
            let wait = self.table.wait(History::from_bits(roster.history(slot)).cell(self.now));
            let bytes = if SAVES_BYTES { 1 } else { roster.size(slot) as u32 + OVERHEAD_BYTES };
            let cost = u64::from(wait) * u64::from(bytes);
            if cost > most && roster.is_evictable(slot) {
                (victim, most) = (Some(slot), cost);
            }
            if drawn >= DRAWS.into() {
                if most != 0 {
                    break;
                }
                self.wasted_draws = self.wasted_draws.saturating_add(1);
            }
            hand = next_below(hand, self.used_slots);
            slot = hand;
        }
        self.hand = hand;
        victim
    }
}

impl<const SAVES_BYTES: bool> Adaptive<SAVES_BYTES> {
    #[inline]
    fn pass_time(&mut self, roster: &mut Roster<'_, impl Width, Ghost>) {
        if self.requests_until_tick == 0 {
            self.requests_until_tick = (roster.entries() / TICKS_PER_ROUND).max(1);
            self.now = self.now.wrapping_add(1);
        }
        self.requests_until_tick -= 1;
        self.turn = self.turn.wrapping_add(1);
        if self.turn.is_multiple_of(REQUESTS_PER_SAMPLE) {
            self.sample(roster);
        }
    }

    /// Notes the age of the next slot's entry and of its ghost.
    #[inline]
    fn sample(&mut self, roster: &mut Roster<'_, impl Width, Ghost>) {
        self.probe = next_below(self.probe, roster.slots());
        let (now, memory) = (self.now, memory(roster.entries()));
        let mut note = |bits: u32| {
            let history = History::from_bits(bits).with_age_capped(now);
            self.table.count_sample(history.cell(now), memory);
            history.to_bits()
        };
        if roster.is_entry(self.probe) {
            roster.set_history(self.probe, note(roster.history(self.probe)));
        }
        if let Some(Ghost(bits @ 1..)) = roster.ghosts().get_mut(usize::from(self.probe)) {
            *bits = note(*bits);
        }
    }
}

/// The count at which a class forgets half of what it has seen.
#[inline]
fn memory(entries: u16) -> u16 {
    entries.clamp(16, 511) * 128
}

#[inline]
fn next_below(index: u16, end: u16) -> u16 {
    if u32::from(index) + 1 < end.into() { index + 1 } else { 0 }
}

fn ghost_set(ghosts: &mut [Ghost], hash: u32) -> &mut [Ghost] {
    let (sets, _) = ghosts.as_chunks_mut::<GHOSTS_PER_SET>();
    sets.get_mut(spread(hash, sets.len())).map_or(&mut [], |set| set)
}
