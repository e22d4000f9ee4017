//! A display in memory.

use embedded_graphics::framebuffer::Framebuffer;
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::pixelcolor::raw::{LittleEndian, RawU8};
use embedded_graphics::prelude::*;

pub const WIDTH: usize = 600;
pub const HEIGHT: usize = 130;

pub type Screen = Framebuffer<Gray8, RawU8, LittleEndian, WIDTH, HEIGHT, { WIDTH * HEIGHT }>;

pub fn white_screen() -> Screen {
    let mut screen = Screen::new();
    let Ok(()) = screen.clear(Gray8::WHITE);
    screen
}

/// Black on white.
pub fn ink(coverage: u8) -> Option<Gray8> {
    (coverage > 0).then(|| Gray8::new(255 - coverage))
}
