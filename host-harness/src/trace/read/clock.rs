//! Times, as seconds or as timestamps.

use chrono::{FixedOffset, NaiveDate, NaiveTime, Timelike};

use crate::input::quoted;

const DAY_S: i64 = 86_400;
const ADVICE: &str = "write seconds or 2024-05-31T14:30:00Z, or add --speed to ignore the times";

/// The ways to tell the time. One path keeps to one.
#[derive(Clone, Debug, PartialEq)]
enum Style {
    Number,
    Dated,
    TimeOfDay,
    /// A date such as 01/02/2024, which does no harm as long as it is the only one.
    OnAmbiguous(String),
}

/// Reads one path's times.
#[derive(Debug)]
pub struct Clock {
    enabled: bool,
    style: Option<Style>,
    /// The whole seconds of the first and of the latest timestamp.
    span: Option<(i64, i64)>,
}

impl Clock {
    /// A clock that is not enabled reads every time as missing.
    pub fn new(enabled: bool) -> Self {
        Self { enabled, style: None, span: None }
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    pub fn has_timestamps(&self) -> bool {
        self.span.is_some()
    }

    pub fn number(&mut self, seconds: f64) -> Result<Option<f64>, String> {
        if !self.enabled {
            return Ok(None);
        }
        self.keep_to(Style::Number, &seconds.to_string())?;
        Ok(Some(seconds))
    }

    /// A timestamp, as seconds from the first one's whole second. Without a zone it is UTC.
    pub fn timestamp(&mut self, text: &str) -> Result<Option<f64>, String> {
        let text = text.trim();
        if !self.enabled || text.is_empty() {
            return Ok(None);
        }
        let (style, mut whole_s, fraction_s) =
            parse(text).ok_or_else(|| format!("time {} cannot be read; {ADVICE}", quoted(text)))?;
        let (first_s, latest_s) = self.span.unwrap_or((whole_s, whole_s));
        if style == Style::TimeOfDay {
            // The day that brings it nearest to the time before, so that midnight is no step back.
            whole_s += (latest_s - whole_s + DAY_S / 2).div_euclid(DAY_S) * DAY_S;
        }
        self.keep_to(style, text)?;
        self.span = Some((first_s, whole_s));
        Ok(Some((whole_s - first_s) as f64 + fraction_s))
    }

    fn keep_to(&mut self, style: Style, text: &str) -> Result<(), String> {
        let cause = match (self.style.get_or_insert_with(|| style.clone()), &style) {
            (usual, style) if usual == style => return Ok(()),
            (Style::OnAmbiguous(_), Style::OnAmbiguous(_)) => "may have its day or its month first",
            _ => "is not written like the times before it",
        };
        Err(format!("time {} {cause}; {ADVICE}", quoted(text)))
    }
}

fn parse(text: &str) -> Option<(Style, i64, f64)> {
    let upper = text.to_uppercase();
    let (date, time) = match upper.split_once(['T', ' ']) {
        Some((date, time)) if !date.contains(':') => (Some(date.trim_end_matches(',')), time),
        _ => (None, upper.as_str()),
    };
    let time = ["Z", "UTC", "GMT"].iter().fold(time, |time, zone| time.trim_end_matches(zone));
    let (time, zone) = time.split_at(time.rfind(['+', '-']).unwrap_or(time.len()));
    let east_s = match zone.len() {
        0 => 0,
        3 => format!("{zone}:00").parse::<FixedOffset>().ok()?.local_minus_utc(),
        _ => zone.parse::<FixedOffset>().ok()?.local_minus_utc(),
    };

    // Without a date, 12:30 could be minutes and seconds.
    let formats = ["%H:%M:%S%.f", "%I:%M:%S%.f %p", "%H:%M", "%I:%M %p"];
    let time = time.trim().replace(',', ".");
    let time = formats[..if date.is_some() { 4 } else { 2 }]
        .iter()
        .find_map(|format| NaiveTime::parse_from_str(&time, format).ok())?;
    let (style, day) = date.map_or(Some((Style::TimeOfDay, 0)), parse_date)?;
    let whole_s = day * DAY_S + i64::from(time.num_seconds_from_midnight()) - i64::from(east_s);
    Some((style, whole_s, f64::from(time.nanosecond()) / 1e9))
}

fn parse_date(text: &str) -> Option<(Style, i64)> {
    let dashed = text.replace(['/', '.'], "-");
    let day = |format: &str| {
        NaiveDate::parse_from_str(&dashed, format).ok().map(|date| date.to_epoch_days().into())
    };
    if dashed.find('-') == Some(4) {
        Some((Style::Dated, day("%Y-%m-%d")?))
    } else if text.contains('.') {
        Some((Style::Dated, day("%d-%m-%Y")?))
    } else if let Some(day) = day("%d-%b-%Y") {
        Some((Style::Dated, day))
    } else {
        day("%d-%m-%Y").or(day("%m-%d-%Y")).map(|_| (Style::OnAmbiguous(text.into()), 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elapsed(first: &str, second: &str) -> Result<f64, String> {
        let mut clock = Clock::new(true);
        let start = clock.timestamp(first)?.unwrap();
        Ok(clock.timestamp(second)?.unwrap() - start)
    }

    #[test]
    fn timestamps_are_read_as_devices_and_spreadsheets_write_them() {
        for (first, second) in [
            ("2024-02-29T23:59:00Z", "2024-03-01T00:00:30.5Z"),
            ("2024-02-29T23:59:00Z", "2024-03-01T09:00:30.500+09:00"),
            ("2024-02-29t23:59:00", "2024-02-29T19:00:30.5-0500"),
            ("2024/02/29 23:59:00+00", "2024/03/01 00:00:30.5 UTC"),
            ("29.02.2024 23:59", "01.03.2024 00:00:30,5"),
            ("29-Feb-2024 23:59", "01-Mar-2024 00:00:30.5"),
            ("1/2/2024 11:59 AM", "1/2/2024 12:00:30.5 PM"),
            ("23:59:00", "0:00:30.5"),
        ] {
            assert_eq!(elapsed(first, second), Ok(90.5), "{second}");
        }
    }

    #[test]
    fn ambiguous_times_are_refused() {
        for (first, second, cause) in [
            ("1/2/2024 23:59", "2/2/2024 00:01", "its day or its month first"),
            ("12:30", "12:31", "cannot be read"),
            ("2024-02-30T00:00:00Z", "", "cannot be read"),
            ("2024-02-01T00:00:00Z", "00:00:01", "not written like"),
        ] {
            assert!(elapsed(first, second).unwrap_err().contains(cause), "{first}");
        }
    }
}
