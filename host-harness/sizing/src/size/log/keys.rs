//! What a log's keys are, and what they cost.

use std::alloc::Layout;

use cellcity_arena::cache::Key;

#[derive(Clone, Debug, Default)]
pub struct KeyInfo {
    /// As the file spells it.
    pub name: Box<[u8]>,
    /// What the firmware's cache makes of it.
    pub hash: u32,
    /// Its bytes, where keys are text.
    pub text_len: u32,
    /// The most room that it ever asks for.
    pub longest: u32,
}

/// The key type to declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyType {
    Unsigned(u8),
    Signed(u8),
    /// The firmware's own type, of which only the layout is known.
    Own(Layout),
    Bytes(u8),
    /// Stored with the value, at its own length.
    Text {
        is_utf8: bool,
    },
}

impl Default for KeyType {
    fn default() -> Self {
        Self::Unsigned(4)
    }
}

impl KeyType {
    /// An integer where one has that size, or else an array.
    pub fn of_size(bytes: u8) -> Self {
        if matches!(bytes, 1 | 2 | 4 | 8) { Self::Unsigned(bytes) } else { Self::Bytes(bytes) }
    }

    /// The narrowest usual type that holds all these names, each of which it gives its hash.
    pub(super) fn fit(keys: &mut [KeyInfo]) -> Self {
        let numbers: Option<Vec<i128>> = keys.iter().map(|key| number(&key.name)).collect();
        let range =
            numbers.iter().flatten().fold((0, 0), |(low, high), &at| (at.min(low), at.max(high)));
        let key_type = match range {
            _ if numbers.is_none() => None,
            (0, ..=0xFFFF_FFFF) => Some(Self::Unsigned(4)),
            (0, ..=0xFFFF_FFFF_FFFF_FFFF) => Some(Self::Unsigned(8)),
            (-0x8000_0000.., ..=0x7FFF_FFFF) => Some(Self::Signed(4)),
            (-0x8000_0000_0000_0000.., ..=0x7FFF_FFFF_FFFF_FFFF) => Some(Self::Signed(8)),
            _ => None,
        };
        for (index, key) in keys.iter_mut().enumerate() {
            (key.hash, key.text_len) = match (key_type, &numbers) {
                (Some(Self::Signed(4)), Some(numbers)) => ((numbers[index] as u32).digest(), 0),
                (Some(_), Some(numbers)) => ((numbers[index] as u64).digest(), 0),
                _ => (key.name[..].digest(), key.name.len() as u32),
            };
        }
        let is_utf8 = || keys.iter().all(|key| str::from_utf8(&key.name).is_ok());
        key_type.unwrap_or_else(|| Self::Text { is_utf8: is_utf8() })
    }

    /// What is kept beside each slot.
    pub fn layout(self) -> Layout {
        let layout = |size: u8, align: u8| Layout::from_size_align(size.into(), align.into());
        match self {
            Self::Unsigned(bytes) | Self::Signed(bytes) => layout(bytes, bytes),
            Self::Bytes(bytes) => layout(bytes, 1),
            Self::Text { .. } => layout(2, 2),
            Self::Own(layout) => Ok(layout),
        }
        .expect("a key is small")
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text { .. })
    }

    /// As Rust spells it.
    pub fn name(self) -> String {
        match self {
            Self::Unsigned(bytes) => format!("u{}", 8 * bytes),
            Self::Signed(bytes) => format!("i{}", 8 * bytes),
            Self::Bytes(bytes) => format!("[u8; {bytes}]"),
            Self::Text { is_utf8: true } => "str".into(),
            Self::Text { is_utf8: false } => "[u8]".into(),
            Self::Own(layout) => match layout.size() / layout.align() {
                1 => format!("u{}", 8 * layout.align()),
                count => format!("[u{}; {count}]", 8 * layout.align()),
            },
        }
    }
}

/// A whole number as a program prints one. `07` is text, since it would be another key than `7`.
fn number(name: &[u8]) -> Option<i128> {
    let text = str::from_utf8(name).ok()?;
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
        None => text.parse().ok().filter(|number: &i128| number.to_string() == text),
    }
}
