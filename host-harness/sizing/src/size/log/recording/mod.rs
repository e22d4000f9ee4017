//! A recorder's lines, made into steps that a cache of another size can play.
//!
//! Firmware acts on what its own cache answers. So a look-up that missed makes the next store of its key
//! conditional, and one that hit carries the way in which its value was last loaded.

mod line;

use std::alloc::Layout;
use std::collections::HashMap;
use std::io::BufRead;
use std::path::Path;

use self::line::Line;
pub use self::line::{Spelled, is_within};
use super::builder::Builder;
use super::keys::{KeyInfo, KeyType};
use super::lines::for_each_line;
use super::requests::{Log, Op, Step};
use super::sweep::Sweep;
use crate::input::Error;
use crate::input::words::plural;

/// Above one line in this many, losses change the answer too much.
const MOST_LOST: u64 = 5;

pub fn read(path: &Path, label: &str, source: impl BufRead, log: Builder) -> Result<Log, Error> {
    let mut reader = Reader::new(log);
    for_each_line(path, source, |number, text| {
        let mut lines = line::parse(text).peekable();
        if lines.peek().is_none() {
            reader.log.skip(number, text);
        }
        for line in lines {
            match line? {
                Some(line) => reader.take(&line)?,
                None => reader.log.skip(number, text),
            }
        }
        Ok(reader.log.wants_more())
    })?;
    reader.finish(label).map_err(|cause| Error::new(path, cause))
}

struct Reader {
    log: Builder,
    keys: HashMap<u32, KeyState>,
    key_layout: Option<Layout>,
    next_count: Option<u8>,
    lines: u64,
    lost_lines: u64,
    /// The verdicts of a `retain` may be among these: the last removals and keeps in a row.
    verdicts: Vec<(u32, Option<Op>)>,
    /// A refusal named a dirty entry, which the next line will have flushed.
    awaits_flush: bool,
    /// The steps whose final length no line gave.
    guesses: Vec<usize>,
    /// What the firmware's clock last showed.
    now: u64,
}

#[derive(Default)]
struct KeyState {
    has_missed: bool,
    /// The room that its last value was reserved, unless that was inserted.
    reserved: Option<u32>,
    /// Its reservations that have not ended, by their steps.
    open: Vec<usize>,
    len: Option<u32>,
    holds: [u32; 2],
}

impl Reader {
    fn new(log: Builder) -> Self {
        Self {
            log,
            keys: HashMap::new(),
            key_layout: None,
            next_count: None,
            lines: 0,
            lost_lines: 0,
            verdicts: Vec::new(),
            awaits_flush: false,
            guesses: Vec::new(),
            now: 0,
        }
    }

    fn take(&mut self, line: &Line<'_>) -> Result<(), String> {
        let expected =
            self.next_count.replace(line.count.wrapping_add(1)).filter(|_| line.letter != 'S');
        self.lost_lines += expected.map_or(0, |expected| line.count.wrapping_sub(expected).into());
        self.lines += 1;
        let awaited_flush = std::mem::take(&mut self.awaits_flush);
        let keyless = |op| Step::new(op, 0, 0);
        let step = match (line.letter, &line.numbers[..]) {
            ('S', &[size, align]) => return self.start(size, align),
            ('T', &[now]) => {
                (self.now, self.awaits_flush) = (now, awaited_flush);
                Step::timed(Op::Time, 0, now)
            }
            (letter @ ('t' | 'u'), &[deadline]) => {
                let op = if letter == 't' { Op::SetDeadline } else { Op::MoveDeadline };
                self.log.log.has_deadlines = true;
                let key = self.log.key(line.key.as_bytes())?;
                Step::timed(op, key, lifetime(self.now, deadline))
            }
            ('R', &[shown]) => self.sweep(shown as usize),
            ('C', []) => keyless(Op::Clear),
            ('o', []) => keyless(Op::Pop),
            ('E', []) => keyless(Op::EndScope),
            ('n', []) => return self.refused(),
            // Another cache is refused at other times, and then flushes and tries again by itself.
            ('N', []) => return self.undo_refused_step(),
            ('D', []) if awaited_flush => return Ok(()),
            ('k', []) => {
                self.verdicts.push((self.log.key(line.key.as_bytes())?, None));
                return Ok(());
            }
            _ => self.keyed(line)?,
        };
        match step.op {
            Op::Remove | Op::Invalidate => self.verdicts.push((step.key, Some(step.op))),
            _ => self.verdicts.clear(),
        }
        self.log.push(step)
    }

