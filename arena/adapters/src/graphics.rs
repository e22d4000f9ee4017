//! A cache of glyphs for embedded-graphics.

use core::cell::{Cell, RefCell};
use core::fmt;

use bytemuck::{Pod, Zeroable};
use cellcity_arena::cache::{CacheInner, Filled, Observer, Storage};
use cellcity_arena::{Adaptive, AdmitError, Config, FillError, FixedCache, config};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};
use embedded_graphics::text::Baseline;
use embedded_graphics::text::renderer::{TextMetrics, TextRenderer};

/// Where a glyph's pixels lie, and how far it moves the pen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Metrics {
    /// The pixels in a row.
    pub width: u16,
    /// The rows.
    pub height: u16,
    /// From the pen to the first column.
    pub left: i16,
    /// From the baseline up to the first row.
    pub top: i16,
    /// From this pen position to the next.
    pub advance: u16,
}

/// One font at one size.
pub trait GlyphSource {
    /// Tells this font and size from every other that shares its cache.
    fn id(&self) -> u32;

    /// The rows of a line above the baseline, and those below it.
    fn ascent_and_descent(&self) -> (u16, u16);

    /// The most pixels that a glyph has.
    fn max_pixels(&self) -> usize;

    /// Writes a glyph into `coverage`, which is all zeroes: a byte for each pixel, row by row from the top.
    /// `None` if that fails. For a letter that the font lacks, draw its replacement glyph.
    fn rasterise(&self, letter: char, coverage: &mut [u8]) -> Option<Metrics>;
}

/// A font's [id](GlyphSource::id), and a letter.
pub type GlyphKey = (u32, char);

config! {
    /// A configuration that suits glyphs. Your own needs `meta: Metrics`.
    pub struct Glyphs { policy: Adaptive, meta: Metrics }
}

/// A cache for [`CachedText`], which any number of fonts can share.
pub type GlyphCache<const BYTES: usize, const ENTRIES: usize, C = Glyphs> =
    FixedCache<GlyphKey, BYTES, ENTRIES, C>;

/// Why a glyph was drawn as an empty box.
pub type GlyphError = FillError<char>;

/// A [`TextRenderer`] that rasterises each glyph once. A hit does not touch the font, so there is no kerning.
///
/// Pass `&style` to `Text::new`. A renderer has no way to return an error, so a glyph that cannot be had is
/// drawn as an empty box, and [`take_error`](Self::take_error) says why.
pub struct CachedText<'a, F, P, S: Storage, C: Config, O> {
    font: &'a F,
    cache: &'a RefCell<CacheInner<S, C, O>>,
    paint: P,
    error: Cell<Option<GlyphError>>,
}

impl<'a, F, P, S, C, O> CachedText<'a, F, P, S, C, O>
where
    F: GlyphSource,
    S: Storage<Key = GlyphKey>,
    C: Config<Meta = Metrics, Clock = ()>,
    O: Observer<GlyphKey>,
{
    /// `paint` gives the colour for a pixel's coverage, from 0 to 255, or `None` to leave it as it is.
    ///
    /// # Errors
    /// If the cache cannot hold the font's largest glyph.
    pub fn new(
        font: &'a F,
        cache: &'a RefCell<CacheInner<S, C, O>>,
        paint: P,
    ) -> Result<Self, AdmitError> {
        match (font.max_pixels(), cache.borrow().capacity()) {
            (needed, capacity) if needed > capacity => {
                Err(AdmitError::NeverFits { needed, capacity })
            }
            _ => Ok(Self { font, cache, paint, error: Cell::new(None) }),
        }
    }

    /// The first failure since this was last called. `Fill` has the letter that the font could not draw.
    pub fn take_error(&self) -> Option<GlyphError> {
        self.error.take()
    }

    /// Shows `visit` a glyph's metrics, and its coverage unless it could not be had.
    fn with_glyph<T>(&self, letter: char, visit: impl FnOnce(Metrics, Option<&[u8]>) -> T) -> T {
        let mut cache = self.cache.borrow_mut();
        let glyph =
            cache.get_or_fill_entry((self.font.id(), letter), self.font.max_pixels(), |coverage| {
                let metrics = self.font.rasterise(letter, coverage).ok_or(letter)?;
                Ok(Filled::new(usize::from(metrics.width) * usize::from(metrics.height))
                    .meta(metrics))
            });
        match glyph {
            Ok((coverage, metrics)) => visit(metrics, Some(coverage)),
            Err(error) => {
                self.error.set(self.error.get().or(Some(error)));
                let (height, _) = self.font.ascent_and_descent();
                let width = height / 2;
                visit(
                    Metrics { width, height, left: 1, top: height as i16, advance: width + 2 },
                    None,
                )
            }
        }
    }

    /// The pen's place on the baseline.
    fn pen(&self, position: Point, baseline: Baseline) -> Point {
        let (ascent, descent) = self.font.ascent_and_descent();
        let (ascent, descent) = (i32::from(ascent), i32::from(descent));
        // As in embedded-graphics' own fonts, each of these names a row of pixels.
        let down = match baseline {
            Baseline::Top => ascent,
            Baseline::Middle => ascent - (ascent + descent - 1) / 2,
            Baseline::Alphabetic => 1,
            Baseline::Bottom => 1 - descent,
        };
        position + Point::new(0, down)
    }
}

