//! Sums that do not depend on the processor's byte order or width.

/// 32-bit FNV-1a.
pub struct Digest(u32);

impl Digest {
    pub const NEW: Self = Self(0x811C_9DC5);

    #[inline(never)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }

    pub fn number(&mut self, number: u32) {
        self.bytes(&number.to_le_bytes());
    }

    pub fn value(&self) -> u32 {
        self.0
    }
}

/// Bytes that differ from their neighbours, so that a wrong copy shows.
pub fn write_pattern(bytes: &mut [u8], mut seed: u8) {
    for byte in bytes {
        seed = seed.wrapping_mul(5).wrapping_add(1);
        *byte = seed;
    }
}
