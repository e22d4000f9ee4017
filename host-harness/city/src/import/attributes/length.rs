//! Lengths as people write them.

use crate::import::options::Unit;

const METRES: [&str; 5] = ["m", "meter", "meters", "metre", "metres"];
const FEET: [&str; 6] = ["ft", "feet", "foot", "ftus", "usft", "us-ft"];

impl Unit {
    pub(in crate::import) fn metres(self) -> f64 {
        match self {
            Self::Metres => 1.0,
            Self::Feet => 0.3048,
            Self::Centimetres => 0.01,
        }
    }

    pub(in crate::import) fn symbol(self) -> &'static str {
        match self {
            Self::Metres => "m",
            Self::Feet => "ft",
            Self::Centimetres => "cm",
        }
    }

    pub(super) fn named(word: &str) -> Option<Self> {
        let is_in = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        let units =
            [(&METRES[..], Self::Metres), (&FEET, Self::Feet), (&["cm"], Self::Centimetres)];
        units.into_iter().find_map(|(words, unit)| is_in(words).then_some(unit))
    }

    /// Each way to take a unit off the end of a name.
    pub(super) fn suffixes_of(name: &str) -> impl Iterator<Item = (&str, Self)> {
        METRES
            .iter()
            .chain(&FEET)
            .chain(&["cm"])
            .filter_map(|w| name.strip_suffix(w).zip(Self::named(w)))
    }
}

/// The unit in `m`, `#m`, `urn:adv:uom:m` or EPSG's code for it.
pub fn unit_symbol(uom: &str) -> &str {
    match uom.rsplit([':', '#', '/']).next().unwrap_or_default() {
        "9001" => "m",
        "9002" | "9003" | "[ft_i]" | "[ft_us]" => "ft",
        symbol => symbol,
    }
}

/// Reads `12`, `12,5 m`, `40 ft` or `7'4"`: a number, and its unit if it has one.
pub fn parse(text: &str) -> Option<(f64, Option<Unit>)> {
    // Japanese keyboards type full-width digits and letters, which lie at a fixed distance from ASCII.
    let narrow = |c| match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        _ => c,
    };
    let text: String = text.chars().map(narrow).collect();
    let (value, rest) = leading_number(&text)?;
    if let Some(inches) = rest.strip_prefix(['\'', '′', '’']) {
        let inches = match inches.trim_start() {
            "" => 0.0,
            inches => {
                leading_number(inches)
                    .filter(|(_, mark)| ["\"", "″", "”", "''", ""].contains(mark))?
                    .0
            }
        };
        return Some((value + inches / 12.0, Some(Unit::Feet)));
    }
    match rest.trim_end_matches('.') {
        "" => Some((value, None)),
        word => Some((value, Some(Unit::named(word)?))),
    }
}

fn leading_number(text: &str) -> Option<(f64, &str)> {
    let is_numeric = |c: char| matches!(c, '0'..='9' | '.' | ',' | '+' | '-' | 'e' | 'E');
    let (number, rest) = text.split_at(text.find(|c| !is_numeric(c)).unwrap_or(text.len()));
    let value = match number.split_once(',') {
        None => number.parse::<f64>(),
        // This comma could as well mark thousands.
        Some((_, fraction)) if fraction.len() == 3 => return None,
        Some((whole, fraction)) => format!("{whole}.{fraction}").parse(),
    };
    Some((value.ok().filter(|value| value.is_finite())?, rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_with_their_units() {
        for (text, value, unit) in [
            ("12", 12.0, None),
            ("1.2e1", 12.0, None),
            ("12,5", 12.5, None),
            ("12m", 12.0, Some(Unit::Metres)),
            ("12.5\u{a0}Metres", 12.5, Some(Unit::Metres)),
            ("１２．５ｍ", 12.5, Some(Unit::Metres)),
            ("1250 cm", 1250.0, Some(Unit::Centimetres)),
            ("40 ft.", 40.0, Some(Unit::Feet)),
            ("40feet", 40.0, Some(Unit::Feet)),
            ("40'", 40.0, Some(Unit::Feet)),
            ("7'6\"", 7.5, Some(Unit::Feet)),
            ("7′ 3″", 7.25, Some(Unit::Feet)),
        ] {
            assert_eq!(parse(text), Some((value, unit)), "{text}");
        }
    }

    #[test]
    fn what_is_not_one_length_is_not_guessed_at() {
        for text in ["tall", "10-12", "12;15", "1,234", "1.2.3", "12 yd", "1e999", "7'x", "inf"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
