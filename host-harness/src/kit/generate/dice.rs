/// SplitMix64. It is spelled out so that a seed means the same run whatever a dependency does.
#[derive(Clone, Debug)]
pub(in crate::kit) struct Dice(pub u64);

impl Dice {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 to `bound` − 1, or 0 if `bound` is.
    pub fn below(&mut self, bound: u32) -> u32 {
        (((self.next() >> 32) * u64::from(bound)) >> 32) as u32
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u32) as usize
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// `bytes`, one less or one more.
    pub fn beside(&mut self, bytes: u64) -> u64 {
        (bytes + u64::from(self.below(3))).saturating_sub(1)
    }

    /// `value` or one of its two neighbours.
    pub fn beside_f32(&mut self, value: f32) -> f32 {
        self.pick(&[value.next_down(), value, value, value.next_up()]).clamp(f32::MIN, f32::MAX)
    }
}
