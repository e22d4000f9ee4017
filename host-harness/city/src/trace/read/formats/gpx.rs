//! GPX 1.0 and 1.1: the tracks, or failing those the routes, or failing those the waypoints.

use std::path::Path;

use crate::input::words::plural;
use crate::input::xml::{self, Handler, Tag, attribute};
use crate::input::{Error, quoted};
use crate::trace::read::columns::name::Trust;
use crate::trace::read::columns::role::Role;
use crate::trace::read::columns::table::{Place, Table};

/// The elements from the root down to each kind of point, the most wanted first.
const KINDS: [&[&str]; 3] =
    [&["gpx", "trk", "trkseg", "trkpt"], &["gpx", "rte", "rtept"], &["gpx", "wpt"]];

pub fn read(path: &Path, text: &str) -> Result<Table, Error> {
    for kind in KINDS {
        let mut table = Table::new(path);
        xml::walk(path, text.as_bytes(), &mut Points { kind, depth: 0, table: &mut table })?;
        if table.rows.is_empty() {
            continue;
        }
        if kind == KINDS[2] {
            let waypoints = plural(table.rows.len(), "waypoint");
            table.notes.push(format!("it has no track or route, so the path is its {waypoints}"));
        }
        // An extension means what its maker likes.
        let names = table.columns.iter_mut().filter_map(|column| column.name.as_mut());
        names.filter(|name| name.trust == Trust::Words).for_each(|name| name.trust = Trust::Hint);
        return Ok(table);
    }
    Err(Error::new(path, "holds no track, route or waypoint"))
}

/// Reads the points of one kind, and passes over all else.
struct Points<'a> {
    kind: &'a [&'a str],
    depth: usize,
    table: &'a mut Table,
}

impl Handler for Points<'_> {
    fn open(&mut self, name: &str, tag: &Tag<'_>, line: u64) -> Result<bool, String> {
        if self.kind.get(self.depth).is_some_and(|wanted| !wanted.eq_ignore_ascii_case(name)) {
            return match self.depth {
                0 => Err(format!("is not GPX: its root element is {}", quoted(name))),
                _ => Ok(false),
            };
        }
        self.depth += 1;
        if self.depth == self.kind.len() {
            self.table.add_row(Place::Line(line as u32))?;
            for (role, name) in [(Role::Longitude, "lon"), (Role::Latitude, "lat")] {
                let degrees = attribute(tag, name).filter(|degrees| !degrees.is_empty());
                let column = self.table.defined(role, name);
                self.table.set(column, &degrees.ok_or_else(|| format!("the point has no {name}"))?);
            }
        }
        Ok(true)
    }

    fn close(&mut self, name: &str, text: &str) -> Result<(), String> {
        // A route's or a waypoint's time is when it was drawn, not when it is reached.
        let is_drawn_time = self.kind != KINDS[0] && name.eq_ignore_ascii_case("time");
        if self.depth < self.kind.len() {
            self.table.end_line();
        } else if self.depth > self.kind.len() && !text.is_empty() && !is_drawn_time {
            set_field(name, self.depth > self.kind.len() + 1, text, self.table)?;
        }
        self.depth -= 1;
        Ok(())
    }
}

fn set_field(name: &str, is_nested: bool, text: &str, table: &mut Table) -> Result<(), String> {
    let column = match name.to_ascii_lowercase().as_str() {
        _ if is_nested => table.titled(&format!("extensions.{name}"))?,
        "ele" => table.defined(Role::Elevation, "ele"),
        "time" => table.defined(Role::Time, "time"),
        // A course runs from 0 to 360, and phones write less when they do not know.
        "course" if text.parse().is_ok_and(|degrees: f64| degrees < 0.0) => return Ok(()),
        "course" => table.defined(Role::Heading, "course"),
        _ => table.titled(name)?,
    };
    table.set(column, text);
    Ok(())
}
