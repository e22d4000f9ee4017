//! Choosing a column for each role.

use super::flags::Frame;
use super::name::{Extra, Name, Trust, has_word};
use super::overrides::{Overrides, check_choices};
use super::role::{DEGREES, METRES, Role};
use super::source::{Basis, Source};
use super::table::{Place, Table};
use super::{cell, timestamp};
use crate::input::Error;
use crate::trace::read::settings::{FRAME, column};

/// The header of a trace in CSV, version 1.
const OUR_HEADER: [&str; 6] = ["time", "x", "y", "z", "heading", "pitch"];

/// What a header must name.
pub fn position_columns() -> String {
    format!(
        "x and z (as in time,x,y,z,heading,pitch), or latitude and longitude ({} chooses a column \
         by its name or its number, and {} reads x and y as a map)",
        column(Role::Latitude, "NAME"),
        FRAME.to("enu")
    )
}

/// How a table is read. That of a generated path is empty.
#[derive(Debug, Default)]
pub struct Layout {
    pub is_geographic: bool,
    /// A format of our own, whose units and axes are beyond doubt.
    pub is_ours: bool,
    /// From the options, or from the position's name.
    pub frame: Option<Frame>,
    pub used: Vec<Source>,
    /// Columns that look like a role, the likeliest first.
    pub unused: Vec<Source>,
    /// The titles of the columns that hold something and look like no role.
    pub unrecognised: Vec<String>,
}

impl Layout {
    pub fn of(table: &Table, overrides: Overrides<'_>) -> Result<Self, Error> {
        let titles = table.titles();
        check_choices(overrides.columns, &titles).map_err(|cause| table.error(cause))?;
        let names = overrides.names(&titles, own_names(table));
        let unrecognised = table.columns.iter().enumerate().filter(|(at, column)| {
            column.name.is_none()
                && column.cells().next().is_some()
                && names.iter().all(|(named, _)| named != at)
                && table
                    .columns
                    .last()
                    .is_none_or(|last| last.part_of.as_ref() != Some(&column.title))
        });
        let unrecognised = unrecognised.map(|(_, column)| column.title.clone()).collect();
        let sources = names.into_iter().map(|(at, name)| Source::new(at, &table.columns[at], name));
        let unused = sources.filter_map(|source| with_content(source, table)).collect();

        let mut layout = Self { unused, unrecognised, ..Self::default() };
        layout.choose_position(table, overrides).ok_or_else(|| {
            table.error_at(
                table.rows[0].place,
                format!("has no position: expected {}", position_columns()),
            )
        })?;
        layout.frame = overrides.frame.or_else(|| Frame::named_in(&layout.used[0].name));
        layout.choose_height(table, overrides);
        for role in [Role::Time, Role::Date, Role::Heading, Role::Pitch, Role::Line, Role::Order] {
            layout.choose(role);
        }
        if layout.get(Role::Time).is_none() {
            layout.choose(Role::Speed);
            // A date alone tells no time, but a number in its place may.
            let is_numeric = |date: &&mut Source| date.values.max > 1.0;
            if let Some(Source { name, .. }) = layout.get_mut(Role::Date).filter(is_numeric) {
                *name = Name::given(Role::Time, Trust::Hint, None);
                layout.give_up(Role::Time);
            }
        }
        layout.is_ours = !layout.is_geographic && (table.is_versioned || has_our_header(table));
        for source in &mut layout.used {
            if layout.is_ours && !source.is_flagged() {
                (source.basis, source.name.trust) = (Basis::Stated, Trust::Format);
            }
            let yaw = layout.frame.and_then(Frame::yaw).filter(|_| source.name.phrase == "yaw");
            if let Some((offset, is_negated)) = yaw {
                (source.offset, source.name.is_negated) =
                    (offset, source.name.is_negated ^ is_negated);
            }
            source.hemispheres = hemisphere_column(source, table);
        }
        layout.check(table).map_err(|cause| match table.rows[0].place {
            Place::Line(_) => table.error(cause).at("the header"),
            _ => table.error(cause),
        })?;
        Ok(layout)
    }

    pub fn get(&self, role: Role) -> Option<&Source> {
        self.used.iter().find(|source| source.role() == role)
    }

    pub fn get_mut(&mut self, role: Role) -> Option<&mut Source> {
        self.used.iter_mut().find(|source| source.role() == role)
    }

    pub fn axes(&self) -> [Role; 2] {
        if self.is_geographic { DEGREES } else { METRES }
    }

    pub fn vertical(&self) -> Option<&Source> {
        self.used.iter().find(|source| source.role().is_vertical())
    }

    pub fn altitude_mode(&self) -> Option<&Source> {
        self.unused.iter().find(|source| source.role() == Role::AltitudeMode)
    }

