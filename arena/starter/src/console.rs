//! Where the recorder's lines go. On hardware, this would be a UART.

#![allow(dead_code, reason = "it is used only while a recorder is attached")]

pub struct Console;

impl core::fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        semihosting::print!("{text}");
        Ok(())
    }
}
