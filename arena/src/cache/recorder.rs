//! Writing a cache's calls down, for `cellcity size` to play again.

use core::fmt::Write;
use core::hash::Hasher;

use heapless::{String, Vec};

use super::{AdmitError, Call, Key, Observer};

/// Marks a line, and gives the format's version.
const MARK: &str = "@cc1";
/// A key of more numbers than this is written as a digest.
const MAX_KEY_NUMBERS: usize = 4;
/// The mark, a count, a call with two lengths of 20 digits, the key, the checksum and their separators.
const MAX_LINE_BYTES: usize = 4 + 3 + 2 + 2 * 21 + MAX_KEY_NUMBERS * 17 + 5 + 1;

/// An [`Observer`] that writes one short line for each call. Capture them, and give the file to
/// `cellcity size`, which finds the cache to declare.
///
/// Each line marks, counts and checks itself, so it may be mixed with timestamps and other messages, and a
/// lost or damaged one is noticed. Any key will do. Values are never written. Record one cache at a time.
///
/// ```
/// use cellcity_arena::cache::Recorder;
/// use cellcity_arena::{FixedCache, Lru};
///
/// let uart = String::new(); // Any `core::fmt::Write`.
/// let mut glyphs = FixedCache::<char, 1024, 16, Lru, _>::with_observer(Recorder::new(uart));
/// glyphs.get_or_insert_with('A', 120, |_| Ok::<(), ()>(())).unwrap();
/// assert_eq!(glyphs.observer().output(), "@cc1,00,S,4,4,,6f77\n@cc1,01,g,120,41,9e15\n");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Recorder<W> {
    output: W,
    /// Counts lines, and wraps.
    count: u8,
    has_started: bool,
    /// The last time that was written.
    time: u64,
}

impl<W> Recorder<W> {
    /// A recorder that gives each line to `output` in one call. A line that it refuses is lost.
    pub const fn new(output: W) -> Self {
        Self { output, count: 0, has_started: false, time: 0 }
    }

    /// Where the lines go.
    pub fn output(&self) -> &W {
        &self.output
    }
}

impl<K: Key + ?Sized, W: Write> Observer<K> for Recorder<W> {
    fn on_call(&mut self, key: Option<&K>, call: Call) {
        if !core::mem::replace(&mut self.has_started, true) {
            let layout = [size_of::<K::Stored>() as u64, align_of::<K::Stored>() as u64];
            self.write_line('S', &layout, None);
        }
        if let Call::Time(now) = call
            && core::mem::replace(&mut self.time, now) == now
        {
            return;
        }
        let key = key.map(KeyText::of);
        let mut write = |letter, numbers: &[u64]| self.write_line(letter, numbers, key.as_ref());
        match call {
            Call::Hit(len) => write('h', &[len as u64]),
            Call::Miss => write('m', &[]),
            Call::GetOrInsert(len) => write('g', &[len as u64]),
            Call::GetOrInsertFailed(len) => write('G', &[len as u64]),
            Call::GetOrFill(max_len, len) => write('f', &[max_len as u64, len as u64]),
            Call::GetOrFillFailed(max_len) => write('F', &[max_len as u64]),
            Call::Insert(len) => write('i', &[len as u64]),
            Call::InsertDirty(len) => write('I', &[len as u64]),
            Call::Reserve(max_len) => write('r', &[max_len as u64]),
            Call::Commit(len) => write('c', &[len as u64]),
            Call::Abort => write('a', &[]),
            Call::Resize(len) => write('z', &[len as u64]),
            Call::Remove => write('x', &[]),
            Call::Invalidate => write('X', &[]),
            Call::Keep => write('k', &[]),
            Call::Retain(shown) => write('R', &[shown as u64]),
            Call::Clear => write('C', &[]),
            Call::Pop => write('o', &[]),
            Call::Pin => write('p', &[]),
            Call::Unpin => write('P', &[]),
            Call::Lock => write('l', &[]),
            Call::Unlock => write('L', &[]),
            Call::Hold => write('s', &[]),
            Call::EndScope => write('E', &[]),
            Call::MarkDirty => write('d', &[]),
            Call::MarkClean => write('D', &[]),
            Call::SetDeadline(time) => write('t', &[time]),
            Call::MoveDeadline(time) => write('u', &[time]),
            Call::Time(now) => write('T', &[now]),
            Call::Refused(AdmitError::Dirty(_)) => write('N', &[]),
            Call::Refused(_) => write('n', &[]),
        }
    }
}