    /// Stops using the column of `role`.
    pub fn give_up(&mut self, role: Role) {
        self.unused.extend(self.used.extract_if(.., |source| source.role() == role));
    }

    /// The likeliest column for `role` that can be read without asking.
    fn best(&mut self, role: Role) -> Option<usize> {
        // Words that the position's name has too, such as a vehicle's, count against no column.
        let time = self.used.iter().find(|source| source.role() == Role::Time);
        let sibling = time.filter(|_| role == Role::Date).or(self.used.first());
        let sibling = sibling.map(|source| &source.name);
        let is_geographic = self.is_geographic;
        let has_date = self.unused.iter().any(|source| source.role() == Role::Date);
        self.unused.sort_by_cached_key(|Source { name, values, column, .. }| {
            let unshared = |kind| name.count_unshared(kind, sibling);
            let content = (name.trust.min(Trust::Words), values.readable == 0, name.trust);
            let other_words =
                (unshared(Extra::Unknown), !name.is_cameras(), unshared(Extra::Scope));
            let plainness = (!name.is_exact(), name.has_unknown_unit, name.rank);
            (content, other_words, plainness, unshared(Extra::Filler), *column)
        });
        self.unused.iter().position(|source| {
            let Source { name, values, .. } = source;
            let is_understood = name.count_unshared(Extra::Unknown, sibling) == 0;
            let is_sure = match role {
                _ if role.is_position() => true,
                Role::Time if values.need_a_date && !has_date => name.is_exact(),
                // A column of times that runs on is one, whatever else it is called.
                Role::Time => {
                    name.is_exact() || (values.vary() && (is_understood || values.never_fall))
                }
                Role::Line => name.is_exact(),
                // `colour.y` is no part of `position.x` and `position.z`.
                Role::Y if name.count_unshared(Extra::Scope, sibling) > 0 => name.is_exact(),
                Role::Speed => is_understood && source.basis == Basis::Stated,
                // Receivers without a compass write a yaw of 0.
                Role::Heading if name.phrase == "yaw" && is_geographic && !name.is_cameras() => {
                    is_understood && !values.are_all_zero()
                }
                _ => is_understood && (name.is_exact() || !name.has_unknown_unit),
            };
            name.role == role
                && (name.trust < Trust::Words || (name.trust == Trust::Words && is_sure))
        })
    }

    fn choose(&mut self, role: Role) -> Option<&mut Source> {
        let best = self.best(role)?;
        self.used.push(self.unused.remove(best));
        self.used.last_mut()
    }

    /// Degrees count before x and z, unless a flag or a plainer name speaks for those.
    fn choose_position(&mut self, table: &Table, overrides: Overrides<'_>) -> Option<()> {
        let mut doubts = |axes: [Role; 2]| {
            let names = axes.map(|role| self.best(role).map(|at| self.unused[at].name.clone()));
            let [first, second] = [names[0].as_ref()?, names[1].as_ref()?];
            let is_framed =
                axes == METRES && overrides.frame.is_some() && !table.defines(Role::Latitude);
            let has_other_words = first.count(Extra::Unknown) + first.count(Extra::Scope) > 0;
            Some((first.trust.min(second.trust), !is_framed, has_other_words, axes == METRES))
        };
        let (.., is_in_metres) = [doubts(DEGREES), doubts(METRES)].into_iter().flatten().min()?;
        self.is_geographic = !is_in_metres;
        // The second axis follows the first's name, so one that a flag gives goes first.
        let mut axes = self.axes();
        axes.sort_by_key(|&role| !self.unused.iter().any(|s| s.role() == role && s.is_flagged()));
        axes.into_iter().try_for_each(|role| self.choose(role).map(drop))
    }

    fn choose_height(&mut self, table: &Table, overrides: Overrides<'_>) {
        // Beside latitude and longitude, an x and a y are the same again or an accelerometer's.
        if self.is_geographic {
            let has_x = self.unused.iter().any(|source| source.role() == Role::X);
            self.unused.retain(|source| {
                source.role() != Role::Y
                    || source.is_flagged()
                    || (!has_x && source.name.is_exact() && source.name.phrase.ends_with('y'))
            });
        }
        let roles = [Role::Y, Role::Height, Role::Elevation].into_iter().filter_map(|role| {
            let best = self.best(role)?;
            let Source { name, values, .. } = &self.unused[best];
            // A range finder that is not fitted says 0.
            let is_idle = values.are_all_zero() && !name.is_exact();
            Some((role, (name.trust, values.readable == 0, is_idle)))
        });
        let Some((role, _)) = roles.min_by_key(|&(_, doubts)| doubts) else { return };
        let modes = self.altitude_mode().map(|mode| &table.columns[mode.column]);
        let mode = modes.and_then(|modes| modes.cells().next());
        let is_above_sea = mode.map(|mode| has_word(mode, "absolute abs msl amsl asl sea wgs84"));
        let is_geographic = self.is_geographic;
        let Some(source) = self.choose(role).filter(|source| !source.is_flagged()) else { return };
        source.name.role = match (role, is_geographic, source.name.is_bare()) {
            (Role::Elevation, false, _) if !overrides.knows_ground => Role::Y,
            (Role::Height, true, true) if overrides.knows_ground => Role::Elevation,
            // A plan for a flight says what its altitudes are above, and that is seldom the sea.
            (_, true, true) if !overrides.knows_ground && is_above_sea == Some(false) => {
                Role::Height
            }
            (_, true, true) if is_above_sea == Some(true) => Role::Elevation,
            _ => role,
        };
    }

