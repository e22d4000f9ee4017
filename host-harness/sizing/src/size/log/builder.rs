//! Making a log, a step at a time.

use std::collections::HashMap;

use super::keys::{KeyInfo, KeyType};
use super::requests::{Log, Op, Step};
use crate::input::words::{count, plural};
use crate::input::{Setting, quoted};

/// The most steps in a log.
pub const MAX_REQUESTS: usize = 20_000_000;
/// The most text in a log's distinct keys.
pub const MAX_KEY_TEXT_BYTES: usize = 512 << 20;

/// Numbers the keys, and enforces the limits.
pub struct Builder {
    pub log: Log,
    numbers: HashMap<Box<[u8]>, u32>,
    /// Each key's last size, or 0.
    last_lens: Vec<u32>,
    key_text_bytes: usize,
    first: Option<usize>,
    unknown_sizes: u64,
    skipped_lines: u64,
    first_skipped: Option<(u64, String)>,
}

impl Builder {
    pub fn new(first: Option<usize>) -> Self {
        Self {
            log: Log::default(),
            numbers: HashMap::new(),
            last_lens: Vec::new(),
            key_text_bytes: 0,
            first,
            unknown_sizes: 0,
            skipped_lines: 0,
            first_skipped: None,
        }
    }

    pub fn wants_more(&self) -> bool {
        self.first.is_none_or(|first| self.log.requests < first as u64)
    }

    pub fn key(&mut self, name: &[u8]) -> Result<u32, String> {
        if let Some(&key) = self.numbers.get(name) {
            return Ok(key);
        }
        self.key_text_bytes += name.len();
        if self.key_text_bytes > MAX_KEY_TEXT_BYTES {
            let limit = MAX_KEY_TEXT_BYTES >> 20;
            return Err(format!("the distinct keys pass the limit of {limit} MiB of text"));
        }
        let key = self.last_lens.len() as u32;
        self.numbers.insert(name.into(), key);
        self.last_lens.push(0);
        Ok(key)
    }

    /// The size that `name` last had, if it had one.
    pub fn last_len(&self, name: &[u8]) -> Option<u32> {
        self.numbers.get(name).map(|&key| self.last_lens[key as usize])
    }

    /// Adds a request. A size of 0 is unknown: it stands for the key's last, and without one is skipped.
    pub fn request(&mut self, name: &[u8], len: u32) -> Result<(), String> {
        let Some(len) = Some(len).filter(|&len| len > 0).or_else(|| self.last_len(name)) else {
            self.unknown_sizes += 1;
            return Ok(());
        };
        let key = self.key(name)?;
        let last_len = std::mem::replace(&mut self.last_lens[key as usize], len);
        self.log.size_changes += u64::from(last_len != 0 && last_len != len);
        self.push(Step::new(Op::GetOrInsert, key, len))
    }

    pub fn restart(&mut self) -> Result<(), String> {
        match self.log.steps.last() {
            Some(step) if step.op != Op::Restart => self.push(Step::new(Op::Restart, 0, 0)),
            _ => Ok(()),
        }
    }

    pub fn push(&mut self, step: Step) -> Result<(), String> {
        if self.log.steps.len() == MAX_REQUESTS {
            return Err(too_many_requests());
        }
        self.log.requests += u64::from(step.op.is_request());
        self.log.steps.push(step);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<Step> {
        self.log.steps.pop().inspect(|step| self.log.requests -= u64::from(step.op.is_request()))
    }

    /// Notes a line that is no part of the log.
    pub fn skip(&mut self, line: u64, text: &[u8]) {
        self.skipped_lines += 1;
        self.first_skipped
            .get_or_insert_with(|| (line, quoted(String::from_utf8_lossy(text).trim())));
    }

    pub fn skipped_lines(&self) -> u64 {
        self.skipped_lines
    }

    /// `type_keys` gives each key its hash, and says what type they are.
    pub fn finish(self, label: &str, type_keys: impl FnOnce(&mut [KeyInfo]) -> KeyType) -> Log {
        let mut log = Log { label: label.into(), ..self.log };
        log.keys = vec![KeyInfo::default(); self.numbers.len()];
        for (name, key) in self.numbers {
            log.keys[key as usize].name = name;
        }
        for step in log.steps.iter().filter(|step| step.op.may_admit()) {
            let longest = &mut log.keys[step.key as usize].longest;
            *longest = step.max_len.max(*longest);
        }
        log.key_type = type_keys(&mut log.keys);

        if let Some((line, text)) = self.first_skipped {
            let lines = plural(self.skipped_lines, "line");
            log.notes.push(format!(
                "Skipped {lines} with no request. The first is line {line}: {text}."
            ));
        }
        if self.unknown_sizes > 0 {
            let requests = plural(self.unknown_sizes, "request");
            log.notes.push(format!(
                "Skipped {requests} of size 0 for a key whose size was not yet known."
            ));
        }
        if let restarts @ 1.. = log.steps.iter().filter(|step| step.op == Op::Restart).count() {
            log.notes.push(format!(
                "The log restarts {}, with an empty cache.",
                plural(restarts, "time")
            ));
        }
        log
    }
}

pub fn too_many_requests() -> String {
    let (limit, first) = (count(MAX_REQUESTS), Setting::named("first"));
    format!("the log passes the limit of {limit} requests; {first} reads only its start")
}

#[cfg(test)]
impl Log {
    pub(in crate::size) fn of(requests: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut builder = Builder::new(None);
        for (key, len) in requests {
            builder.request(key.to_string().as_bytes(), len).unwrap();
        }
        builder.finish("a test's log", KeyType::fit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_is_reached_and_not_passed() {
        let mut builder = Builder::new(None);
        builder.log.steps = vec![Step::new(Op::Clear, 0, 0); MAX_REQUESTS - 1];
        assert_eq!(builder.request(b"a", 1), Ok(()));
        assert!(builder.request(b"a", 1).unwrap_err().contains("20,000,000 requests"));

        let mut builder = Builder::new(None);
        builder.key_text_bytes = MAX_KEY_TEXT_BYTES - 1;
        assert_eq!([builder.request(b"a", 1), builder.request(b"a", 2)], [Ok(()), Ok(())]);
        assert!(builder.request(b"b", 1).unwrap_err().contains("512 MiB"));
    }
}
