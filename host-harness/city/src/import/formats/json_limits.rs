//! The limits on JSON, enforced as it streams past.

use std::cell::Cell;
use std::io::{self, Read};

use crate::import::limits::{self, MAX_DEPTH, MAX_PIECE_BYTES, MAX_PIECE_VALUES};

/// What the parser may still read before it finishes a piece.
#[derive(Default)]
pub struct PieceBudget {
    bytes: Cell<usize>,
    values: Cell<usize>,
}

impl PieceBudget {
    pub fn renew(&self) {
        self.bytes.set(MAX_PIECE_BYTES);
        self.values.set(MAX_PIECE_VALUES);
    }

    /// For what is passed over without being kept.
    pub fn lift(&self) {
        self.bytes.set(usize::MAX);
        self.values.set(usize::MAX);
    }

    fn spend(&self, bytes: usize, values: usize) -> Result<(), String> {
        let too_long = || limits::too_long("a feature or object");
        self.bytes.set(self.bytes.get().checked_sub(bytes).ok_or_else(too_long)?);
        self.values.set(self.values.get().checked_sub(values).ok_or_else(limits::too_many_values)?);
        Ok(())
    }
}

/// Refuses JSON past the limits, and turns the record separators of RFC 8142 into white space.
pub struct LimitedJson<'a, R> {
    source: R,
    budget: &'a PieceBudget,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl<'a, R> LimitedJson<'a, R> {
    pub fn new(source: R, budget: &'a PieceBudget) -> Self {
        Self { source, budget, depth: 0, in_string: false, escaped: false }
    }
}

impl<R: Read> Read for LimitedJson<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.depth > MAX_DEPTH {
            return Err(io::Error::other(limits::too_deep()));
        }
        let len = self.source.read(out)?;
        let mut values = 0;
        for (index, byte) in out[..len].iter_mut().enumerate() {
            match *byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.escaped = self.in_string,
                _ if self.in_string => {}
                b'[' => (self.depth, values) = (self.depth + 1, values + 1),
                b'{' => {
                    (self.depth, values) = (self.depth + 1, values + limits::VALUES_IN_AN_OBJECT)
                }
                b',' => values += 1,
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                b'\x1e' => *byte = b' ',
                _ => {}
            }
            if self.depth > MAX_DEPTH {
                // The next read fails, by when the parser knows the line.
                return Ok(index + 1);
            }
        }
        self.budget.spend(len, values).map_err(io::Error::other)?;
        Ok(len)
    }
}
