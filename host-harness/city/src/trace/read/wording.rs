//! Measures as notes and warnings have them.

use crate::input::words::count;

/// To a tenth, or below 1 to two digits.
pub fn rounded(value: f64) -> String {
    let decimals = match value.abs() {
        1000.0.. if value > 0.0 => return count(value.round() as u64),
        size @ 1e-12..1.0 => 1 - size.log10().floor() as i32,
        _ => 1,
    };
    let scale = 10_f64.powi(decimals);
    ((value * scale).round() / scale + 0.0).to_string()
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..7200.0 => format!("{} s", rounded(seconds)),
        ..172_800.0 => format!("{} hours", rounded(seconds / 3600.0)),
        _ => format!("{} days", rounded(seconds / 86_400.0)),
    }
}