    fn keyed(&mut self, line: &Line<'_>) -> Result<Step, String> {
        let key = self.log.key(line.key.as_bytes())?;
        let (state, index) = (self.keys.entry(key).or_default(), self.log.log.steps.len());
        let plain = |op, len| Step::new(op, key, len);
        let mut step = match (line.letter, &line.lengths()[..]) {
            ('h', &[len]) => match state.reserved {
                Some(max_len) => Step { max_len: max_len.max(len), ..plain(Op::GetElseLoad, len) },
                None => plain(Op::GetElseInsert, len),
            },
            ('m', []) => plain(Op::Get, 0),
            ('g', &[len]) => plain(Op::GetOrInsert, len),
            ('G', &[len]) => plain(Op::GetOrInsertFails, len),
            ('f', &[max_len, len]) => {
                Step { max_len: max_len.max(len), ..plain(Op::GetOrFill, len) }
            }
            ('F', &[max_len]) => plain(Op::GetOrFillFails, max_len),
            ('i', &[len]) => plain(Op::Insert, len),
            ('I', &[len]) => plain(Op::InsertDirty, len),
            ('r', &[max_len]) => plain(Op::Reserve, max_len),
            ('c', &[len]) => plain(Op::Commit, len),
            ('z', &[len]) => plain(Op::Resize, len),
            (letter, []) if let Some(op) = simple_op(letter) => plain(op, 0),
            (letter, _) => {
                return Err(format!("the recorder's call {letter:?} is not known to this release"));
            }
        };
        let is_store =
            matches!(step.op, Op::Insert | Op::Reserve | Op::GetOrInsert | Op::GetOrFill);
        step.is_after_miss =
            std::mem::replace(&mut state.has_missed, step.op == Op::Get) && is_store;
        match step.op {
            Op::Insert => state.reserved = None,
            Op::GetOrFill => state.reserved = Some(step.max_len),
            Op::Reserve => {
                state.reserved = Some(step.max_len);
                state.open.push(index);
            }
            Op::Commit | Op::Abort if !state.open.is_empty() => drop(state.open.remove(0)),
            Op::Pin | Op::Lock => state.holds[usize::from(step.op == Op::Lock)] += 1,
            Op::Unpin | Op::Unlock => {
                let holds = &mut state.holds[usize::from(step.op == Op::Unlock)];
                *holds = holds.saturating_sub(1);
            }
            _ => {}
        }
        if matches!(
            step.op,
            Op::GetElseLoad
                | Op::GetElseInsert
                | Op::GetOrInsert
                | Op::GetOrFill
                | Op::Insert
                | Op::Commit
        ) {
            let has_changed = state.len.replace(step.len).is_some_and(|len| len != step.len);
            self.log.log.size_changes += u64::from(has_changed && step.op == Op::GetOrInsert);
        }
        self.log.log.deepest_hold =
            self.log.log.deepest_hold.max(state.holds[0]).max(state.holds[1]);
        Ok(step)
    }

    fn start(&mut self, size: u64, align: u64) -> Result<(), String> {
        let layout = Layout::from_size_align(size as usize, align as usize).ok();
        let layout =
            layout.filter(|layout| layout.align() <= 16 && (1..=u16::MAX.into()).contains(&size));
        if layout.is_none() || self.key_layout.is_some_and(|earlier| Some(earlier) != layout) {
            return Err("the keys change their size here; record one cache at a time".into());
        }
        (self.key_layout, self.now) = (layout, 0);
        self.keys
            .values_mut()
            .for_each(|state| *state = KeyState { len: state.len, ..KeyState::default() });
        self.log.restart()
    }

    /// A larger cache might have granted the last step, and the value would then have had some length.
    fn refused(&mut self) -> Result<(), String> {
        let Some(mut step) = self.log.pop() else { return Ok(()) };
        if matches!(step.op, Op::Reserve | Op::GetOrFillFails) {
            self.forget_reservation(step);
            step.op = if step.op == Op::Reserve { Op::Load } else { Op::GetOrFill };
            self.guesses.push(self.log.log.steps.len());
        }
        self.log.push(step)
    }

