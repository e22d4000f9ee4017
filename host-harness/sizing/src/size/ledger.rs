//! The audit's own record of what a cache holds. It learns only of what is stored and what leaves.

use cellcity_arena::cache::{Cause, Observer};

use super::play::Played;

#[derive(Debug, Default)]
pub struct Ledger {
    /// For each key, the length of its resident value.
    lens: Vec<Option<u32>>,
    align: u64,
    used_bytes: u64,
    entries: usize,
    has_bad_departure: bool,
}

impl Ledger {
    pub fn new(keys: usize, align: u32) -> Self {
        Self { lens: vec![None; keys], align: align.into(), ..Self::default() }
    }

    #[inline]
    pub fn len_of(&self, key: u32) -> Option<u32> {
        self.lens[key as usize]
    }

    /// Enters a new value, or a new length.
    #[inline]
    pub fn enter(&mut self, key: u32, len: u32) {
        self.remove(key);
        self.lens[key as usize] = Some(len);
        self.used_bytes += u64::from(len).next_multiple_of(self.align);
        self.entries += 1;
    }

    /// Compares what the cache says of itself. `has_unseen` allows for reservations and held bytes.
    #[inline]
    pub fn compare(
        &self,
        entries: usize,
        used_bytes: usize,
        has_unseen: bool,
    ) -> Result<(), &'static str> {
        let used_bytes = used_bytes as u64;
        if self.has_bad_departure {
            Err("a value left that was not resident")
        } else if entries != self.entries
            || used_bytes < self.used_bytes
            || used_bytes > self.used_bytes && !has_unseen
        {
            Err("the cache's entries or bytes are not the ledger's")
        } else {
            Ok(())
        }
    }

    #[inline]
    fn remove(&mut self, key: u32) -> Option<u32> {
        let len = self.lens.get_mut(key as usize)?.take()?;
        self.used_bytes -= u64::from(len).next_multiple_of(self.align);
        self.entries -= 1;
        Some(len)
    }
}

impl Observer<Played> for Ledger {
    #[inline]
    fn on_leave(&mut self, key: &Played, bytes: &[u8], _: Cause) {
        self.has_bad_departure |= self.remove(key.number) != Some(bytes.len() as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_lie_is_caught() {
        let verdict = |departure: Option<(u32, usize)>, entries, used_bytes, has_unseen| {
            let mut ledger = Ledger::new(3, 4);
            ledger.enter(0, 6);
            if let Some((number, len)) = departure {
                ledger.on_leave(&Played { number, word: 0 }, &vec![0; len], Cause::Evicted);
            }
            ledger.compare(entries, used_bytes, has_unseen).err().unwrap_or("sound")
        };
        assert_eq!([verdict(None, 1, 8, false), verdict(None, 1, 12, true)], ["sound"; 2]);
        assert_eq!(verdict(Some((0, 6)), 0, 0, false), "sound");
        for lie in [verdict(Some((2, 0)), 1, 8, false), verdict(Some((0, 5)), 0, 0, false)] {
            assert!(lie.contains("not resident"));
        }
        for lie in
            [verdict(None, 2, 8, false), verdict(None, 1, 12, false), verdict(None, 1, 4, true)]
        {
            assert!(lie.contains("not the ledger's"));
        }
    }
}
