//! What a file leaves open. Each question names its column, and the settings that answer it.

mod angles;
mod columns;
mod height;
mod position;
mod reading;
mod time;

use self::reading::Reading;
use super::columns::role::Role;
use super::options::Options;
use super::route::Route;
use crate::city::City;
use crate::input::Question;

/// The questions about a route that has been placed and timed. Those that change no result join
/// its notes instead.
pub fn about(route: &mut Route, options: &Options, city: &City) -> Vec<Question> {
    if route.layout.is_ours {
        return Vec::new();
    }
    let reading = Reading { route, layout: &route.layout, extent: route.extent(), options, city };
    // Two answers must not name two columns for one role, so a better column comes first.
    let column = |role| columns::alternative(&reading, role).or(columns::unused(&reading, role));
    let vertical = reading.layout.vertical().map(|source| source.role());
    let jump = position::jump(&reading);
    let pace = time::pace(&reading).filter(|_| jump.is_none());
    let about_poses = [
        position::degrees(&reading),
        position::order_in_cell(&reading),
        column(Role::Latitude).or(column(Role::X)),
        position::degrees_as_metres(&reading).or(position::frame(&reading)),
        position::centimetres(&reading),
        column(Role::Line).or(jump),
        column(Role::Order).or(time::runs_backwards(&reading)),
        vertical.and_then(column).or(height::datum(&reading)),
        columns::unused(&reading, Role::Y),
        columns::unused(&reading, Role::Height),
        columns::unused(&reading, Role::Elevation),
        height::dropout(&reading),
        height::unit(&reading),
        column(Role::Heading).or(angles::heading(&reading)),
        column(Role::Pitch).or(angles::pitch(&reading)),
        angles::unit(&reading),
    ];
    let about_times = [pace, column(Role::Time), column(Role::Speed)].into_iter().flatten();

    let mut questions: Vec<_> = about_poses.into_iter().flatten().collect();
    // No byte and no counter depends on a pose's time, unless times decide where the poses are.
    match options.fps {
        Some(_) => questions.extend(about_times),
        None => route.notes.extend(about_times.map(Question::into_note)),
    }
    questions
}
