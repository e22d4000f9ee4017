//! The limits on JSON, enforced as it streams past.

use std::cell::Cell;
use std::io::{self, Read};

use crate::import::limits::{self, MAX_DEPTH, MAX_PIECE_BYTES};

/// The bytes that the parser may still read before it finishes a piece.
#[derive(Default)]
pub struct Allowance(Cell<usize>);

impl Allowance {
    pub fn renew(&self) {
        self.0.set(MAX_PIECE_BYTES);
    }

    /// For what is passed over without being kept.
    pub fn lift(&self) {
        self.0.set(usize::MAX);
    }
}

/// Refuses JSON past the limits, and turns the record separators of RFC 8142 into white space.
pub struct Guard<'a, R> {
    source: R,
    allowance: &'a Allowance,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl<'a, R> Guard<'a, R> {
    pub fn new(source: R, allowance: &'a Allowance) -> Self {
        Self { source, allowance, depth: 0, in_string: false, escaped: false }
    }
}

impl<R: Read> Read for Guard<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.depth > MAX_DEPTH {
            return Err(io::Error::other(limits::too_deep()));
        }
        let len = self.source.read(out)?;
        let left = self.allowance.0.get().checked_sub(len);
        let too_long = || io::Error::other(limits::too_long("a feature or object"));
        self.allowance.0.set(left.ok_or_else(too_long)?);
        for (index, byte) in out[..len].iter_mut().enumerate() {
            match *byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.escaped = self.in_string,
                _ if self.in_string => {}
                b'[' | b'{' => self.depth += 1,
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                b'\x1e' => *byte = b' ',
                _ => {}
            }
            if self.depth > MAX_DEPTH {
                // The next read fails, by when the parser knows the line.
                return Ok(index + 1);
            }
        }
        Ok(len)
    }
}
