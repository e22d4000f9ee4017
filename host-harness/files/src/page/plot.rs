//! The axes and lines that every chart is made of. It knows nothing of what they show.

use maud::{Markup, html};

use crate::words::count;

/// A rectangle of an SVG, and the values that it spans. Its y begins at 0.
#[derive(Clone, Copy, Debug)]
pub struct Plot {
    /// The left edge, in pixels.
    pub left: f64,
    /// The right edge.
    pub right: f64,
    /// The top edge.
    pub top: f64,
    /// The bottom edge.
    pub bottom: f64,
    /// The values at the left and right edges.
    pub x_span: [f64; 2],
    /// The value at the top edge.
    pub y_max: f64,
}

impl Plot {
    /// The pixel column of a value.
    pub fn x(&self, value: f64) -> f64 {
        let [min, max] = self.x_span;
        self.left + (self.right - self.left) * (value - min) / (max - min)
    }

    /// The pixel row of a value.
    pub fn y(&self, value: f64) -> f64 {
        self.bottom - (self.bottom - self.top) * value / self.y_max
    }

    /// Grid lines at round multiples of `unit`.
    pub fn y_axis(&self, unit: f64) -> Markup {
        html! {
            @for tick in ticks(self.y_max / unit) {
                @let y = px(self.y(tick * unit));
                path.grid d={ "M" (self.left) " " (y) "H" (self.right) } {}
                text x=(self.left - 6.0) y=(y) dy=".35em" text-anchor="end" { (count(tick as u64)) }
            }
        }
    }

    /// A labelled tick at each value, and a title below them.
    pub fn x_axis(&self, ticks: impl Iterator<Item = (f64, String)>, title: &str) -> Markup {
        html! {
            @for (value, label) in ticks {
                @let x = px(self.x(value));
                path.grid d={ "M" (x) " " (self.bottom) "v5" } {}
                text x=(x) y=(self.bottom + 18.0) text-anchor="middle" { (label) }
            }
            text x=(self.left.midpoint(self.right)) y=(self.bottom + 36.0) text-anchor="middle" { (title) }
        }
    }

    /// A dashed upright line, with its label above.
    pub fn x_marker(&self, value: f64, label: &str) -> Markup {
        let x = self.x(value);
        let anchor = if self.right - x < 30.0 { "end" } else { "middle" };
        html! {
            path.marker d={ "M" (px(x)) " " (self.top) "V" (self.bottom) } {}
            text x=(px(x)) y=(self.top) dy="-8" text-anchor=(anchor) { (label) }
        }
    }

    /// A dashed level line, with its label at the right.
    pub fn y_marker(&self, value: f64, label: &str) -> Markup {
        let y = px(self.y(value));
        html! {
            path.marker d={ "M" (self.left) " " (y) "H" (self.right) } {}
            text x=(self.right) y=(y) dy="-5" text-anchor="end" { (label) }
        }
    }

    /// A line, in the colour of the element around it.
    pub fn curve(&self, values: impl IntoIterator<Item = (f64, f64)>) -> Markup {
        html! { polyline.curve points=(self.points(values)) {} }
    }

    /// A dot, which shows `title` under the pointer.
    pub fn dot(&self, (x, y): (f64, f64), radius: f64, title: &str) -> Markup {
        html! { circle cx=(px(self.x(x))) cy=(px(self.y(y))) r=(radius) { title { (title) } } }
    }

    /// The `points` attribute of a polyline or a polygon.
    pub fn points(&self, values: impl IntoIterator<Item = (f64, f64)>) -> String {
        values.into_iter().map(|(x, y)| format!("{:.1},{:.1} ", self.x(x), self.y(y))).collect()
    }
}

/// A coordinate, no finer than a screen shows it.
pub fn px(value: f64) -> String {
    format!("{value:.1}")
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
