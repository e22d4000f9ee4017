//! What the CSV parser does not keep track of: lines, the length of a row, and open quotes.

use std::io::{self, BufRead, Read};

/// The longest row of a sheet: 16 MiB, or about 400,000 vertices of WKT.
pub const MAX_ROW_BYTES: usize = 16 << 20;

/// Hands the parser no more than a line at a time, so that the line count is that of its last row
/// and a row that never ends is stopped at the limit.
pub struct Lines<'a> {
    source: Box<dyn BufRead + 'a>,
    pub line: u64,
    pub row_bytes: usize,
    /// Known once the header is found. A title above it may use quotes as it likes.
    pub delimiter: Option<u8>,
    last: u8,
    quote: Quote,
}

/// The line on which the current cell's quote opened.
#[derive(Clone, Copy, PartialEq)]
enum Quote {
    None,
    Open(u64),
    /// Closed, unless a second quote follows at once.
    Closing(u64),
}

impl<'a> Lines<'a> {
    pub fn new(source: impl BufRead + 'a) -> Self {
        let source = Box::new(source);
        Self { source, line: 0, row_bytes: 0, delimiter: None, last: b'\n', quote: Quote::None }
    }

    pub fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut line, mut piece) = (Vec::new(), [0; 1024]);
        self.row_bytes = 0;
        while !matches!(line.last(), Some(b'\r' | b'\n')) {
            match self.read(&mut piece)? {
                0 => break,
                len => line.extend(&piece[..len]),
            }
        }
        Ok((!line.is_empty()).then_some(line))
    }

    /// The line to blame for an error in reading.
    pub fn faulty_line(&self) -> u64 {
        match self.quote {
            Quote::Open(line) | Quote::Closing(line) => line,
            Quote::None => self.line,
        }
    }

    /// The parser lets any later quote close an open one, and so takes the rows between for a cell.
    fn follow_quotes(&mut self, piece: &[u8], delimiter: u8) -> io::Result<()> {
        let ends_cell = |byte: u8| byte == delimiter || matches!(byte, b'\r' | b'\n');
        let mut before = self.last;
        for &byte in piece {
            self.quote = match (self.quote, byte) {
                (Quote::None, b'"') if ends_cell(before) => Quote::Open(self.line),
                (Quote::Open(line), b'"') => Quote::Closing(line),
                (Quote::Closing(line), b'"') if before == b'"' => Quote::Open(line),
                (Quote::Closing(line), b' ') if line < self.line => Quote::Closing(line),
                (Quote::Closing(line), _) if line < self.line && !ends_cell(byte) => {
                    return Err(io::Error::other(format!(
                        "a quote is never closed: the next one, on line {}, does not end a cell",
                        self.line
                    )));
                }
                (Quote::Closing(_), _) => Quote::None,
                (quote, _) => quote,
            };
            before = byte;
        }
        Ok(())
    }
}

impl Read for Lines<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let ready = self.source.fill_buf()?;
        if ready.is_empty() && matches!(self.quote, Quote::Open(_)) {
            return Err(io::Error::other("a quote is never closed"));
        }
        let ready = &ready[..ready.len().min(out.len())];
        let end = ready.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let len = end.map_or(ready.len(), |end| end + 1);
        let piece = &mut out[..len];
        piece.copy_from_slice(&ready[..len]);
        self.source.consume(len);

        let (Some(&first), Some(&last)) = (piece.first(), piece.last()) else { return Ok(0) };
        self.line += u64::from(self.last == b'\n' || (self.last == b'\r' && first != b'\n'));
        if let Some(delimiter) = self.delimiter
            && (self.quote != Quote::None || piece.contains(&b'"'))
        {
            self.follow_quotes(piece, delimiter)?;
        }
        self.last = last;
        self.row_bytes += len;
        if self.row_bytes > MAX_ROW_BYTES {
            return Err(io::Error::other(format!(
                "the row is longer than the limit of {} MiB; is a quote left open?",
                MAX_ROW_BYTES >> 20
            )));
        }
        Ok(len)
    }
}
