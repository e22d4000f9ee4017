//! From a table's rows to a route's points, by the columns and units of a layout.

use super::columns::cell;
use super::columns::clock::Clock;
use super::columns::layout::Layout;
use super::columns::role::Role;
use super::columns::source::Source;
use super::columns::table::{Place, Table};
use super::columns::timestamp;
use super::columns::unit::{CLOCK_DIGITS, DEGREES_MINUTES};
use super::route::{Route, Waypoint};
use super::{order, settings};
use crate::input::words::plural;
use crate::input::{DecimalMarks, Error};
use crate::trace::Pose;

/// A gimbal can swing this far from level. The camera stops at the vertical.
const MAX_GIMBAL_PITCH_DEG: f64 = 135.0;

pub fn read(mut table: Table, layout: Layout) -> Result<Route, Error> {
    let mut planes: Vec<_> = table.rows.iter_mut().map(|row| row.planes.take()).collect();
    let (marks, clock) = (DecimalMarks::new(table.delimiter), Clock::default());
    let mut reader = Reader { table: &table, layout: &layout, marks, clock };
    let mut rows = Vec::with_capacity(table.rows.len());
    for row in 0..table.rows.len() {
        rows.extend(reader.position(row)?.map(|at| (row, at)));
    }
    if layout.is_geographic {
        drop_null_island(&mut rows);
    }

    let (mut points, mut keys) = (Vec::with_capacity(rows.len()), Vec::new());
    let (mut passed, mut line) = (0, "");
    let column = |role| layout.get(role).map(|source| source.column);
    let has_keys = column(Role::Order).or(column(Role::Line)).is_some();
    let is_ordered_by_time =
        column(Role::Order).is_some() && column(Role::Order) == column(Role::Time);
    for &(row, at) in &rows {
        let mut point = reader.waypoint(row, at, planes[row].take())?;
        let own_line = reader.text(Role::Line, row);
        point.starts_line =
            own_line != line || table.rows[passed..=row].iter().any(|r| r.starts_line);
        (passed, line) = (row + 1, own_line);
        let order =
            if is_ordered_by_time { point.time_s } else { reader.value(Role::Order, row)? };
        points.push(point);
        keys.extend(has_keys.then_some((own_line, order)));
    }
    if let Some((row, column, _)) = reader.marks.ambiguous() {
        return Err(table.cell_error(row as usize, column, DecimalMarks::AMBIGUOUS));
    }

    let has_timestamps = reader.clock.has_timestamps();
    let mut notes = table.notes.clone();
    if let skipped @ 1.. = table.rows.len() - points.len() {
        notes.push(format!("skipped {} without a position", plural(skipped, "row")));
    }
    let mut route = Route { points, layout, has_timestamps, notes };
    order::arrange(&mut route, &keys);
    Ok(route)
}

/// A receiver without a fix writes 0, 0, which is in the sea and far from its other points.
fn drop_null_island(rows: &mut Vec<(usize, [f64; 2])>) {
    let mut others = rows.iter().map(|(_, at)| at).filter(|at| **at != [0.0; 2]).peekable();
    if others.peek().is_some() && others.all(|at| at[0].abs().max(at[1].abs()) > 2.0) {
        rows.retain(|(_, at)| *at != [0.0; 2]);
    }
}

struct Reader<'a, 'b> {
    table: &'a Table,
    layout: &'b Layout,
    marks: DecimalMarks,
    clock: Clock,
}

