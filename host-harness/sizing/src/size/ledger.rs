//! The audit's own record of what a cache holds. It learns only of requests and victims.

use cellcity_arena::cache::Observer;

use super::log::Request;

/// This many bytes at each end of a value are written and checked, so that a run's time does not grow
/// with the sizes.
const STAMP_BYTES: usize = 8;

#[derive(Debug)]
pub struct Ledger {
    /// For each key, the length of its resident value.
    lens: Vec<Option<u32>>,
    capacity: u32,
    used_bytes: u64,
    entries: usize,
    has_bad_victim: bool,
}

/// What a cache did with a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Hit,
    Admitted,
    Refused,
}

impl Ledger {
    pub fn new(keys: usize, capacity: u32) -> Self {
        let lens = vec![None; keys];
        Self { lens, capacity, used_bytes: 0, entries: 0, has_bad_victim: false }
    }

    /// Enters a request, after which the cache says that it holds `entries` in `used_bytes`.
    #[inline]
    pub fn enter(
        &mut self,
        Request { key, len }: Request,
        outcome: Outcome,
        (entries, used_bytes): (usize, usize),
    ) -> Result<(), &'static str> {
        let due = match self.lens[key as usize] {
            Some(resident) if resident == len => Outcome::Hit,
            _ if len > self.capacity => Outcome::Refused,
            _ => Outcome::Admitted,
        };
        if outcome != due {
            return Err("the cache and the ledger disagree on whether it hits or fits");
        }
        if outcome == Outcome::Admitted {
            self.remove(key);
            self.lens[key as usize] = Some(len);
            self.used_bytes += u64::from(len);
            self.entries += 1;
        }
        if self.has_bad_victim {
            Err("a victim was not resident")
        } else if entries != self.entries || used_bytes as u64 != self.used_bytes {
            Err("the cache's entries or bytes are not the ledger's")
        } else if self.used_bytes > self.capacity.into() {
            Err("the values exceed the capacity")
        } else {
            Ok(())
        }
    }

    #[inline]
    fn remove(&mut self, key: u32) -> Option<u32> {
        let len = self.lens.get_mut(key as usize)?.take()?;
        self.used_bytes -= u64::from(len);
        self.entries -= 1;
        Some(len)
    }
}

impl Observer<u32> for Ledger {
    #[inline]
    fn on_evict(&mut self, key: &u32, bytes: &[u8]) {
        self.has_bad_victim |= self.remove(*key) != Some(bytes.len() as u32);
    }
}

#[inline]
fn stamp_of(key: u32) -> [u8; STAMP_BYTES] {
    (u64::from(key) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).to_le_bytes()
}

#[inline]
pub fn stamp(key: u32, value: &mut [u8]) {
    let (stamp, len) = (stamp_of(key), value.len());
    if len >= 2 * STAMP_BYTES {
        value[..STAMP_BYTES].copy_from_slice(&stamp);
        value[len - STAMP_BYTES..].copy_from_slice(&stamp);
    } else {
        value.iter_mut().zip(stamp.iter().cycle()).for_each(|(byte, due)| *byte = *due);
    }
}

#[inline]
pub fn is_stamped(key: u32, value: &[u8]) -> bool {
    let (stamp, len) = (stamp_of(key), value.len());
    if len >= 2 * STAMP_BYTES {
        value[..STAMP_BYTES] == stamp && value[len - STAMP_BYTES..] == stamp
    } else {
        value.iter().zip(stamp.iter().cycle()).all(|(byte, due)| byte == due)
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::*;
    use super::*;

    #[test]
    fn each_kind_of_lie_is_caught() {
        let after_one_entry = |victim: Option<(u32, usize)>, (key, len), outcome, totals| {
            let mut ledger = Ledger::new(3, 10);
            ledger.enter(Request { key: 0, len: 6 }, Admitted, (1, 6)).unwrap();
            victim.inspect(|(key, len)| ledger.on_evict(key, &vec![0; *len]));
            ledger.enter(Request { key, len }, outcome, totals).err().unwrap_or("sound")
        };
        for (victim, request, outcome, totals, verdict) in [
            (None, (0, 6), Hit, (1, 6), "sound"),
            (None, (0, 7), Admitted, (1, 7), "sound"),
            (Some((0, 6)), (1, 5), Admitted, (1, 5), "sound"),
            (None, (1, 11), Refused, (1, 6), "sound"),
            (None, (0, 7), Hit, (1, 6), "disagree"),
            (None, (0, 6), Admitted, (1, 6), "disagree"),
            (None, (1, 10), Refused, (1, 6), "disagree"),
            (Some((2, 0)), (1, 1), Admitted, (2, 7), "victim"),
            (Some((0, 5)), (1, 1), Admitted, (1, 1), "victim"),
            (None, (1, 5), Admitted, (1, 5), "not the ledger's"),
            (None, (1, 5), Admitted, (2, 11), "exceed"),
        ] {
            let found = after_one_entry(victim, request, outcome, totals);
            assert!(found.contains(verdict), "{request:?}, {outcome:?}: {found}");
        }
    }

    #[test]
    fn a_stamp_shows_another_key_or_damage_at_either_end() {
        for len in 1..40 {
            let mut value = vec![0; len];
            stamp(7, &mut value);
            assert!(is_stamped(7, &value) && !is_stamped(8, &value));
            for end in [0, len - 1] {
                let mut damaged = value.clone();
                damaged[end] ^= 1;
                assert!(!is_stamped(7, &damaged));
            }
        }
    }
}
