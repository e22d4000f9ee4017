//! The axes and lines that every chart is made of.

use std::fmt::{self, Formatter};

use crate::input::words::count;

/// A rectangle of an SVG, and the values that it spans. Its y begins at 0.
#[derive(Clone, Copy, Debug)]
pub struct Plot {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    pub x_span: [f64; 2],
    pub y_max: f64,
}

impl Plot {
    pub fn x(&self, value: f64) -> f64 {
        let [min, max] = self.x_span;
        self.left + (self.right - self.left) * (value - min) / (max - min)
    }

    pub fn y(&self, value: f64) -> f64 {
        self.bottom - (self.bottom - self.top) * value / self.y_max
    }

    /// Grid lines at round multiples of `unit`.
    pub fn y_axis(&self, f: &mut Formatter<'_>, unit: f64) -> fmt::Result {
        let Self { left, right, .. } = self;
        for tick in ticks(self.y_max / unit) {
            let (x, y) = (left - 6.0, self.y(tick * unit));
            writeln!(f, r#"<path class="grid" d="M{left} {y:.1}H{right}"/>"#)?;
            let label = count(tick as u64);
            writeln!(f, r#"<text x="{x}" y="{y:.1}" dy=".35em" text-anchor="end">{label}</text>"#)?;
        }
        Ok(())
    }

    pub fn x_axis(
        &self,
        f: &mut Formatter<'_>,
        ticks: impl Iterator<Item = (f64, String)>,
        title: &str,
    ) -> fmt::Result {
        let Self { left, right, bottom, .. } = self;
        let (label_y, title_x, title_y) = (bottom + 18.0, left.midpoint(*right), bottom + 36.0);
        for (value, label) in ticks {
            let x = self.x(value);
            writeln!(f, r#"<path class="grid" d="M{x:.1} {bottom}v5"/>"#)?;
            writeln!(f, r#"<text x="{x:.1}" y="{label_y}" text-anchor="middle">{label}</text>"#)?;
        }
        writeln!(f, r#"<text x="{title_x}" y="{title_y}" text-anchor="middle">{title}</text>"#)
    }

    /// The `points` attribute of a polyline or a polygon.
    pub fn points(&self, values: impl IntoIterator<Item = (f64, f64)>) -> String {
        values.into_iter().map(|(x, y)| format!("{:.1},{:.1} ", self.x(x), self.y(y))).collect()
    }
}

/// Round whole numbers from 0 to at most `max`, about five of them.
pub fn ticks(max: f64) -> impl Iterator<Item = f64> {
    let step = round_step(max / 5.0);
    (0..=(max / step) as u32).map(move |index| f64::from(index) * step)
}

/// The least top of an axis that is a tick, and that holds `max`.
pub fn ceiling(max: f64) -> f64 {
    let step = round_step(max / 5.0);
    (max / step).ceil().max(1.0) * step
}

/// The first of 1, 2, 5, 10, 20 and so on that is no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let steps = (0..19).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
    steps.into_iter().find(|&step| step >= least).unwrap_or(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_on_a_round_tick_even_when_all_is_zero() {
        assert_eq!([0.0, 3.0, 610.0, 3000.0].map(ceiling), [1.0, 3.0, 800.0, 3000.0]);
        assert_eq!(ticks(800.0).collect::<Vec<_>>(), [0.0, 200.0, 400.0, 600.0, 800.0]);
    }
}
