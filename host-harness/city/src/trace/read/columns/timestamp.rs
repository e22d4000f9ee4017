//! One cell's date and time, as devices, spreadsheets and programs write them.

use chrono::{FixedOffset, Month, NaiveDate, NaiveTime, Timelike, Weekday};

pub const DAY_S: i64 = 86_400;

/// A date, in days from 1970. Where the order of its parts is open, it has a day for each order
/// that gives a valid date.
#[derive(Clone, Copy, Debug)]
pub enum Date {
    Known(i64),
    /// Such as 01/02/2024.
    Ambiguous([Option<i64>; 3]),
    /// Such as 220203, with its year first or last.
    SixDigits([Option<i64>; 2]),
}

#[derive(Clone, Copy, Debug)]
pub struct Timestamp {
    pub date: Option<Date>,
    /// From the date's midnight in UTC.
    pub whole_s: i64,
    pub fraction_s: f64,
    /// Spreadsheets cut a time with a fraction down to `59:58.5`.
    pub lacks_hour: bool,
}

impl Timestamp {
    /// Without a zone it is UTC.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, time) = date_and_time(&text.to_uppercase());
        let is_basic = date.is_some() && time.bytes().take_while(u8::is_ascii_digit).count() == 6;
        let time = is_basic.then(|| punctuate(&time)).flatten().unwrap_or(time);
        // The end of a day is the start of the next.
        let (time, days_on) = match time.strip_prefix("24:00") {
            Some(rest) => (format!("00:00{rest}"), 1),
            None => (time, 0),
        };
        let (time, east_s) = time_and_offset(&time)?;

        // Without a date, 12:30 could be minutes and seconds. A fraction shows that it is.
        let mut time = time.replace(',', ".");
        let lacks_hour = date.is_none() && time.matches(':').count() == 1 && time.contains('.');
        if lacks_hour {
            time.insert_str(0, "00:");
        }
        let formats = ["%H:%M:%S%.f", "%I:%M:%S%.f %p", "%H:%M", "%I:%M %p"];
        let time = formats[..if date.is_some() { 4 } else { 2 }]
            .iter()
            .find_map(|format| NaiveTime::parse_from_str(&time, format).ok())?;
        Some(Self {
            date: match date {
                Some(date) => Some(parse_date(&date)?),
                None => None,
            },
            whole_s: days_on * DAY_S + i64::from(time.num_seconds_from_midnight()) - east_s,
            fraction_s: f64::from(time.nanosecond()) / 1e9,
            lacks_hour,
        })
    }
}

pub fn is_timestamp(text: &str) -> bool {
    text.contains([':', 'T', 't', ' ', '_']) && Timestamp::parse(text).is_some()
}

pub fn is_time_of_day(text: &str) -> bool {
    matches!(text.find(':'), Some(..=2))
}

pub fn is_date(text: &str) -> bool {
    parse_date(text).is_some()
}

/// Whether a column of numbers is a clock's digits: 20240531143000, or 143000. Seconds would not
/// long keep their last two digits under 60.
pub fn are_digits<'a>(mut cells: impl Iterator<Item = &'a str> + Clone, has_date: bool) -> bool {
    let length = |text: &str| text.split(['.', ',']).next().map_or(0, str::len);
    let numbers = || cells.clone().filter_map(|text| text.parse::<f64>().ok());
    let span = numbers().reduce(f64::max).zip(numbers().reduce(f64::min)).map(|(a, b)| a - b);
    let is_padded = cells.clone().all(|text| length(text) == 6);
    let is_long = span >= Some(100.0) && numbers().count() >= 30;
    let is_likely = cells.clone().all(|text| length(text) == 14 && text.starts_with("20"))
        || (is_padded && (has_date || is_long || cells.clone().any(|text| text.starts_with('0'))))
        || (has_date && is_long && cells.clone().all(|text| (5..=6).contains(&length(text))));
    is_likely
        && cells.all(|text| punctuate(text).is_some_and(|text| Timestamp::parse(&text).is_some()))
}

