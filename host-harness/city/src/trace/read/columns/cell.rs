//! A cell's number as devices write it: `31.5 m`, `020.0W`, `48°51'18"N`, `NaN`.

use super::role::Role;
use super::unit::{DEGREES, Unit};

const UNKNOWN: [&str; 13] =
    ["nan", "-nan", "null", "none", "na", "n/a", "#n/a", "\\n", "unknown", "-", "--", "---", "?"];

/// A number, which a hemisphere has already given its sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub unit: Option<Unit>,
    pub has_hemisphere: bool,
}

/// Whether a cell says that there is no value.
pub fn is_unknown(text: &str) -> bool {
    text.is_empty() || UNKNOWN.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The sign that a cell such as `S` or `West` gives to a coordinate.
pub fn hemisphere(text: &str, role: Role) -> Option<f64> {
    let is_word = ["north", "south", "east", "west"].iter().any(|w| w.eq_ignore_ascii_case(text));
    let letter = text.chars().next().filter(|_| is_word || text.len() == 1)?;
    let side = role.hemispheres()?.iter().position(|own| own.eq_ignore_ascii_case(&letter))?;
    Some([1.0, -1.0][side])
}

pub fn number(text: &str, role: Role) -> Option<Number> {
    let number = match text.parse() {
        Ok(value) => Number { value, unit: None, has_hemisphere: false },
        Err(_) => annotated(&text.replace('\u{2212}', "-").replacen(',', ".", 1), role)?,
    };
    number.value.is_finite().then_some(number)
}

fn annotated(text: &str, role: Role) -> Option<Number> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let (head, tail) = (text.trim_end_matches(is_letter), text.trim_start_matches(is_letter));
    let (sign, text) = [(&text[head.len()..], head), (&text[..text.len() - tail.len()], tail)]
        .into_iter()
        .find_map(|(letters, rest)| Some((Some(hemisphere(letters, role)?), rest.trim())))
        .unwrap_or((None, text));

    let end = text.find(|c| !matches!(c, '0'..='9' | '.' | '-' | '+')).unwrap_or(text.len());
    let (value, unit) = match (text.parse::<f64>(), role.quantity().unit(text[end..].trim())) {
        (Ok(value), _) => (value, None),
        (_, Some(unit)) => (text[..end].parse().ok()?, Some(unit)),
        _ => (role.hemispheres().and(sexagesimal(text))?, Some(DEGREES)),
    };
    let value = sign.map_or(value, |sign| value.abs() * sign);
    Some(Number { value, unit, has_hemisphere: sign.is_some() })
}

/// Degrees, minutes and perhaps seconds.
fn sexagesimal(text: &str) -> Option<f64> {
    let text = text.replace("deg", " ");
    let parts = text.split(['°', 'º', '\u{fffd}', '\'', '′', '’', '"', '″', '”', ':', ' ']);
    let parts = parts.filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    let (degrees, minutes, seconds): (f64, f64, f64) = match parts.collect::<Option<Vec<_>>>()?[..]
    {
        [degrees, minutes] => (degrees, minutes, 0.0),
        [degrees, minutes, seconds] => (degrees, minutes, seconds),
        _ => return None,
    };
    let is_valid =
        degrees.fract() == 0.0 && [minutes, seconds].iter().all(|v| (0.0..60.0).contains(v));
    is_valid.then(|| (degrees.abs() + minutes / 60.0 + seconds / 3600.0).copysign(degrees))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hemispheres_units_and_minutes_are_taken_as_written() {
        let read =
            |text, role| number(text, role).map(|n| n.unit.map_or(n.value, |u| u.convert(n.value)));
        for (text, role, expected) in [
            ("020.50W", Role::Longitude, Some(-20.5)),
            ("-20.5 W", Role::Longitude, Some(-20.5)),
            ("20.5E", Role::Longitude, Some(20.5)),
            ("S 10,25°", Role::Latitude, Some(-10.25)),
            ("10 degrees", Role::Latitude, Some(10.0)),
            ("10°30'45\"S", Role::Latitude, Some(-10.5125)),
            ("-0 deg 30'", Role::Latitude, Some(-0.5)),
            ("100ft", Role::Height, Some(30.48)),
            ("\u{2212}1,5e1", Role::X, Some(-15.0)),
            ("10E", Role::Latitude, None),
            ("48.8 2.3", Role::Latitude, None),
            ("1 200", Role::Height, None),
            ("5 kg", Role::Height, None),
            ("inf", Role::Height, None),
        ] {
            assert_eq!(read(text, role), expected, "{text}");
        }
    }
}