impl<W: Write> Recorder<W> {
    /// It spells numbers itself, since `core::fmt` would add more flash than all the rest.
    fn write_line(&mut self, letter: char, numbers: &[u64], key: Option<&KeyText>) {
        let mut line = Line::default();
        line.text(MARK);
        line.number(",", self.count.into(), 16, 2);
        line.push(',');
        line.push(letter);
        numbers.iter().for_each(|&number| line.number(",", number, 10, 1));
        line.push(',');
        if let Some(KeyText { kind, numbers }) = key {
            line.text(kind);
            for (index, &number) in numbers.iter().enumerate() {
                line.number(if index == 0 { "" } else { "." }, number, 16, 1);
            }
        }
        let sum = fnv(FNV_START, line.0.as_bytes());
        line.number(",", ((sum >> 16 ^ sum) & 0xFFFF).into(), 16, 4);
        line.push('\n');
        self.count = self.count.wrapping_add(1);
        let _the_count_shows_the_loss = self.output.write_str(&line.0);
    }
}

#[derive(Default)]
struct Line(String<MAX_LINE_BYTES>);

impl Line {
    fn text(&mut self, text: &str) {
        text.chars().for_each(|letter| self.push(letter));
    }

    fn push(&mut self, letter: char) {
        let has_room = self.0.push(letter).is_ok();
        debug_assert!(has_room, "broken invariant: a line fits its buffer");
    }

    fn number(&mut self, separator: &str, mut number: u64, radix: u8, min_digits: usize) {
        let mut digits = Vec::<u8, 20>::new();
        while let Some(digit) = number.checked_rem(radix.into())
            && (number != 0 || digits.len() < min_digits)
            && digits.push(digit as u8).is_ok()
        {
            number = number.checked_div(radix.into()).unwrap_or(0);
        }
        self.text(separator);
        digits
            .iter()
            .rev()
            .for_each(|&digit| self.push(b"0123456789abcdef"[usize::from(digit % 16)].into()));
    }
}

/// A key as the numbers that its `Hash` writes. Any other key is two hashes: the cache's own, and one that
/// tells apart keys that share it. A string adds its length.
struct KeyText {
    /// Empty for numbers, `#` for hashes.
    kind: &'static str,
    numbers: Vec<u64, MAX_KEY_NUMBERS>,
}

impl KeyText {
    fn of<K: Key + ?Sized>(key: &K) -> Self {
        let mut speller = Speller { numbers: Vec::new(), is_plain: true, sum: FNV_START };
        key.hash(&mut speller);
        if speller.is_plain {
            return Self { kind: "", numbers: speller.numbers };
        }
        let hashes = [key.digest().into(), speller.sum.into()].into_iter();
        let mut numbers = Vec::new();
        for number in hashes.chain(key.inline().map(|bytes| bytes.len() as u64)) {
            let _there_is_room = numbers.push(number);
        }
        Self { kind: "#", numbers }
    }
}

struct Speller {
    numbers: Vec<u64, MAX_KEY_NUMBERS>,
    is_plain: bool,
    sum: u32,
}

impl Hasher for Speller {
    fn finish(&self) -> u64 {
        self.sum.into()
    }

    fn write(&mut self, bytes: &[u8]) {
        (self.is_plain, self.sum) = (false, fnv(self.sum, bytes));
    }

    fn write_u64(&mut self, number: u64) {
        self.is_plain &= self.numbers.push(number).is_ok();
        self.sum = fnv(self.sum, &number.to_le_bytes());
    }

    fn write_u8(&mut self, number: u8) {
        self.write_u64(number.into());
    }

    fn write_u16(&mut self, number: u16) {
        self.write_u64(number.into());
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_u64(number as i64 as u64);
    }
}

const FNV_START: u32 = 0x811C_9DC5;

/// 32-bit FNV-1a.
fn fnv(sum: u32, bytes: &[u8]) -> u32 {
    bytes.iter().fold(sum, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// An output for a [`Recorder`] that prints each line with `defmt::println!`.
#[cfg(feature = "defmt")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Defmt;

#[cfg(feature = "defmt")]
impl Write for Defmt {
    fn write_str(&mut self, line: &str) -> core::fmt::Result {
        defmt::println!("{=str}", line.trim_ascii_end());
        Ok(())
    }
}