/// 143000.5 as `14:30:00.5`, and 20240531143000 as `20240531 14:30:00`. What follows is kept.
pub fn punctuate(text: &str) -> Option<String> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let (date, time) = digits.split_at(digits.len().saturating_sub(6));
    let time = format!("{time:0>6}");
    let stamp = format!("{date} {}:{}:{}{rest}", &time[..2], &time[2..4], &time[4..]);
    (!digits.is_empty() && !rest.starts_with(':')).then(|| stamp.trim_start().into())
}

fn date_and_time(text: &str) -> (Option<String>, String) {
    // A date in words may have its year after the time: Fri May 31 14:30:00 UTC 2024.
    let words = || text.split_whitespace().map(|word| word.trim_end_matches(','));
    if words().any(is_month) {
        let (date, time): (Vec<_>, Vec<_>) = words().partition(|word| {
            is_month(word) || is_weekday(word) || word.bytes().all(|byte| byte.is_ascii_digit())
        });
        return (Some(date.join(" ")), time.join(" "));
    }
    // Cameras write their dates with colons.
    let may_be_date =
        |date: &str| !date.contains(':') || (date.find(':') == Some(4) && date.len() == 10);
    let mut parts = ['T', '_', ' '].into_iter().filter_map(|separator| text.split_once(separator));
    match parts.find(|(date, time)| {
        may_be_date(date) && time.trim_start().starts_with(|c: char| c.is_ascii_digit())
    }) {
        Some((date, time)) => (Some(date.trim_end_matches(',').into()), time.trim_start().into()),
        None => (None, text.into()),
    }
}

/// The offset is in seconds east. A zone's name in brackets may follow it.
fn time_and_offset(text: &str) -> Option<(&str, i64)> {
    fn without_utc(text: &str) -> &str {
        ["Z", "UTC", "GMT"].iter().fold(text, |text, zone| text.trim_end_matches(zone)).trim()
    }
    let Some(sign) = text.find(['+', '-']) else { return Some((without_utc(text), 0)) };
    let (time, zone) = text.split_at(sign);
    let zone = without_utc(zone.split(['(', '[']).next()?);
    let offset: FixedOffset = match zone.len() {
        3 => format!("{zone}:00").parse().ok()?,
        _ => zone.parse().ok()?,
    };
    Some((without_utc(time), offset.local_minus_utc().into()))
}

fn parse_date(text: &str) -> Option<Date> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return match text.len() {
            8 => epoch_day(text, "%Y%m%d").map(Date::Known),
            5 | 6 => {
                let padded = format!("{text:0>6}");
                let days = ["%y%m%d", "%d%m%y"].map(|format| epoch_day(&padded, format));
                (days != [None; 2]).then_some(Date::SixDigits(days))
            }
            _ => None,
        };
    }
    let parts = text.split(['/', '.', ':', '-', ',', ' ']);
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty() && !is_weekday(part)).collect();
    let dashed = parts.join("-");
    let day = |format| epoch_day(&dashed, format);
    if parts.iter().copied().any(is_month) {
        ["%d-%B-%Y", "%B-%d-%Y", "%Y-%B-%d"].into_iter().find_map(day).map(Date::Known)
    } else if parts.first()?.len() == 4 {
        day("%Y-%m-%d").map(Date::Known)
    } else if text.contains('.') {
        day("%d-%m-%Y").map(Date::Known)
    } else {
        let days = ["%d-%m-%Y", "%m-%d-%Y", "%y-%m-%d"].map(day);
        (days != [None; 3]).then_some(Date::Ambiguous(days))
    }
}

fn epoch_day(text: &str, format: &str) -> Option<i64> {
    NaiveDate::parse_from_str(text, format).ok().map(|date| date.to_epoch_days().into())
}

fn is_month(word: &str) -> bool {
    word.parse::<Month>().is_ok()
}

fn is_weekday(word: &str) -> bool {
    word.parse::<Weekday>().is_ok()
}
