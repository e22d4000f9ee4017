//! Lines that firmware printed as `{key},{size}`, made into CSV.
//!
//! Firmware does not quote, so a key may be a comma or a quote, or hold either. A serial port adds NULs.

use std::io::{self, BufRead, Cursor, Read};

use crate::input::MAX_ROW_BYTES;

pub struct Printed<R> {
    source: R,
    line: Cursor<Vec<u8>>,
    /// Only after the header `key,size` can a line be parted at its last comma.
    has_plain_header: bool,
    follows_blank_line: bool,
}

impl<R: BufRead> Printed<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: Cursor::default(), has_plain_header: false, follows_blank_line: false }
    }

    fn next_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.source.by_ref().take(MAX_ROW_BYTES as u64).read_until(b'\n', &mut line)?;
        if line.contains(&0) {
            line.retain(|&byte| byte != 0);
            line.extend(line.is_empty().then_some(b'\n'));
        }
        let text = line.trim_ascii_end();
        let follows_blank_line = std::mem::replace(&mut self.follows_blank_line, text.is_empty());
        self.has_plain_header |= text == b"key,size";
        let Some(comma) =
            text.iter().rposition(|&byte| byte == b',').filter(|_| self.has_plain_header)
        else {
            return Ok(line);
        };
        let (key, size) = (&text[..comma], &text[comma + 1..]);
        let is_size = !size.is_empty() && size.iter().all(u8::is_ascii_digit);
        let is_quoted = key.len() >= 2 && key.starts_with(b"\"") && key.ends_with(b"\"");
        // `1,2,000` may have a thousands separator, which the sheet refuses.
        let is_numbers = key.iter().any(u8::is_ascii_digit)
            && key.iter().all(|byte| b"0123456789, ".contains(byte));
        let is_raw = !is_quoted && !is_numbers && (key.starts_with(b"\"") || key.contains(&b','));
        Ok(match key {
            [] if is_size && follows_blank_line => [b"\\n", &line[..]].concat(),
            _ if is_raw && is_size => [&quote(key), &line[comma..]].concat(),
            _ if is_raw && !key.contains(&b'"') && !size.is_empty() => {
                [&quote(text), &line[text.len()..]].concat()
            }
            _ => line,
        })
    }
}

fn quote(cell: &[u8]) -> Vec<u8> {
    let escaped = cell.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\"\""[..]);
    [b"\"", &escaped[..], b"\""].concat()
}

impl<R: BufRead> Read for Printed<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            self.line = Cursor::new(self.next_line()?);
        }
        self.line.read(out)
    }
}
