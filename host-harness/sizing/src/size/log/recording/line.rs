//! One line of a recorder.

use std::hash::{Hash, Hasher};

use cellcity_arena::cache::Key;

/// What every version's lines begin with.
const MARK: &[u8] = b"@cc";
const VERSION: &str = "1";

pub struct Line<'a> {
    /// Counts lines, and wraps.
    pub count: u8,
    pub letter: char,
    pub numbers: Vec<u64>,
    pub key: &'a str,
}

/// Whether `text` has a whole line in it.
pub fn is_within(text: &[u8]) -> bool {
    marked(text).any(|fields| fields.is_some())
}

/// Each marked part of `text`, or `None` for one that is damaged.
///
/// # Errors
/// For a whole line of another version.
pub fn parse(text: &[u8]) -> impl Iterator<Item = Result<Option<Line<'_>>, String>> {
    marked(text).map(|fields| match fields.and_then(|fields| fields.split_once(',')) {
        Some((VERSION, rest)) => Ok(Line::of(rest)),
        Some((version, _)) => {
            Err(format!("is a recording of version {version}, and this release reads {VERSION}"))
        }
        None => Ok(None),
    })
}

/// What lies between each mark and the checksum that vouches for it.
fn marked(text: &[u8]) -> impl Iterator<Item = Option<&str>> {
    let starts = (0..text.len()).filter(|&at| text[at..].starts_with(MARK));
    starts.map(|start| {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b",.#".contains(byte);
        let len = MARK.len() + text[start + MARK.len()..].iter().take_while(is_part).count();
        let line = str::from_utf8(&text[start..start + len]).ok()?;
        // Another message may follow with no space between.
        let is_summed =
            |&comma: &usize| line.get(comma + 1..comma + 5) == Some(&checksum(&line[..comma]));
        let comma = line.rmatch_indices(',').map(|(comma, _)| comma).take(8).find(is_summed)?;
        Some(&line[MARK.len()..comma])
    })
}

/// The two halves of 32-bit FNV-1a, combined by exclusive or.
fn checksum(text: &str) -> String {
    let sum = text
        .bytes()
        .fold(0x811C_9DC5u32, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{:04x}", (sum >> 16 ^ sum) & 0xFFFF)
}

impl<'a> Line<'a> {
    fn of(fields: &'a str) -> Option<Self> {
        let (fields, key) = fields.rsplit_once(',')?;
        let mut fields = fields.split(',');
        let count = u8::from_str_radix(fields.next()?, 16).ok()?;
        let letter = fields.next()?.parse().ok()?;
        let numbers = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
        Some(Self { count, letter, numbers, key })
    }

    /// A length past 4 GiB fits no cache, and neither does the largest that is given here.
    pub fn lengths(&self) -> Vec<u32> {
        self.numbers.iter().map(|&number| number.try_into().unwrap_or(u32::MAX)).collect()
    }
}

/// A key as a line spells it.
pub enum Spelled {
    Numbers(Vec<u64>),
    Hashed { hash: u32, text_len: Option<u32> },
}

impl Spelled {
    pub fn parse(name: &[u8]) -> Self {
        let name = str::from_utf8(name).unwrap_or_default();
        let parts = name.trim_start_matches('#').split('.');
        let numbers: Vec<u64> =
            parts.filter_map(|part| u64::from_str_radix(part, 16).ok()).collect();
        match numbers[..] {
            [hash, _, ref len @ ..] if name.starts_with('#') => {
                Self::Hashed { hash: hash as u32, text_len: len.first().map(|&len| len as u32) }
            }
            _ => Self::Numbers(numbers),
        }
    }

    /// What the firmware's cache makes of it.
    pub fn hash(&self) -> u32 {
        match self {
            Self::Numbers(numbers) => Fields(numbers).digest(),
            Self::Hashed { hash, .. } => *hash,
        }
    }

    pub fn numbers(self) -> Vec<u64> {
        if let Self::Numbers(numbers) = self { numbers } else { Vec::new() }
    }
}

/// Hashes as a struct of these numbers does.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Fields<'a>(&'a [u64]);

impl Hash for Fields<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&number| hasher.write_u64(number));
    }
}
