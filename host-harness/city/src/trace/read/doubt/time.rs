//! Questions about times.

use super::reading::{Reading, which_unit};
use crate::input::Question;
use crate::input::words::count;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::unit::{self, Unit};
use crate::trace::read::guess::{AIRLINER_SPEED, TOP_SPEED, UNIX_SECONDS, WEEK_S};
use crate::trace::read::route::Extent;
use crate::trace::read::settings::column;
use crate::trace::read::wording::{duration, rounded};

pub fn pace(reading: &Reading<'_>) -> Option<Question> {
    let time = reading.assumed(Role::Time)?;
    let Extent { duration_s, distance_m, .. } = reading.extent;
    let speed = reading.extent.speed()?;
    let crawls = speed < 0.25
        && duration_s > 600.0
        && distance_m > 0.0
        && !UNIX_SECONDS.contains(&time.values.min);
    // A path written for this program may rush through the city on purpose.
    let is_from_elsewhere = reading.layout.is_geographic || reading.layout.frame.is_some();
    let top_speed = if is_from_elsewhere { AIRLINER_SPEED } else { TOP_SPEED * 5.0 };
    let others = match () {
        _ if crawls || duration_s > WEEK_S => {
            [unit::MILLISECONDS, unit::MICROSECONDS, unit::NANOSECONDS]
        }
        _ if duration_s < 0.005 || speed > top_speed => [unit::MINUTES, unit::HOURS, unit::DAYS],
        _ => return None,
    };
    let is_sensible = |unit: &Unit| (0.25..250.0).contains(&(speed / unit.convert(1.0)));
    let likeliest = others.into_iter().find(is_sensible).unwrap_or(others[0]);
    let finding = format!(
        "with {} in seconds, the path takes {} to cover {} m",
        time.quoted(),
        duration(duration_s),
        rounded(distance_m),
    );
    Some(which_unit(finding, &[time], &[likeliest, unit::SECONDS]))
}

pub fn runs_backwards(reading: &Reading<'_>) -> Option<Question> {
    let time = reading.layout.get(Role::Time).filter(|_| !reading.is_chosen(Role::Order))?;
    let (point, ..) = reading.steps().find(|(_, from, to)| to.time_s < from.time_s)?;
    let question = Question::new(format!("time runs backwards at point {}", count(point)))
        .answer("the times give the order", [time.read_as(Role::Order)])
        .answer("the file's order is right", [column(Role::Order, "none")]);
    Some(question)
}
