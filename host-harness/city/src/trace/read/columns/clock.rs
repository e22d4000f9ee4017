//! One path's times, which settle what a timestamp leaves open: its hour, its day or the order of its date.

use super::timestamp::{DAY_S, Date, Timestamp};
use crate::input::quoted;
use crate::trace::read::settings::{COLUMN, SPEED};

const HOUR_S: i64 = 3600;
const UNREADABLE: &str = "cannot be read";
const UNLIKE: &str = "is not written like the times before it";
const AMBIGUOUS: &str = "may have its day or its month first";

/// The ways to tell the time. One path keeps to one.
#[derive(Clone, Copy, Debug)]
enum Style {
    Number,
    TimeOfDay,
    /// From the first date, less the orders of its parts that later dates have ruled out.
    Dated(Date),
}

/// Reads one path's times.
#[derive(Debug, Default)]
pub struct Clock {
    style: Option<Style>,
    /// The whole seconds of the first and of the latest timestamp.
    span: Option<(i64, i64)>,
}

impl Clock {
    pub fn has_timestamps(&self) -> bool {
        self.span.is_some()
    }

    /// Takes note of a time that is a plain number.
    pub fn number(&mut self, text: &str) -> Result<(), String> {
        match self.style.get_or_insert(Style::Number) {
            Style::Number => Ok(()),
            _ => Err(refusal(text, UNLIKE)),
        }
    }

    /// A timestamp, as seconds from the first one's whole second.
    pub fn timestamp(&mut self, text: &str) -> Result<f64, String> {
        let stamp = Timestamp::parse(text).ok_or_else(|| refusal(text, UNREADABLE))?;
        let (first_s, latest_s) = self.span.unwrap_or((stamp.whole_s, stamp.whole_s));
        let style = self.style.get_or_insert(stamp.date.map_or(Style::TimeOfDay, Style::Dated));
        let start_s = match (style, stamp.date) {
            (Style::TimeOfDay, None) => period_start_s(stamp, latest_s),
            (Style::Dated(first), Some(date)) => {
                days_since(first, date).map_err(|cause| refusal(text, cause))? * DAY_S
            }
            _ => return Err(refusal(text, UNLIKE)),
        };
        let whole_s = start_s + stamp.whole_s;
        self.span = Some((first_s, whole_s));
        Ok((whole_s - first_s) as f64 + stamp.fraction_s)
    }
}

fn refusal(text: &str, cause: &str) -> String {
    format!(
        "time {} {cause}; write seconds or 2024-05-31T14:30:00Z, choose another column with \
         {COLUMN}, or add {SPEED} to ignore the times",
        quoted(text)
    )
}

/// The day or hour that brings `stamp` nearest to the time before, so that its turn is no step back.
fn period_start_s(stamp: Timestamp, latest_s: i64) -> i64 {
    let nearest = |period_s: i64| (latest_s - stamp.whole_s + period_s / 2).div_euclid(period_s);
    if stamp.lacks_hour {
        // A pause of over half an hour is likelier than a step back into the hour before.
        nearest(HOUR_S).max(latest_s.div_euclid(HOUR_S)) * HOUR_S
    } else {
        nearest(DAY_S) * DAY_S
    }
}

fn days_since(first: &mut Date, date: Date) -> Result<i64, &'static str> {
    match (first, date) {
        (Date::Known(first), Date::Known(day)) => Ok(day - *first),
        (Date::Ambiguous(firsts), Date::Ambiguous(days)) => {
            for (first, day) in firsts.iter_mut().zip(days) {
                *first = day.and(*first);
            }
            let mut spans = differences(*firsts, days);
            let span = spans.next().ok_or(UNLIKE)?;
            spans.all(|other| other == span).then_some(span).ok_or(AMBIGUOUS)
        }
        // Day and year swap places, so of the two readings the nearer is the true one.
        (Date::SixDigits(firsts), Date::SixDigits(days)) => {
            differences(*firsts, days).min_by_key(|span| span.abs()).ok_or(UNLIKE)
        }
        _ => Err(UNLIKE),
    }
}

/// One for each order in which both dates are valid.
fn differences<const N: usize>(
    firsts: [Option<i64>; N],
    days: [Option<i64>; N],
) -> impl Iterator<Item = i64> {
    firsts.into_iter().zip(days).filter_map(|(first, day)| Some(day? - first?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elapsed(first: &str, second: &str) -> Result<f64, String> {
        let mut clock = Clock::default();
        let start = clock.timestamp(first)?;
        Ok(clock.timestamp(second)? - start)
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
            ("58:29.5", "01:00:00"),
            ("31-Oct-2024 23:59", "01-Nov-2024 00:00:30.5"),
            ("20240229T235900Z", "20240301T010030.5+0100"),
            ("2024:02:29 23:59:00", "2024:03:01 00:00:30.5"),
            ("2024-02-29T23:58:29.5Z", "2024-02-29T24:00:00Z"),
            ("240229 23:59:00", "240301 00:00:30.5"),
            ("020224 23:59:00", "30224 00:00:30.5"),
            ("59:00.0", "00:30.5"),
            ("5/31/2024 11:59 PM", "6/1/2024 12:00:30.5 AM"),
            ("12/05/2024 23:59", "13/05/2024 00:00:30.5"),
            ("12/31/23 23:59", "01/01/24 00:00:30.5"),
            ("29 Feb 2024 23:59:00.000", "1 Mar 2024 00:00:30.500"),
            ("February 29, 2024, 11:59 PM", "March 1, 2024 12:00:30.5 AM"),
            ("Thu, 29 Feb 2024 23:59:00 GMT", "Fri, 01 Mar 2024 01:00:30.5 +0100"),
            ("Thu Feb 29 23:59:00 UTC 2024", "Fri Mar  1 00:00:30.5 2024"),
            ("2024-Feb-29 23:59", "Thu Feb 29 2024 19:00:30.5 GMT-0500 (Eastern Standard Time)"),
            (
                "2024-02-29 23:59:00 +0000 UTC",
                "2024-02-29T20:00:30.5-04:00[America/Port-au-Prince]",
            ),
        ] {
            assert_eq!(elapsed(first, second), Ok(90.5), "{second}");
        }
    }

    #[test]
    fn what_one_time_settles_holds_for_those_after_it() {
        for (times, expected_s) in [
            (["12/05/2024 0:00", "13/05/2024 0:00", "01/06/2024 0:00"], 20.0 * 86_400.0),
            (["50:00.0", "10:00.0", "55:00.0"], 65.0 * 60.0),
        ] {
            let mut clock = Clock::default();
            let [first, _, last] = times.map(|time| clock.timestamp(time).unwrap());
            assert_eq!(last - first, expected_s, "{times:?}");
        }
    }

    #[test]
    fn ambiguous_times_are_refused() {
        for (first, second, cause) in [
            ("1/2/2024 23:59", "2/2/2024 00:01", "its day or its month first"),
            ("24/05/30 23:59", "24/05/31 00:01", "its day or its month first"),
            ("31/05/2024 23:59", "05/31/2024 00:01", "not written like"),
            ("May 31 23:59:00", "", "cannot be read"),
            ("31 May 2024 23:59:00 IST", "", "cannot be read"),
            ("12:30", "12:31", "cannot be read"),
            ("2024-02-30T00:00:00Z", "", "cannot be read"),
            ("2024-02-01T00:00:00Z", "00:00:01", "not written like"),
        ] {
            assert!(elapsed(first, second).unwrap_err().contains(cause), "{first}");
        }
    }
}
