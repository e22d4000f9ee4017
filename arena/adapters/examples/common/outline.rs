//! A TrueType font as a source of glyphs. Both libraries are `no_std`, and the rasteriser needs `alloc`.

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use cellcity_adapters::graphics::{GlyphSource, Metrics};
use ttf_parser::{Face, OutlineBuilder, Rect};

pub struct OutlineFont {
    face: Face<'static>,
    pixels_per_em: u16,
}

impl OutlineFont {
    pub fn dejavu_sans(pixels_per_em: u16) -> Self {
        Self { face: Face::parse(dejavu::sans::regular(), 0).expect("it is a font"), pixels_per_em }
    }

    fn scale(&self) -> f32 {
        f32::from(self.pixels_per_em) / f32::from(self.face.units_per_em())
    }

    /// The whole pixels round a box in the font's units.
    fn place(&self, bounds: Rect) -> Metrics {
        let scaled = |units: i16| f32::from(units) * self.scale();
        let (left, top) = (scaled(bounds.x_min).floor(), scaled(bounds.y_max).ceil());
        let (right, bottom) = (scaled(bounds.x_max).ceil(), scaled(bounds.y_min).floor());
        let (width, height) = ((right - left) as u16, (top - bottom) as u16);
        Metrics { width, height, left: left as i16, top: top as i16, advance: 0 }
    }
}

impl GlyphSource for OutlineFont {
    fn id(&self) -> u32 {
        self.pixels_per_em.into()
    }

    fn ascent_and_descent(&self) -> (u16, u16) {
        let rows = |units: i16| (f32::from(units).abs() * self.scale()).ceil() as u16;
        (rows(self.face.ascender()), rows(self.face.descender()))
    }

    fn max_pixels(&self) -> usize {
        let Metrics { width, height, .. } = self.place(self.face.global_bounding_box());
        usize::from(width) * usize::from(height)
    }

    fn rasterise(&self, letter: char, coverage: &mut [u8]) -> Option<Metrics> {
        let glyph = self.face.glyph_index(letter).unwrap_or_default();
        let advance =
            (f32::from(self.face.glyph_hor_advance(glyph)?) * self.scale()).round() as u16;
        let Some(bounds) = self.face.glyph_bounding_box(glyph) else {
            return Some(Metrics { advance, ..Metrics::default() });
        };
        let metrics = Metrics { advance, ..self.place(bounds) };
        let rasteriser = Rasterizer::new(metrics.width.into(), metrics.height.into());
        let mut pen = Pen {
            rasteriser,
            scale: self.scale(),
            metrics,
            start: Point::default(),
            last: Point::default(),
        };
        self.face.outline_glyph(glyph, &mut pen)?;
        pen.rasteriser.for_each_pixel(|index, share| coverage[index] = (share * 255.0) as u8);
        Some(metrics)
    }
}

/// Turns the font's outline into the rasteriser's, whose y runs down.
struct Pen {
    rasteriser: Rasterizer,
    scale: f32,
    metrics: Metrics,
    start: Point,
    last: Point,
}

impl Pen {
    fn pixel(&self, x: f32, y: f32) -> Point {
        point(
            x * self.scale - f32::from(self.metrics.left),
            f32::from(self.metrics.top) - y * self.scale,
        )
    }

    /// Returns where the pen was and where it is.
    fn advance(&mut self, x: f32, y: f32) -> (Point, Point) {
        let to = self.pixel(x, y);
        (std::mem::replace(&mut self.last, to), to)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.advance(x, y).1;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (from, to) = self.advance(x, y);
        self.rasteriser.draw_line(from, to);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (from, to) = self.advance(x, y);
        self.rasteriser.draw_quad(from, self.pixel(x1, y1), to);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (from, to) = self.advance(x, y);
        self.rasteriser.draw_cubic(from, self.pixel(x1, y1), self.pixel(x2, y2), to);
    }

    fn close(&mut self) {
        self.rasteriser.draw_line(self.last, self.start);
    }
}
