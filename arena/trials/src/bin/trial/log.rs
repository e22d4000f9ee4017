//! The requests on standard input, as lines of `key,size` in decimal. A full stop ends them, since a UART
//! has no end.

use core::ops::Range;

use crate::board;

pub struct Log {
    buffer: [u8; if cfg!(board = "avr") { 1 } else { 256 }],
    unread: Range<usize>,
    has_ended: bool,
}

impl Log {
    pub const NEW: Self = Self { buffer: [0; _], unread: 0..0, has_ended: false };

    fn byte(&mut self) -> Option<u8> {
        if self.unread.is_empty() && !self.has_ended {
            self.unread = 0..board::read(&mut self.buffer);
        }
        let byte = self.unread.next().map(|index| self.buffer[index]);
        self.has_ended |= matches!(byte, None | Some(b'.'));
        byte.filter(|_| !self.has_ended)
    }

    fn number(&mut self) -> Option<u32> {
        let mut number = None;
        loop {
            match self.byte()? {
                digit @ b'0'..=b'9' => {
                    number = Some(number.unwrap_or(0) * 10 + u32::from(digit - b'0'));
                }
                _ if number.is_some() => return number,
                _ => {}
            }
        }
    }
}

impl Iterator for Log {
    type Item = (u32, usize);

    #[inline(never)]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.number()?, self.number()?.try_into().ok()?))
    }
}