    fn undo_refused_step(&mut self) -> Result<(), String> {
        if let Some(step) = self.log.pop() {
            self.forget_reservation(step);
            self.keys.entry(step.key).or_default().has_missed = step.is_after_miss;
        }
        self.awaits_flush = true;
        Ok(())
    }

    fn forget_reservation(&mut self, step: Step) {
        if step.op == Op::Reserve {
            self.keys.entry(step.key).or_default().open.pop();
        }
    }

    fn sweep(&mut self, shown: usize) -> Step {
        let mut sweep = Sweep::default();
        for (key, removal) in self.verdicts.split_off(self.verdicts.len().saturating_sub(shown)) {
            sweep.verdicts.insert(key, removal.is_some());
            sweep.overrides_pins |= removal == Some(Op::Invalidate);
            if removal.is_some() {
                self.log.pop();
            }
        }
        self.log.log.sweeps.push(sweep);
        Step::new(Op::Sweep, self.log.log.sweeps.len() as u32 - 1, 0)
    }

    fn finish(mut self, label: &str) -> Result<Log, String> {
        let lost = plural(self.lost_lines, "line");
        if self.lost_lines * MOST_LOST > self.lines.max(100) {
            return Err(format!(
                "the recorder's count skips {lost} beside the {} that came: either the link is too slow for \
                 them, or the file mixes two caches",
                self.lines
            ));
        }
        for index in self.guesses {
            if let Some(step) = self.log.log.steps.get_mut(index) {
                step.len = self
                    .keys
                    .get(&step.key)
                    .and_then(|key| key.len)
                    .unwrap_or(step.len)
                    .min(step.max_len);
            }
        }
        let mut log = self.log.finish(label, |keys| type_keys(keys, self.key_layout));
        extend_to_sliding_expiry(&mut log);
        let Log { sweeps, keys, .. } = &mut log;
        sweeps.iter_mut().for_each(|sweep| {
            sweep.learn(|key| Spelled::parse(&keys[key as usize].name).numbers())
        });
        if self.lost_lines > 0 {
            log.notes.push(format!(
                "The recorder's count shows that {lost} went missing, so the answer is not exact."
            ));
        }
        if self.key_layout.is_none() {
            log.notes.push("The recording lacks its first line, so the size of a key is a guess from its numbers.".into());
        }
        Ok(Log { is_recorded: true, ..log })
    }
}

/// `u64::MAX` means never, as a deadline and as a lifetime.
fn lifetime(now: u64, deadline: u64) -> u64 {
    if deadline == u64::MAX { deadline } else { deadline.saturating_sub(now) }
}

/// Firmware that moves a deadline on most of its hits would also have done so where only another cache hits.
fn extend_to_sliding_expiry(log: &mut Log) {
    let count = |op| log.steps.iter().filter(|step| step.op == op).count() as u64;
    if 2 * count(Op::MoveDeadline) > log.requests.saturating_sub(count(Op::SetDeadline)) {
        let firsts = log.steps.iter_mut().filter(|step| step.op == Op::SetDeadline);
        firsts.for_each(|step| step.op = Op::MoveDeadline);
    }
}

fn simple_op(letter: char) -> Option<Op> {
    Some(match letter {
        'a' => Op::Abort,
        'x' => Op::Remove,
        'X' => Op::Invalidate,
        'p' => Op::Pin,
        'P' => Op::Unpin,
        'l' => Op::Lock,
        'L' => Op::Unlock,
        's' => Op::Hold,
        'd' => Op::MarkDirty,
        'D' => Op::MarkClean,
        _ => return None,
    })
}

fn type_keys(keys: &mut [KeyInfo], stated: Option<Layout>) -> KeyType {
    let (mut is_text, mut words) = (false, 1);
    for key in keys {
        let spelled = Spelled::parse(&key.name);
        key.hash = spelled.hash();
        match spelled {
            Spelled::Hashed { text_len: Some(len), .. } => (is_text, key.text_len) = (true, len),
            Spelled::Hashed { .. } => words = words.max(4),
            Spelled::Numbers(numbers) => {
                words = words
                    .max(numbers.iter().map(|&number| 1 + usize::from(number >> 32 != 0)).sum());
            }
        }
    }
    match is_text {
        true => KeyType::Text { is_utf8: true },
        false => KeyType::Own(stated.unwrap_or(Layout::array::<u32>(words).expect("they are few"))),
    }
}
