//! The one place for doubts. Each names the column that it is about and the flag that settles it.

mod angles;
mod columns;
mod height;
mod position;
pub mod reach;
mod reading;
mod time;

use self::reading::Reading;
use super::options::Options;
use super::route::Route;
use crate::city::City;

/// The warnings for a route that has been placed and timed.
pub fn about(route: &Route, options: &Options, city: &City) -> Vec<String> {
    let reading = Reading { route, layout: &route.layout, extent: route.extent(), options, city };
    let mut warnings = Vec::from_iter(
        [
            position::recentred_unasked(&reading),
            position::degrees(&reading),
            position::order_in_cell(&reading),
            position::degrees_as_metres(&reading).or_else(|| position::frame(&reading)),
            position::jump(&reading).or_else(|| time::pace(&reading)),
            time::runs_backwards(&reading),
            height::datum(&reading),
            height::dropout(&reading).or_else(|| height::unit(&reading)),
            angles::unit(&reading).or_else(|| angles::heading(&reading)),
            angles::pitch(&reading),
        ]
        .into_iter()
        .flatten(),
    );
    warnings.extend(columns::guessed_units(&reading));
    warnings.extend(columns::alternatives(&reading));
    warnings.extend(columns::unused(&reading));
    warnings
}
