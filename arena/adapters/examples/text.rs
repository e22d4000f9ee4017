//! Draws text in DejaVu Sans through a cache of 8 KiB. With a file name, it saves the picture as a PNG.

#[path = "common/outline.rs"]
mod outline;
#[path = "common/screen.rs"]
mod screen;

use std::cell::RefCell;
use std::error::Error;

use cellcity_adapters::graphics::{CachedText, GlyphCache};
use embedded_graphics::prelude::*;
use embedded_graphics::text::Text;

use crate::outline::OutlineFont;
use crate::screen::{HEIGHT, WIDTH, ink, white_screen};

fn main() -> Result<(), Box<dyn Error>> {
    let glyphs = RefCell::new(GlyphCache::<8192, 96>::new());
    let (title, body) = (OutlineFont::dejavu_sans(30), OutlineFont::dejavu_sans(17));
    let (title, body) =
        (CachedText::new(&title, &glyphs, ink)?, CachedText::new(&body, &glyphs, ink)?);

    let mut screen = white_screen();
    Text::new("Rasterise once, draw often", Point::new(16, 38), &title).draw(&mut screen)?;
    let lines = "Two sizes of an outline font share one small cache.\n\
                 A hit reads the pixels and the metrics, and parses nothing.\n\
                 Ελληνικά, кириллица, façade, naïve, 3 × 4 = 12.";
    Text::new(lines, Point::new(16, 70), &body).draw(&mut screen)?;
    if let Some(error) = title.take_error().or(body.take_error()) {
        return Err(error.into());
    }

    let stats = glyphs.borrow().stats();
    println!(
        "{} glyphs were drawn, and {} were rasterised",
        stats.hits + stats.misses,
        stats.misses
    );
    if let Some(path) = std::env::args_os().nth(1) {
        let encoder = png::Encoder::new(std::fs::File::create(path)?, WIDTH as u32, HEIGHT as u32);
        encoder.write_header()?.write_image_data(screen.data())?;
    }
    Ok(())
}