    fn check(&self, table: &Table) -> Result<(), String> {
        for source in self.used.iter().filter(|source| source.name.trust == Trust::Words) {
            let (role, title) = (source.role(), source.quoted());
            let units = role.quantity().symbols();
            if source.name.has_unknown_unit && source.basis != Basis::Stated && !units.is_empty() {
                let flag = source.read_in(source.unit);
                return Err(format!(
                    "the unit of {title} is unknown; give one of {units}, as in {flag}"
                ));
            }
            let cells = |source: &Source| table.columns[source.column].cells();
            let is_duplicate = |other: &&Source| {
                other.name.trust == Trust::Words
                    && other.title.eq_ignore_ascii_case(&source.title)
                    && !cells(other).eq(cells(source))
            };
            if let Some(other) = self.unused.iter().find(is_duplicate) {
                let [first, second] = [source, other].map(|s| column(role, s.column + 1));
                return Err(format!("{title} is there twice; choose with {first} or {second}"));
            }
        }
        Ok(())
    }
}

/// JSON poses without a version have these members too, in any order.
fn has_our_header(table: &Table) -> bool {
    let titles = table.titles();
    titles.len() == OUR_HEADER.len() && OUR_HEADER.iter().all(|title| titles.contains(title))
}

/// The columns' names, and the hints that only their cells or their neighbours give.
fn own_names(table: &Table) -> impl Iterator<Item = Option<Name>> {
    let has = |role| table.columns.iter().flat_map(|c| &c.name).any(|name| name.role == role);
    let z_is_up = has(Role::Latitude) && !has(Role::X);
    table.columns.iter().map(move |column| match &column.name {
        Some(name) if z_is_up && name.role == Role::Z && name.is_lettered() && name.is_exact() => {
            Some(Name::given(Role::Elevation, Trust::Hint, name.unit))
        }
        None if column.cells().next().is_some_and(timestamp::is_timestamp) => {
            Some(Name::given(Role::Time, Trust::Hint, None))
        }
        name => name.clone(),
    })
}

/// A column with nothing to read is passed over, unless its name is so plain that this is an error.
fn with_content(mut source: Source, table: &Table) -> Option<Source> {
    let Source { name, values, .. } = &mut source;
    let is_optional = matches!(name.role, Role::Speed | Role::Order)
        || (table.defines(Role::Latitude) && name.role != Role::Time);
    let is_unreadable = match (values.readable + values.placeholder_count, values.unreadable) {
        (0, 0) if name.trust != Trust::Flag && !name.role.is_position() => return None,
        (_, 0) => false,
        (0, _) => is_optional || !name.is_exact(),
        _ => is_optional,
    };
    if is_unreadable && name.trust == Trust::Words {
        name.trust = Trust::Unreadable;
    }
    Some(source)
}

/// A column of nothing but hemispheres, which follows the coordinate or is named for it.
fn hemisphere_column(source: &Source, table: &Table) -> Option<usize> {
    let words = match source.role() {
        Role::Latitude => "lat latitude ns n hemisphere",
        Role::Longitude => "lon lng long longitude ew w hemisphere",
        _ => return None,
    };
    let holds_hemispheres = |&index: &usize| {
        let mut cells =
            table.columns[index].cells().filter(|text| !cell::is_unknown(text)).peekable();
        cells.peek().is_some() && cells.all(|text| cell::hemisphere(text, source.role()).is_some())
    };
    let is_likely = |&index: &usize| {
        let title = &table.columns[index].title;
        let follows = index == source.column + 1 && !has_word(title, "heading course bearing wind");
        follows || has_word(title, words)
    };
    let columns = (0..table.columns.len()).filter(holds_hemispheres).filter(is_likely);
    columns.min_by_key(|index| index.abs_diff(source.column + 1))
}
