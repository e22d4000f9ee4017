//! What entries are found by.

use core::hash::{Hash, Hasher};

use super::hash::WordHasher;

/// A cache's key: any `Copy + Eq + Hash` type, or `str` or `[u8]`.
///
/// A `str` or `[u8]` key may have up to 65,535 bytes. They are stored in the buffer before the value,
/// and count as used.
///
/// ```
/// # use cellcity_arena::FixedCache;
/// let mut hosts = FixedCache::<str, 256, 8>::new();
/// hosts.insert("example.org", &[192, 0, 2, 1])?;
///
/// let name = String::from("example.org");
/// assert_eq!(hosts.get(&name), Some(&[192, 0, 2, 1][..]));
/// assert_eq!(hosts.used_bytes(), 11 + 4);
/// # Ok::<(), cellcity_arena::AdmitError>(())
/// ```
pub trait Key: Eq + Hash {
    /// How a call that may store the key takes it: by value, or a string by reference.
    type Arg<'a>: Copy;
    /// What the cache keeps beside each slot: the key itself, or a string's length.
    type Stored: Copy;

    #[doc(hidden)]
    fn of<'a>(arg: &'a Self::Arg<'_>) -> &'a Self;

    /// `None` if the key is too long.
    #[doc(hidden)]
    fn stored(&self) -> Option<Self::Stored>;

    /// The bytes that lie in the buffer, if this kind of key has any.
    #[doc(hidden)]
    fn inline(&self) -> Option<&[u8]>;

    #[doc(hidden)]
    fn inline_len(stored: &Self::Stored) -> usize;

    #[doc(hidden)]
    fn load<'a>(stored: &'a Self::Stored, inline: &'a [u8]) -> &'a Self;

    #[doc(hidden)]
    #[inline]
    fn digest(&self) -> u32 {
        let mut hasher = WordHasher::default();
        match self.inline() {
            Some(bytes) => hasher.write(bytes),
            None => self.hash(&mut hasher),
        }
        hasher.finish() as u32
    }
}

impl<K: Copy + Eq + Hash> Key for K {
    type Arg<'a> = K;
    type Stored = K;

    #[inline]
    fn of<'a>(arg: &'a Self::Arg<'_>) -> &'a K {
        arg
    }

    #[inline]
    fn stored(&self) -> Option<K> {
        Some(*self)
    }

    #[inline]
    fn inline(&self) -> Option<&[u8]> {
        None
    }

    #[inline]
    fn inline_len(_: &K) -> usize {
        0
    }

    #[inline]
    fn load<'a>(stored: &'a K, _: &'a [u8]) -> &'a K {
        stored
    }
}

macro_rules! string_key {
    ($string:ty, $from_bytes:expr) => {
        impl Key for $string {
            type Arg<'a> = &'a Self;
            type Stored = u16;

            fn of<'a>(arg: &'a &Self) -> &'a Self {
                arg
            }

            fn stored(&self) -> Option<u16> {
                self.len().try_into().ok()
            }

            fn inline(&self) -> Option<&[u8]> {
                Some(self.as_ref())
            }

            fn inline_len(stored: &u16) -> usize {
                usize::from(*stored)
            }

            fn load<'a>(_: &'a u16, inline: &'a [u8]) -> &'a Self {
                $from_bytes(inline)
            }
        }
    };
}

string_key!([u8], core::convert::identity);
string_key!(str, |bytes| str::from_utf8(bytes).unwrap_or_default());