impl Metrics {
    fn area(self, pen: Point) -> Rectangle {
        let corner = pen + Point::new(self.left.into(), -i32::from(self.top));
        Rectangle::new(corner, Size::new(self.width.into(), self.height.into()))
    }
}

impl<F, P, Color, S, C, O> TextRenderer for &CachedText<'_, F, P, S, C, O>
where
    F: GlyphSource,
    P: Fn(u8) -> Option<Color>,
    Color: PixelColor,
    S: Storage<Key = GlyphKey>,
    C: Config<Meta = Metrics, Clock = ()>,
    O: Observer<GlyphKey>,
{
    type Color = Color;

    fn draw_string<D: DrawTarget<Color = Color>>(
        &self,
        text: &str,
        position: Point,
        baseline: Baseline,
        target: &mut D,
    ) -> Result<Point, D::Error> {
        let mut pen = self.pen(position, baseline);
        for letter in text.chars() {
            self.with_glyph(letter, |metrics, coverage| {
                let area = metrics.area(pen);
                pen.x += i32::from(metrics.advance);
                match (coverage, (self.paint)(u8::MAX)) {
                    (Some(coverage), _) => target.draw_iter(
                        area.points()
                            .zip(coverage)
                            .filter_map(|(at, &share)| Some(Pixel(at, (self.paint)(share)?))),
                    ),
                    (None, Some(ink)) => {
                        area.into_styled(PrimitiveStyle::with_stroke(ink, 1)).draw(target)
                    }
                    (None, None) => Ok(()),
                }
            })?;
        }
        Ok(Point::new(pen.x, position.y))
    }

    fn draw_whitespace<D: DrawTarget<Color = Color>>(
        &self,
        width: u32,
        position: Point,
        _: Baseline,
        _: &mut D,
    ) -> Result<Point, D::Error> {
        Ok(position + Size::new(width, 0))
    }

    fn measure_string(&self, text: &str, position: Point, baseline: Baseline) -> TextMetrics {
        let mut pen = self.pen(position, baseline);
        let top = pen - Size::new(0, self.font.ascent_and_descent().0.into());
        let (mut low, mut high) = (top, top + Size::new(0, self.line_height()));
        for letter in text.chars() {
            let metrics = self.with_glyph(letter, |metrics, _| metrics);
            let ink = metrics.area(pen);
            pen.x += i32::from(metrics.advance);
            low = low.component_min(ink.top_left);
            high = high.component_max(ink.top_left + ink.size).component_max(pen);
        }
        let size = Size::new(high.x.abs_diff(low.x), high.y.abs_diff(low.y));
        TextMetrics {
            bounding_box: Rectangle::new(low, size),
            next_position: Point::new(pen.x, position.y),
        }
    }

    fn line_height(&self) -> u32 {
        let (ascent, descent) = self.font.ascent_and_descent();
        u32::from(ascent) + u32::from(descent)
    }
}

impl<F, P, S: Storage, C: Config, O> fmt::Debug for CachedText<'_, F, P, S, C, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CachedText").field("error", &self.error).finish_non_exhaustive()
    }
}
