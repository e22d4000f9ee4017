//! A column as the source of one role: what its name says, and what its cells hold.

use super::cell;
use super::name::{Name, Trust, unit_in};
use super::role::Role;
use super::table::Column;
use super::timestamp;
use super::unit::Unit;
use crate::input::{Setting, quoted};
use crate::trace::read::settings;

/// Why a column is read in its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The file, its format or a flag says so.
    Stated,
    /// Nothing says so, and it is the default.
    Assumed,
    /// The default made no sense.
    Guessed,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub column: usize,
    pub title: String,
    pub part_of: Option<String>,
    pub name: Name,
    pub unit: Unit,
    pub basis: Basis,
    /// Added last. It turns a yaw from another axis into a heading.
    pub offset: f64,
    /// The column of `N` and `S`, or `E` and `W`, that gives its signs.
    pub hemispheres: Option<usize>,
    pub values: Values,
}

/// A summary of a column's cells, before any unit is applied.
#[derive(Clone, Debug)]
pub struct Values {
    pub readable: usize,
    pub unreadable: usize,
    /// Numbers that devices write for "unknown". They count towards nothing else here.
    pub placeholders: &'static [f64],
    pub placeholder_count: usize,
    pub min: f64,
    pub max: f64,
    pub are_whole: bool,
    pub never_fall: bool,
    pub are_timestamps: bool,
    /// Without a date, 12:30 could be minutes and seconds.
    pub need_a_date: bool,
    pub are_times_of_day: bool,
    pub have_units: bool,
    pub have_hemispheres: bool,
}

impl Source {
    pub fn new(index: usize, column: &Column, mut name: Name) -> Self {
        let values = Values::of(column, &name);
        if name.role == Role::Date && values.are_timestamps {
            (name.role, name.rank) = (Role::Time, usize::MAX);
        }
        name.has_unknown_unit &= !values.are_timestamps && name.role != Role::Date;
        let first_unit = || column.cells().find_map(|text| cell::number(text, name.role)?.unit);
        let unit = name.unit.or_else(|| unit_in(&column.unit_cell, name.role));
        let unit = unit.or_else(|| values.have_units.then(first_unit)?);
        Self {
            column: index,
            title: column.title.clone(),
            part_of: column.part_of.clone(),
            unit: unit.unwrap_or(name.role.quantity().default_unit()),
            basis: if unit.is_some() || values.are_timestamps {
                Basis::Stated
            } else {
                Basis::Assumed
            },
            offset: 0.0,
            hemispheres: None,
            name,
            values,
        }
    }

    pub fn role(&self) -> Role {
        self.name.role
    }

    pub fn is_flagged(&self) -> bool {
        self.name.trust == Trust::Flag
    }

    pub fn guess(&mut self, unit: Unit) {
        (self.unit, self.basis) = (unit, Basis::Guessed);
    }

    /// Its least and its greatest value, in seconds, metres or degrees.
    pub fn range(&self) -> [f64; 2] {
        [self.values.min, self.values.max].map(|value| self.unit.convert(value))
    }

    pub fn span(&self) -> f64 {
        let [low, high] = self.range();
        (high - low).max(0.0)
    }

    pub fn quoted(&self) -> String {
        quoted(&self.title)
    }

    /// The setting that gives this column a role. An awkward title goes by its number.
    pub fn read_as(&self, role: Role) -> Setting {
        let title = &self.title;
        if (1..=60).contains(&title.len()) && !title.contains(char::is_control) && title != "none" {
            settings::column(role, title)
        } else {
            settings::column(role, self.column + 1)
        }
    }

    /// The setting that gives its role a unit, and says nothing else of it.
    pub fn read_in(&self, unit: Unit) -> Setting {
        settings::column(self.role(), format_args!(":{}", unit.symbol()))
    }
}

impl Values {
    fn of(column: &Column, name: &Name) -> Self {
        let mut cells = column.cells().filter(|text| !cell::is_unknown(text)).peekable();
        let mut values = Self {
            readable: 0,
            unreadable: 0,
            placeholders: placeholders(name),
            placeholder_count: 0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
            are_whole: true,
            never_fall: true,
            are_timestamps: false,
            need_a_date: false,
            are_times_of_day: false,
            have_units: false,
            have_hemispheres: false,
        };
        let first = cells.peek().copied().unwrap_or_default();
        if matches!(name.role, Role::Time | Role::Date) {
            let is_whole = timestamp::is_timestamp(first);
            values.need_a_date = !is_whole
                && first.contains(':')
                && timestamp::is_timestamp(&format!("2000-01-01 {first}"));
            values.are_times_of_day = timestamp::is_time_of_day(first);
            values.are_timestamps = is_whole || values.need_a_date;
        }
        let is_text = match name.role {
            Role::Line | Role::AltitudeMode => true,
            Role::Date => timestamp::is_date(first),
            _ => false,
        };
        if is_text || values.are_timestamps {
            let varies = cells.clone().any(|text| text != first);
            (values.min, values.max) = (0.0, f64::from(u8::from(varies)));
            values.readable = cells.count();
            return values;
        }
        for text in cells {
            match cell::number(text, name.role) {
                None => values.unreadable += 1,
                Some(number) if values.placeholders.contains(&number.value) => {
                    values.placeholder_count += 1;
                }
                Some(cell::Number { value, unit, has_hemisphere }) => {
                    values.readable += 1;
                    values.never_fall &= value >= values.max;
                    (values.min, values.max) = (values.min.min(value), values.max.max(value));
                    values.are_whole &= value.fract() == 0.0;
                    values.have_units |= unit.is_some();
                    values.have_hemispheres |= has_hemisphere;
                }
            }
        }
        values
    }

    pub fn vary(&self) -> bool {
        self.min < self.max
    }

    pub fn are_all_zero(&self) -> bool {
        self.min == 0.0 && self.max == 0.0
    }

    pub fn largest_size(&self) -> f64 {
        self.max.max(-self.min).max(0.0)
    }
}

/// A camera's angle or a yaw runs from -180, so there -1 is a value like any other.
fn placeholders(name: &Name) -> &'static [f64] {
    match name.role {
        Role::Heading if !name.is_cameras() && name.phrase != "yaw" => {
            &[-1.0, 511.0, 999.0, 9999.0, 65535.0, -999.0, -9999.0]
        }
        Role::Height | Role::Elevation => &[-999.0, -9999.0, -99999.0, -32768.0],
        _ => &[],
    }
}
