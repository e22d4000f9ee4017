//! Paths in CSV: a pose a row.

use std::path::Path;

use super::clock::Clock;
use super::field::{Field, Layout};
use super::route::{Frame, Route};
use crate::input::words::plural;
use crate::input::{Error, Row, Sheet};

const EXPECTED: &str = "x and z (as in time,x,y,z,heading,pitch), or latitude and longitude";

pub fn read(path: &Path, text: &str, route: &mut Route) -> Result<(), Error> {
    let mut sheet = Sheet::new(path, text.as_bytes(), EXPECTED, |header| {
        Layout::of(header.names()).position().is_some()
    })?;
    let layout = Layout::of(sheet.header().names());
    let (Some((frame, axes)), None) = (layout.position(), &layout.fault) else {
        return Err(Error::new(path, layout.fault.unwrap_or_default()).at("the header"));
    };

    let (mut line, mut without_fix) = (String::new(), 0);
    while let Some(row) = sheet.next_row()? {
        let number = |column: usize| row.number(column);
        let at = match [layout.value(axes[0], number)?, layout.value(axes[1], number)?] {
            [Some(first), Some(second)] => [first, second],
            [None, None] if frame == Frame::Geographic => {
                without_fix += 1;
                continue;
            }
            [first, _] => {
                let column = layout.index(axes[usize::from(first.is_some())]);
                return Err(row.cell_error(column.unwrap_or_default(), "is empty"));
            }
        };
        let name = layout.index(Field::Line).map(|column| row.text(column)).unwrap_or_default();
        if name != line {
            route.end_line();
            line = name.into_owned();
        }
        let mut point = layout.waypoint(frame, at, number)?;
        point.time_s = time(row, &layout, &mut route.clock)?;
        route.push(point).map_err(|cause| row.error(cause))?;
    }
    if without_fix > 0 {
        route.notes.push(format!("skipped {} without a position", plural(without_fix, "row")));
    }
    Ok(())
}

fn time(row: Row<'_>, layout: &Layout, clock: &mut Clock) -> Result<Option<f64>, Error> {
    let cell = |field: Field| layout.index(field).map(|column| row.text(column));
    let time_s = match (cell(Field::Date), cell(Field::Time)) {
        _ if !clock.is_enabled() => Ok(None),
        (_, Some(time)) if !time.contains(':') => {
            let seconds = layout.value(Field::Time, |column| row.number(column))?;
            seconds.map_or(Ok(None), |seconds| clock.number(seconds))
        }
        (Some(date), Some(time)) if time.find(':') <= Some(2) && !date.contains(':') => {
            clock.timestamp(&format!("{date} {time}"))
        }
        (_, Some(time)) | (Some(time), None) if time.contains(':') => clock.timestamp(&time),
        _ => Ok(None),
    };
    time_s.map_err(|cause| row.error(cause))
}
