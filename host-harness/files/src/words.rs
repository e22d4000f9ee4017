//! Numbers and quotations as a sentence has them.

/// 1234567 as "1,234,567".
pub fn count(value: impl TryInto<u64>) -> String {
    let mut digits = value.try_into().unwrap_or(u64::MAX).to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// "1 chunk" or "2 chunks".
pub fn plural(value: impl TryInto<u64>, noun: &str) -> String {
    match count(value) {
        one if one == "1" => format!("1 {noun}"),
        many => format!("{many} {noun}s"),
    }
}

/// "64 KiB" where that is exact, or else "1,000 bytes".
pub fn size(bytes: impl Into<u64>) -> String {
    match bytes.into() {
        bytes @ 1.. if bytes.is_multiple_of(1024) => format!("{} KiB", count(bytes / 1024)),
        bytes => plural(bytes, "byte"),
    }
}

/// "850 m", or from ten kilometres on "12 km".
pub fn metres(length_m: f64) -> String {
    if length_m < 10_000.0 {
        format!("{length_m:.0} m")
    } else {
        format!("{} km", count((length_m / 1e3).round() as u64))
    }
}

/// A longitude and a latitude as "52.52° N, 13.405° E".
pub fn place([longitude_deg, latitude_deg]: [f64; 2]) -> String {
    let part = |degrees: f64, [positive, negative]: [char; 2]| {
        let rounded = (degrees.abs() * 1e4).round() / 1e4;
        format!("{rounded}° {}", if degrees < 0.0 { negative } else { positive })
    };
    format!("{}, {}", part(latitude_deg, ['N', 'S']), part(longitude_deg, ['E', 'W']))
}

/// A user's text, quoted and cut short for a message.
pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A user's text on one line, without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// The first `most` of these names, quoted, and how many more there are.
pub fn quoted_list(names: impl ExactSizeIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let mut listed: Vec<String> = names.take(most).map(|name| quoted(name.as_ref())).collect();
    listed.extend((more > 0).then(|| format!("and {} more", count(more))));
    if listed.is_empty() { "none".into() } else { listed.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_come_in_threes() {
        let counts = [0, 999, 1000, 123_456, 1_234_567].map(count);
        assert_eq!(counts, ["0", "999", "1,000", "123,456", "1,234,567"]);
    }
}
