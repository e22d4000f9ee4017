//! A synthetic font. Its bitmaps are only patterns, but their sizes vary as a real font's do.

use core::convert::Infallible;

/// The bytes of a glyph, at one byte a pixel.
pub fn len(letter: char, pixels: u32) -> usize {
    let tenths_wide = match letter {
        ' ' | '.' | ',' | 'i' | 'l' => 3,
        'm' | 'w' | 'A'..='Z' => 8,
        _ => 6,
    };
    (pixels * (pixels * tenths_wide / 10)) as usize
}

pub fn rasterise(letter: char, bitmap: &mut [u8]) -> Result<(), Infallible> {
    bitmap.iter_mut().step_by(2 + letter as usize % 5).for_each(|pixel| *pixel = 0xFF);
    Ok(())
}
