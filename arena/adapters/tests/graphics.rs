//! The text renderer, with a real outline font.

#[path = "../examples/common/outline.rs"]
mod outline;
#[path = "../examples/common/screen.rs"]
mod screen;

use std::cell::{Cell, RefCell};

use cellcity_adapters::graphics::{CachedText, GlyphCache, GlyphSource, Metrics};
use cellcity_arena::{AdmitError, FillError};
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};

use crate::outline::OutlineFont;
use crate::screen::{Screen, WIDTH, ink, white_screen};

const TEXT: &str = "Jaded zombies, Ψυχή и ёж; quick fjord-WAX (字)?";

/// Counts what is rasterised, and fails on `#`. It only ever sets pixels, so it needs zeroes.
struct Counted(OutlineFont, Cell<u32>);

impl GlyphSource for Counted {
    fn id(&self) -> u32 {
        self.0.id()
    }

    fn ascent_and_descent(&self) -> (u16, u16) {
        self.0.ascent_and_descent()
    }

    fn max_pixels(&self) -> usize {
        self.0.max_pixels()
    }

    fn rasterise(&self, letter: char, coverage: &mut [u8]) -> Option<Metrics> {
        self.1.set(self.1.get() + 1);
        let mut own = vec![0; coverage.len()];
        let metrics = self.0.rasterise(letter, &mut own).filter(|_| letter != '#')?;
        coverage.iter_mut().zip(own).for_each(|(pixel, share)| *pixel |= share);
        Some(metrics)
    }
}

fn font(size: u16) -> Counted {
    Counted(OutlineFont::dejavu_sans(size), Cell::new(0))
}

/// The text with its baseline under row 50.
fn uncached(font: &OutlineFont) -> Screen {
    let (mut screen, mut x) = (white_screen(), 5);
    for letter in TEXT.chars() {
        let mut coverage = vec![0; font.max_pixels()];
        let Metrics { width, height, left, top, advance } =
            font.rasterise(letter, &mut coverage).unwrap();
        for (index, &share) in (0..i32::from(width * height)).zip(&coverage) {
            let at = Point::new(
                x + i32::from(left) + index % i32::from(width),
                51 - i32::from(top) + index / i32::from(width),
            );
            ink(share).into_iter().for_each(|shade| screen.set_pixel(at, shade));
        }
        x += i32::from(advance);
    }
    screen
}

#[test]
fn pixels_equal_the_uncached_ones_while_glyphs_are_evicted_and_slide() {
    let glyphs = RefCell::new(GlyphCache::<5000, 40>::new());
    for size in [12, 22, 17].repeat(10) {
        let (font, mut screen) = (font(size), white_screen());
        let style = CachedText::new(&font, &glyphs, ink).unwrap();
        Text::new(TEXT, Point::new(5, 50), &style).draw(&mut screen).unwrap();
        assert!(screen.data() == uncached(&font.0).data() && style.take_error().is_none());
    }
    let stats = glyphs.borrow().stats();
    assert!(stats.hits > 100 && stats.evictions > 100 && stats.moved_bytes > 0, "{stats:?}");
}

#[test]
fn a_hit_parses_nothing_and_the_measure_holds_all_the_ink() {
    let (glyphs, font) = (RefCell::new(GlyphCache::<16_384, 64>::new()), font(20));
    let style = CachedText::new(&font, &glyphs, ink).unwrap();
    for baseline in [Baseline::Top, Baseline::Middle, Baseline::Alphabetic, Baseline::Bottom] {
        let (text, mut screen) =
            (Text::with_baseline(TEXT, Point::new(5, 50), &style, baseline), white_screen());
        text.draw(&mut screen).unwrap();
        let bounds = text.bounding_box();
        let mut inked = screen.data().iter().enumerate().filter(|&(_, &shade)| shade != 255);
        assert!(
            inked.all(
                |(at, _)| bounds.contains(Point::new((at % WIDTH) as i32, (at / WIDTH) as i32))
            )
        );
        assert!(baseline != Baseline::Top || bounds.top_left.y == 50);
        assert!(baseline != Baseline::Bottom || bounds.bottom_right().unwrap().y == 50);
    }
    assert_eq!(font.1.get() as usize, TEXT.chars().collect::<std::collections::HashSet<_>>().len());
}

#[test]
fn a_glyph_that_cannot_be_had_is_a_box_and_an_error() {
    let (glyphs, mut screen) = (RefCell::new(GlyphCache::<2000, 8>::new()), white_screen());
    assert!(matches!(CachedText::new(&font(40), &glyphs, ink), Err(AdmitError::NeverFits { .. })));
    let font = font(12);
    let style = CachedText::new(&font, &glyphs, ink).unwrap();
    Text::new("#", Point::new(5, 50), &style).draw(&mut screen).unwrap();
    assert!(screen.data().contains(&0));
    assert_eq!([style.take_error(), style.take_error()], [Some(FillError::Fill('#')), None]);
}