impl<'a> Reader<'a, '_> {
    fn text(&self, role: Role, row: usize) -> &'a str {
        self.layout.get(role).map_or("", |source| self.table.columns[source.column].cell(row))
    }

    /// In seconds, metres or degrees.
    fn value(&mut self, role: Role, row: usize) -> Result<Option<f64>, Error> {
        let text = self.text(role, row);
        let Some(source) = self.layout.get(role).filter(|_| !cell::is_unknown(text)) else {
            return Ok(None);
        };
        let error = |cause| self.table.cell_error(row, source.column, cause);
        let not_a_number = || {
            let advice = format!("{} reads another column", settings::column(role, "NAME"));
            self.table.cell_error(row, source.column, &format!("is not a number; {advice}"))
        };
        self.marks.read(source.column, row as u64, text.into()).map_err(error)?;
        let number = cell::number(text, role).ok_or_else(not_a_number)?;
        if source.values.placeholders.contains(&number.value) {
            return Ok(None);
        }
        let unit = number.unit.unwrap_or(source.unit);
        if unit == DEGREES_MINUTES && number.value.abs() % 100.0 >= 60.0 {
            return Err(error("is neither degrees nor degrees and minutes"));
        }
        let mut value = unit.convert(number.value);
        let hemisphere = source.hemispheres.map(|column| self.table.columns[column].cell(row));
        if cell::hemisphere(hemisphere.unwrap_or_default(), role) == Some(-1.0) {
            value = -value.abs();
        }
        Ok(Some(match (source.name.is_negated, source.offset) {
            (false, 0.0) => value,
            (false, offset) => offset + value,
            (true, offset) => offset - value,
        }))
    }

    /// A row in degrees may have none, as a log does until its receiver has a fix.
    fn position(&mut self, row: usize) -> Result<Option<[f64; 2]>, Error> {
        let (table, axes) = (self.table, self.layout.axes());
        let place = table.rows[row].place;
        let has_x =
            |x: &Source| x.role() == Role::X && !table.columns[x.column].cell(row).is_empty();
        match [self.value(axes[0], row)?, self.value(axes[1], row)?] {
            [Some(first), Some(second)] => Ok(Some([first, second])),
            [None, None] if self.layout.is_geographic => match place {
                Place::Pose(_) if self.layout.unused.iter().any(has_x) => {
                    Err(table.error_at(place, "the path mixes x and z with latitude and longitude"))
                }
                _ => Ok(None),
            },
            [first, _] => {
                let role = axes[usize::from(first.is_some())];
                let column = self.layout.get(role).map_or(0, |source| source.column);
                Err(match (self.text(role, row), place) {
                    ("", Place::Pose(_)) => {
                        table.error_at(place, format!("has no position: it lacks {}", role.flag()))
                    }
                    ("", _) => table.cell_error(row, column, "is empty"),
                    _ => table.cell_error(row, column, "is not a number"),
                })
            }
        }
    }

    fn waypoint(
        &mut self,
        row: usize,
        at: [f64; 2],
        planes: Option<Box<[[f32; 4]; 6]>>,
    ) -> Result<Waypoint, Error> {
        let mut point = Waypoint {
            at,
            y: self.value(Role::Y, row)?.or(self.value(Role::Height, row)?),
            elevation_m: self.value(Role::Elevation, row)?,
            time_s: self.time(row)?,
            speed: self.value(Role::Speed, row)?,
            heading_deg: self.value(Role::Heading, row)?,
            pitch_deg: self.value(Role::Pitch, row)?,
            planes,
            starts_line: false,
        };
        // A plain `pitch` is held to its range, for it is the name in files of our own.
        if self.layout.get(Role::Pitch).is_some_and(|pitch| pitch.name.is_cameras()) {
            let swung = point.pitch_deg.filter(|pitch| pitch.abs() <= MAX_GIMBAL_PITCH_DEG);
            point.pitch_deg = swung.map(|pitch| pitch.clamp(-90.0, 90.0)).or(point.pitch_deg);
        }
        let place = self.table.rows[row].place;
        point.check(self.layout).map_err(|cause| self.table.error_at(place, cause))?;
        // A record spells out the standard camera's planes too, and that camera can be turned.
        if let (Some(heading), Some(pitch), position) =
            (point.heading_deg, point.pitch_deg, point.position())
        {
            point
                .planes
                .take_if(|own| **own == Pose::looking(0.0, position, heading, pitch).planes);
        }
        Ok(point)
    }

    fn time(&mut self, row: usize) -> Result<Option<f64>, Error> {
        let (date, text) = (self.text(Role::Date, row), self.text(Role::Time, row));
        let Some(source) = self.layout.get(Role::Time).filter(|_| !cell::is_unknown(text)) else {
            return Ok(None);
        };
        let punctuated =
            (source.unit == CLOCK_DIGITS).then(|| timestamp::punctuate(text)).flatten();
        let text = punctuated.as_deref().unwrap_or(text);
        let time_s = match text.find(':') {
            _ if timestamp::is_time_of_day(text) && !date.is_empty() => {
                self.clock.timestamp(&format!("{date} {text}"))
            }
            None if source.unit != CLOCK_DIGITS && !timestamp::is_timestamp(text) => {
                let Some(seconds) = self.value(Role::Time, row)? else { return Ok(None) };
                self.clock.number(text).map(|()| seconds)
            }
            _ => self.clock.timestamp(text),
        };
        time_s.map(Some).map_err(|cause| self.table.error_at(self.table.rows[row].place, cause))
    }
}
