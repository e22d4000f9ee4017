//! A hash of a few multiplications, for small keys on 32-bit processors. It has no secret.
//!
//! A number's hash depends on its value alone, whatever its width or the target's byte order, so a
//! policy that goes by hashes chooses the same victims on a board and in `cellcity size`.

use core::hash::Hasher;

/// 2³² over the golden ratio, made odd.
const MULTIPLIER: u32 = 0x9E37_79B9;

/// A number below `count`, from the top bits of `hash`.
#[inline]
pub(super) fn spread(hash: u32, count: usize) -> usize {
    ((u64::from(hash) * count as u64) >> 32) as usize
}

/// The `u32` key that has this hash, which can stand in for any other such key in a simulation.
pub const fn word_with_hash(hash: u32) -> u32 {
    const INVERSE: u32 = 0x144C_BC89;
    let mixed = hash.wrapping_mul(INVERSE);
    (mixed ^ mixed >> 15 ^ mixed >> 30).wrapping_mul(INVERSE)
}

#[derive(Default)]
pub(super) struct WordHasher(u32);

impl Hasher for WordHasher {
    /// 32 bits. A second round spreads keys with a common stride, such as page addresses.
    #[inline]
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(MULTIPLIER).into()
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u32(u32::from_le_bytes(word)));
        rest.iter().for_each(|&byte| self.write_u8(byte));
    }

    #[inline]
    fn write_u8(&mut self, number: u8) {
        self.write_u32(number.into());
    }

    #[inline]
    fn write_u16(&mut self, number: u16) {
        self.write_u32(number.into());
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        let product = (self.0 ^ word).wrapping_mul(MULTIPLIER);
        self.0 = product ^ (product >> 15);
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        // A high half of zero leaves no trace.
        self.write_u32(number as u32 ^ ((number >> 32) as u32).wrapping_mul(MULTIPLIER));
    }

    #[inline]
    fn write_u128(&mut self, number: u128) {
        self.write_u64(number as u64);
        self.write_u64((number >> 64) as u64);
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn write_isize(&mut self, number: isize) {
        self.write_u64(number as i64 as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::Key;

    fn longest_chain<K: Key>(key: impl Fn(u32) -> K) -> u32 {
        let mut chains = [0; 1000];
        (0..1000).for_each(|number| chains[spread(key(number).digest(), 1000)] += 1);
        chains.into_iter().max().unwrap()
    }

    #[test]
    fn two_words_never_share_a_hash() {
        let mut words = (0..100_000u32).map(|number| number.wrapping_mul(42_949));
        assert!(words.all(|word| word_with_hash(word.digest()) == word));
    }

    #[test]
    fn keys_in_patterns_spread_over_the_buckets() {
        for shift in 0..=22 {
            assert!(longest_chain(|number| number << shift) <= 8, "stride 2^{shift}");
            assert!(longest_chain(|number| u64::from(number) << (shift + 32)) <= 8);
        }
        assert!(longest_chain(|number| number as u16) <= 8);
        assert!(longest_chain(|number| u64::from(number / 32) << 32 | u64::from(number % 32)) <= 8);
        assert!(longest_chain(|number| ((number / 32) as u8, (number % 32) as u8)) <= 8);
        assert!(longest_chain(|number| (number / 32, number % 32, 14u8)) <= 8);
    }

    #[test]
    fn a_numbers_hash_does_not_depend_on_its_width() {
        let others =
            [65u8.digest(), 65u16.digest(), 65u64.digest(), 65usize.digest(), 'A'.digest()];
        assert_eq!(others, [65u32.digest(); 5]);
        assert_eq!("text".digest(), b"text"[..].digest());
    }
}
