//! The invariant checker behind [`Arena::check`](crate::Arena::check).

use crate::directory::State;
use crate::error::ensure;
use crate::link::Link;
use crate::{Damage, DirectoryView};

impl DirectoryView {
    pub(crate) fn check(&self, size: usize) -> Result<(), Damage> {
        ensure(
            self.high_water <= self.peak && self.high_water as usize <= size,
            Damage::HighWater,
        )?;

        let occupied = self.slots.iter().filter(|slot| slot.state != State::Vacant).count();
        let has_vacant_link = self.chain().any(|(_, slot)| slot.state == State::Vacant);
        let top = self
            .chain()
            .last()
            .map_or((Link::NONE, Link::NONE), |(index, slot)| (Link::to(index), slot.above));
        let is_whole = self.chain().count() == occupied && top == (self.highest, Link::NONE);
        ensure(is_whole && !has_vacant_link, Damage::Chain)?;

        let (mut end, mut live, mut pinned, mut holes) = (0, 0, 0, 0);
        for (_, slot) in self.chain() {
            ensure(slot.offset == end, Damage::Layout)?;
            end = self.end_of(slot);
            let len = end.checked_sub(slot.offset).ok_or(Damage::Layout)?;
            match slot.state {
                State::Live => live += len,
                State::Pinned => pinned += len,
                State::Hole | State::Vacant => holes += 1,
            }
        }
        ensure(end == self.high_water, Damage::Layout)?;
        ensure(
            (live + pinned, pinned, holes) == (self.live_bytes, self.pinned_bytes, self.holes),
            Damage::Totals,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Arena, Directory, FixedArena};

    /// A pinned block, a hole and a live block, of 2, 3 and 4 bytes, in 10.
    fn check_after(damage: fn(&mut DirectoryView)) -> Result<(), Damage> {
        let (mut bytes, mut directory) = ([0; 10], Directory::<4>::new());
        let mut arena = Arena::new(&mut bytes, &mut directory);
        let [pinned, hole, _] = [2, 3, 4].map(|len| arena.alloc(len).unwrap());
        arena.pin(pinned).unwrap();
        arena.discard(hole).unwrap();
        damage(arena.directory);
        arena.check()
    }

    #[test]
    fn the_checker_names_each_kind_of_damage() {
        assert_eq!(check_after(|_| {}), Ok(()));
        assert_eq!(check_after(|d| d.peak = 8), Err(Damage::HighWater));
        assert_eq!(check_after(|d| (d.high_water, d.peak) = (11, 11)), Err(Damage::HighWater));
        assert_eq!(check_after(|d| d.slots[0].above = Link::to(2)), Err(Damage::Chain));
        assert_eq!(check_after(|d| d.slots[2].above = Link::to(0)), Err(Damage::Chain));
        assert_eq!(check_after(|d| d.slots[1].state = State::Vacant), Err(Damage::Chain));
        let vacate_the_top = |d: &mut DirectoryView| {
            (d.slots[2].state, d.live_bytes, d.holes) = (State::Vacant, 2, 2);
        };
        assert_eq!(check_after(vacate_the_top), Err(Damage::Chain));
        assert_eq!(check_after(|d| d.highest = Link::to(1)), Err(Damage::Chain));
        assert_eq!(check_after(|d| d.slots[0].offset = 1), Err(Damage::Layout));
        assert_eq!(check_after(|d| d.slots[2].offset = 1), Err(Damage::Layout));
        assert_eq!(check_after(|d| d.live_bytes += 1), Err(Damage::Totals));
        assert_eq!(check_after(|d| d.pinned_bytes = 0), Err(Damage::Totals));
        assert_eq!(check_after(|d| d.holes = 0), Err(Damage::Totals));
    }

    #[test]
    fn a_fixed_arena_is_checked_against_its_own_size() {
        let mut store = FixedArena::<10, 1>::new();
        store.alloc(10).unwrap();
        assert_eq!(store.check(), Ok(()));
        let directory = store.arena().directory;
        (directory.high_water, directory.peak) = (11, 11);
        assert_eq!(store.check(), Err(Damage::HighWater));
    }
}
