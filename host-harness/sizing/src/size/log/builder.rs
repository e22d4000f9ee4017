//! Making a log, a request at a time.

use std::collections::HashMap;

use super::requests::{Log, Request};
use crate::input::words::count;

/// The most requests in a log.
pub const MAX_REQUESTS: usize = 20_000_000;
/// The most text in a log's distinct keys.
pub const MAX_KEY_TEXT_BYTES: usize = 512 << 20;

/// Numbers the keys, and enforces the limits.
pub struct Builder {
    log: Log,
    /// Each key's number and its last size.
    keys: HashMap<Box<[u8]>, (u32, u32)>,
    key_text_bytes: usize,
    first: Option<usize>,
}

impl Builder {
    pub fn new(first: Option<usize>) -> Self {
        Self { log: Log::default(), keys: HashMap::new(), key_text_bytes: 0, first }
    }

    pub fn request_count(&self) -> usize {
        self.log.requests.len()
    }

    pub fn wants_more(&self) -> bool {
        self.first.is_none_or(|first| self.log.requests.len() < first)
    }

    pub fn push(&mut self, name: &[u8], len: u32) -> Result<(), String> {
        if self.log.requests.len() == MAX_REQUESTS {
            return Err(too_many_requests());
        }
        let key = if let Some((key, last_len)) = self.keys.get_mut(name) {
            self.log.size_changes += u64::from(std::mem::replace(last_len, len) != len);
            let longest = &mut self.log.longest[*key as usize];
            *longest = len.max(*longest);
            *key
        } else {
            self.key_text_bytes += name.len();
            if self.key_text_bytes > MAX_KEY_TEXT_BYTES {
                let limit = MAX_KEY_TEXT_BYTES >> 20;
                return Err(format!("the distinct keys pass the limit of {limit} MiB of text"));
            }
            let key = self.keys.len() as u32;
            self.keys.insert(name.into(), (key, len));
            self.log.longest.push(len);
            key
        };
        self.log.requests.push(Request { key, len });
        Ok(())
    }

    pub fn finish(self, label: &str) -> Log {
        let mut names = vec![Box::default(); self.keys.len()];
        for (name, (key, _)) in self.keys {
            names[key as usize] = name;
        }
        Log { label: label.into(), names, ..self.log }
    }
}

pub fn too_many_requests() -> String {
    let limit = count(MAX_REQUESTS);
    format!("the log passes the limit of {limit} requests; --first N reads only its start")
}

#[cfg(test)]
impl Log {
    pub(in crate::size) fn of(requests: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut builder = Builder::new(None);
        for (key, len) in requests {
            builder.push(key.to_string().as_bytes(), len).unwrap();
        }
        builder.finish("a test's log")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_is_reached_and_not_passed() {
        let mut builder = Builder::new(None);
        builder.log.requests = vec![Request { key: 0, len: 0 }; MAX_REQUESTS - 1];
        assert_eq!(builder.push(b"a", 1), Ok(()));
        assert!(builder.push(b"a", 1).unwrap_err().contains("20,000,000 requests"));

        let mut builder = Builder::new(None);
        builder.key_text_bytes = MAX_KEY_TEXT_BYTES - 1;
        assert_eq!([builder.push(b"a", 1), builder.push(b"a", 2)], [Ok(()), Ok(())]);
        assert!(builder.push(b"b", 1).unwrap_err().contains("512 MiB"));
    }
}
